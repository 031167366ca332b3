"""Driving a tool loop in each pane: a step at a time, or to the end."""

import asyncio
from dataclasses import replace
from functools import partial

from playground.agent.executor import CallResult, CallResults
from playground.agent.loop import ToolLoop
from playground.agent.mocks import MockExecutor
from playground.model.conversation import Message
from playground.model.errors import InputError
from playground.model.workspace import Pane, ResultDraft, Workspace
from playground.runs.background_loop import BackgroundLoop
from playground.runs.parsed_run import ParsedRun
from playground.workspaces.document import Document
from playground.workspaces.pane_runner import PaneRunner, Sent
from playground.workspaces.revising import revise_everywhere
from playground.workspaces.sharing_results import shared_results


class _PaneThread:
    """A pane's thread as the tool loop sees it. The calls into the workspace leave the event loop, as they may wait."""

    def __init__(self, pane_runner: PaneRunner, sent: Sent) -> None:
        self.sent = sent
        self._pane_runner = pane_runner

    async def runs(self) -> list[ParsedRun]:
        last = await asyncio.wrap_future(self.sent.ending)
        earlier = await asyncio.to_thread(self._pane_runner.runs_before, self.sent)
        return [*earlier, last]

    async def send(self, results: list[CallResult]) -> bool:
        following = await asyncio.to_thread(self._pane_runner.go_on, self.sent, results)
        self.sent = following or self.sent
        return following is not None


class PaneLoops:
    """Follows each request of a pane with a tool loop, and offers the results of waiting calls to the user."""

    def __init__(self, document: Document, pane_runner: PaneRunner, background: BackgroundLoop) -> None:
        self._document = document
        self._pane_runner = pane_runner
        self._background = background
        self._results = CallResults(MockExecutor(document.conversation.tools, document.value.mocks))
        self._loops: dict[str, ToolLoop] = {}
        """Each pane's latest, by the pane's key."""
        self._is_stepping = False
        """Whether each request waits for the user. If not, mocks answer calls by themselves."""
        self._at_limit: dict[str, str] = {}
        """The key of the run at which a loop ran out of rounds, by the pane's key."""
        pane_runner.on_send = self._start_loop

    def run(self) -> None:
        """Start every pane afresh, and go on in each until it has answered."""
        with self._document.transaction():
            self._is_stepping = False
            self._pane_runner.run()

    def next_step(self) -> None:
        """Make one exchange in each pane that can go on."""
        results = self._all_results()
        with self._document.transaction():
            self._set_stepping(True)
            has_moved = self._advance(results)
        if not has_moved:
            raise InputError("Every pane has answered.")

    def first_step(self) -> None:
        """Start every pane afresh, with one exchange."""
        with self._document.transaction():
            self._set_stepping(True)
            self._pane_runner.run()

    def run_to_the_end(self) -> None:
        """Go on in each pane from where it stands, until it has answered."""
        results = self._all_results()
        with self._document.transaction():
            self._set_stepping(False)
            self._advance(results)

    def is_paused(self) -> bool:
        """Return whether a pane has calls or a follow-up that wait to be sent."""
        live = self._pane_runner.live_runs()
        idle = [pane for pane in self._document.value.panes if live.isdisjoint(pane.thread.run_keys)]
        return any(pane.thread.unsent or self._pane_runner.waiting_calls(pane) for pane in idle)

    def has_next_step(self) -> bool:
        """Return whether a pane is on its way to an answer: live, paused, or stopped by a failure."""
        threads = map(self._pane_runner.runs, self._document.value.panes)
        has_failed = any(runs and not runs[-1].is_complete for runs in threads)
        return has_failed or bool(self._pane_runner.live_runs()) or self.is_paused()

    def is_at_limit(self, pane: Pane) -> bool:
        """Return whether the pane's thread ends where its loop ran out of rounds."""
        run_keys = pane.thread.run_keys
        return bool(run_keys) and run_keys[-1] == self._at_limit.get(pane.key)

    def results(self, pane: Pane) -> list[CallResult]:
        """List the pane's waiting calls with the results that they would get now: the executor's, or typed ones.

        The loop has usually stored them. After a restart or a change of the mocks this waits for the executor, so it
        must not be called in a transaction.
        """
        calls = self._pane_runner.waiting_calls(pane)
        results = self._results.stored(calls)
        if results is None:
            run = self._pane_runner.runs(pane)[-1].run
            results = self._background.submit(self._results.get(calls, run)).result()
        return [_with_typed_text(result, self._document.value) for result in results]

    def answer(self, pane_key: str) -> None:
        """Send the results that the pane's calls have now."""
        pane = self._document.value.pane(pane_key)
        self._answer(pane_key, self.results(pane) if pane else [])

    def answer_everywhere(self, pane_key: str) -> None:
        """Send the results that the pane's calls have now, from each pane that waits with the same calls."""
        results = self._all_results()
        given = results.pop(pane_key, [])
        waiting = []
        with self._document.transaction():
            self._answer(pane_key, given)
            for pane in self._document.value.panes:
                shared = shared_results(given, results.get(pane.key, []))
                if shared and all(result.source for result in shared):
                    self._answer(pane.key, shared)
                elif results.get(pane.key):
                    waiting.append(pane.model)
        if waiting:
            raise InputError(f"These made other calls, and still wait for results: {', '.join(waiting)}.")

    def revise(self, pane_key: str, position: int, message: Message) -> None:
        """Change the results at a place in a pane's thread, and make one exchange with them."""
        self._set_stepping(True)
        self._pane_runner.revise(pane_key, position, message)

    def revise_everywhere(self, pane_key: str, position: int, message: Message) -> None:
        self._set_stepping(True)
        revise_everywhere(self._document, self._pane_runner, pane_key, position, message)

    def note_change(self, before: Workspace) -> None:
        """Let waiting calls be answered by the new tools and mocks, if those have changed."""
        now = self._document.value
        if now.conversation.tools is not before.conversation.tools or now.mocks is not before.mocks:
            self._results.use(MockExecutor(now.conversation.tools, now.mocks))

    def _all_results(self) -> dict[str, list[CallResult]]:
        return {pane.key: self.results(pane) for pane in self._document.value.panes}

    def _set_stepping(self, is_stepping: bool) -> None:
        """Choose how far loops go by themselves, those that are under way included."""
        self._is_stepping = is_stepping
        for loop in self._loops.values():
            self._renew_rounds(loop)

    def _renew_rounds(self, loop: ToolLoop) -> None:
        """Give a loop a full allowance, of which the round that is under way is the first."""
        loop.max_rounds = loop.rounds + self._max_rounds() - 1

    def _max_rounds(self) -> int:
        return 1 if self._is_stepping else self._document.value.max_rounds

    def _answer(self, pane_key: str, results: list[CallResult]) -> None:
        with self._document.transaction():
            self._pane_runner.answer(pane_key, results)
            self._document.update(partial(_after_answering, results))

    def _advance(self, results: dict[str, list[CallResult]]) -> bool:
        """Make one exchange in each pane that can go on. Return False if every pane has answered."""
        panes = self._document.value.panes
        live = self._pane_runner.live_runs()
        has_moved = bool(live)
        refusals = []
        for pane in panes:
            try:
                if live.isdisjoint(pane.thread.run_keys) and self._move(pane, results.get(pane.key, [])):
                    has_moved = True
            except InputError as error:  # a pane that cannot send holds up no other
                refusals.append(f"The pane for {pane.model} did not go on. {error}")
        if refusals:
            raise InputError(" ".join(refusals))
        if has_moved:
            return True
        if any(map(self._pane_runner.waiting_calls, panes)):
            raise InputError("A call has no mock. Type its result in the pane, or add a mock on the Tools page.")
        return False

    def _move(self, pane: Pane, results: list[CallResult]) -> bool:
        """Make the pane's next exchange. Return False if there is none to make."""
        pane_runner = self._pane_runner
        runs = pane_runner.runs(pane)
        if self._needs_a_start(pane):
            pane_runner.start(pane)
        elif results and all(result.source for result in results):
            self._answer(pane.key, results)
        elif runs and not runs[-1].is_complete:
            pane_runner.retry(pane.key)
        elif pane.thread.unsent and not pane_runner.waiting_calls(pane):
            pane_runner.send_rest(pane.key)
        else:
            return False
        return True

    def _needs_a_start(self, pane: Pane) -> bool:
        """Return whether the pane has no thread, or one that has ended and that answered an earlier request."""
        if pane.thread.unsent:
            return False
        if not self._pane_runner.runs(pane):
            return True
        return not self._pane_runner.waiting_calls(pane) and self._pane_runner.is_stale(pane)

    def _start_loop(self, sent: Sent) -> None:
        loop = ToolLoop(self._results, self._max_rounds())
        thread = _PaneThread(self._pane_runner, sent)
        self._loops[sent.pane_key] = loop
        work = partial(self._run_loop, loop, thread)
        self._background.start(f"loop {sent.run_key}", work, lambda _: self._pane_runner.release(thread.sent))

    async def _run_loop(self, loop: ToolLoop, thread: _PaneThread) -> None:
        ending = await loop.run(thread)
        while ending == "answered" and await thread.send([]):  # a follow-up was typed meanwhile
            self._renew_rounds(loop)
            ending = await loop.run(thread)
        if ending == "out of rounds" and not self._is_stepping:
            self._at_limit[thread.sent.pane_key] = thread.sent.run_key


def _with_typed_text(result: CallResult, workspace: Workspace) -> CallResult:
    """Return a result with what the user changed in it. A missing one starts from the last that was typed."""
    if result.source is None:
        result = replace(result, text=workspace.last_results.get(result.call.name, ""))
    draft = workspace.result_drafts.get(result.call.key, ResultDraft())
    if draft.is_error is not None:
        result = replace(result, is_error=draft.is_error)
    if draft.text is not None:
        result = replace(result, text=draft.text, source="typed")
    return result


def _after_answering(results: list[CallResult], workspace: Workspace) -> Workspace:
    """Return the workspace without the drafts of answered calls. A typed result is offered again for its tool."""
    answered = {result.call.key for result in results}
    drafts = {key: draft for key, draft in workspace.result_drafts.items() if key not in answered}
    typed = {result.call.name: result.text for result in results if result.source == "typed"}
    return replace(workspace, result_drafts=drafts, last_results=workspace.last_results | typed)
