"""How each pane's thread goes on: replies, tool results and follow-ups."""

from collections.abc import Callable, Sequence
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass, replace

from playground.agent.executor import CallResult
from playground.model import edits
from playground.model.conversation import Conversation, Message, Text, ToolCall, new_key
from playground.model.errors import InputError
from playground.model.jsontext import parse_object
from playground.model.workspace import Pane, Thread
from playground.runs.activity import ACTIVITY
from playground.runs.parsed_run import ParsedRun
from playground.runs.prepared import PreparedRequest
from playground.runs.preparer import RequestPreparer
from playground.runs.run import Run
from playground.runs.runner import Runner
from playground.store.history import History
from playground.workspaces.document import Document
from playground.workspaces.recorded import last_loop, turns_of


@dataclass(frozen=True, slots=True)
class Sent:
    """A request that a pane has sent."""

    pane_key: str
    run_key: str
    ending: Future[ParsedRun]


class PaneRunner:
    """Sends the panes' requests. Each is the whole conversation as it is now, followed by the pane's own thread."""

    def __init__(self, document: Document, preparer: RequestPreparer, runner: Runner, history: History) -> None:
        self._document = document
        self._preparer = preparer
        self._runner = runner
        self._history = history
        self._held: dict[str, ParsedRun | None] = {}
        """Keeps the threads' runs in memory."""
        self._key = new_key()
        self._awaited: set[str] = set()
        """The keys of the runs that a tool loop may still go on from."""
        self.on_send: Callable[[Sent], None] = self.release
        """Called with each request that the user sends. The request stays live until `release` is called with it."""

    def prepared(self, pane: Pane) -> PreparedRequest:
        """Return what Run would send now."""
        return self._preparer.remembered(self._document.offered, pane)

    def turns(self, pane: Pane) -> list[Message | ParsedRun]:
        return turns_of(pane.thread, self._runner) if self._is_whole(pane.thread) else []

    def runs(self, pane: Pane) -> list[ParsedRun]:
        return [turn for turn in self.turns(pane) if isinstance(turn, ParsedRun)]

    def live_runs(self) -> set[str]:
        """Return the keys of the runs that are under way. One stays so until whatever follows it has started."""
        with self._document.transaction():
            return {key for key in self._document.value.run_keys if key in self._awaited or self._runner.is_live(key)}

    def is_stale(self, pane: Pane) -> bool:
        """Return whether the request has changed since the thread's last reply."""
        runs = self.runs(pane)
        try:
            return bool(runs) and self.prepared(pane).digest not in (runs[-1].run.basis, pane.thread.basis)
        except InputError:
            return False

    def is_superseded(self, pane: Pane) -> bool:
        """Return whether the conversation has gained an answer of its own since the thread began."""
        messages = self._document.conversation.messages
        position = edits.position_of_message(messages, pane.thread.after)
        if position is None:
            return any(message.key in pane.thread.run_keys for message in messages)
        return any(message.role == "assistant" and not message.is_blank for message in messages[position + 1 :])

    def waiting_calls(self, pane: Pane) -> list[ToolCall]:
        """List the calls of the last reply, until they are answered."""
        runs = self.runs(pane)
        if not runs or self.is_superseded(pane) or any(message.role == "tool" for message in pane.thread.unsent):
            return []
        return runs[-1].calls

    def adopt_threads(self) -> None:
        """Count runs from elsewhere as up to date where the pane would have sent the same to their server."""
        with self._document.transaction():
            for pane in self._document.value.panes:
                with suppress(InputError):
                    if any(self._would_send(pane, parsed.run) for parsed in self.runs(pane)[::-1]):
                        self._set_thread(pane, replace(pane.thread, basis=self.prepared(pane).digest))

    def run(self) -> None:
        """Start every pane's thread afresh. A pane that cannot send holds up no other, and is reported afterwards."""
        refusals = []
        with self._document.transaction():
            for pane in self._document.value.panes:
                try:
                    self.start(pane)
                except InputError as error:
                    refusals.append(f"The pane for {pane.model} did not run. {error}")
        if refusals:
            raise InputError(" ".join(refusals))

    def start(self, pane: Pane) -> None:
        """Start a pane's thread afresh. Undo brings back one that held more than a reply, or that was imported."""
        is_imported = any(parsed.run.origin == "import" for parsed in self.runs(pane))
        self._send(pane, self._fresh(), is_undoable=len(pane.thread.turns) > 1 or is_imported)

    def follow_up(self, text: str) -> None:
        """Add a message to every thread. A pane that is answering, or waiting for results, sends it after those."""
        self._runner.end_replays()
        with self._document.transaction():
            for pane in self._document.value.panes:
                thread = self._open_thread(pane)
                is_busy = thread.run_keys and (not self.runs(pane)[-1].run.done or self.waiting_calls(pane))
                is_replaced = thread.run_keys != pane.thread.run_keys
                thread = thread.then(Message("user", [Text(text)]))
                self._set_thread(pane, thread, is_undoable=is_replaced)
                if not is_busy:
                    with suppress(InputError):
                        self._send(pane, thread)

    def answer(self, pane_key: str, results: list[CallResult]) -> None:
        with self._document.transaction():
            pane = self._pane(pane_key)
            waiting = [call.key for call in self.waiting_calls(pane)]
            if not results or waiting != [result.call.key for result in results]:
                raise InputError("These calls are no longer waiting for results.")
            self.on_send(self._send_results(pane, results))

    def retry(self, pane_key: str) -> None:
        """Ask again for the pane's last reply. Undo brings the earlier one back."""
        with self._document.transaction():
            pane = self._pane(pane_key)
            thread = self._open_thread(pane)
            self._send(pane, replace(thread, turns=thread.sent.turns[:-1]), thread.unsent, is_undoable=True)

    def revise(self, pane_key: str, position: int, message: Message) -> None:
        """Put a message in the place of one of the thread's, and go on from there. Undo brings the rest back."""
        with self._document.transaction():
            pane = self._pane(pane_key)
            replaced = next(iter(pane.thread.turns[position:]), None)
            if not isinstance(replaced, Message) or replaced.key != message.key:
                raise InputError("This thread has changed since.")
            if self.is_superseded(pane):
                raise InputError("The conversation has gone on since this thread began. Press Run to start afresh.")
            self._send(pane, pane.thread.before(position).then(message), is_undoable=True)

    def send_rest(self, pane_key: str) -> None:
        """Go on from where the thread stands: with its unsent messages, or with a paused turn."""
        with self._document.transaction():
            pane = self._pane(pane_key)
            thread = self._open_thread(pane)
            self._send(pane, thread, is_undoable=thread.run_keys != pane.thread.run_keys)

    def replay(self) -> None:
        """Replay each pane's thread. Where that has failed or is missing, play the last loop for its request."""
        self.stop()
        with self._document.transaction():
            for pane in self._document.value.panes:
                runs = self.runs(pane)
                if not runs or not runs[-1].is_complete:
                    self._restore_last_loop(pane)
            if not any(map(self.runs, self._document.value.panes)):
                raise InputError("Nothing has been recorded for these requests yet. Run them once.")
            for pane in self._document.value.panes:
                self._runner.replay(pane.thread.run_keys)

    def keep(self, pane_key: str) -> None:
        """Add the pane's thread to the shared conversation."""
        with self._document.transaction():
            pane = self._pane(pane_key)
            if not self.is_superseded(pane):
                self._document.edit(edits.extend, self._messages(pane.thread))

    def stop(self, pane_key: str | None = None) -> None:
        """Stop one pane, or all."""
        with self._document.transaction():
            panes = [pane for pane in self._document.value.panes if pane_key in (None, pane.key)]
            keys = {key for pane in panes for key in pane.thread.run_keys}
            self._awaited -= keys
        self._runner.stop(keys)

    def runs_before(self, sent: Sent) -> list[ParsedRun]:
        """List the other runs of the thread that a request is in."""
        with self._document.transaction():
            pane = self._document.value.pane(sent.pane_key)
            return [parsed for parsed in self.runs(pane) if parsed.run.key != sent.run_key] if pane else []

    def go_on(self, sent: Sent, results: list[CallResult]) -> Sent | None:
        """Send what follows a reply: its results, the paused turn itself, or a follow-up that was typed meanwhile.

        Return None if there is nothing to send, or if the user has stopped or changed the thread since.
        """
        with self._document.transaction(is_automatic=True), suppress(InputError):
            pane = self._pane(sent.pane_key)
            is_current = sent.run_key in self._awaited and pane.thread.run_keys[-1:] == [sent.run_key]
            self.release(sent)
            if not is_current or self.is_superseded(pane):
                return None
            if results:
                return self._send_results(pane, results)
            if sent.ending.result().is_paused:
                return self._send_awaited(pane, pane.thread.sent, pane.thread.unsent)
            if pane.thread.unsent:
                return self._send_awaited(pane, pane.thread)
        return None

    def release(self, sent: Sent) -> None:
        """Note that nothing more will follow a request by itself."""
        self._awaited.discard(sent.run_key)
        ACTIVITY.report()

    def forget_runs(self) -> None:
        self._held = {}

    def _pane(self, key: str) -> Pane:
        pane = self._document.value.pane(key)
        if pane is None:
            raise InputError("That pane has been removed.")
        return pane

    def _is_whole(self, thread: Thread) -> bool:
        """Return whether none of the thread's runs has been deleted."""
        keys = self._document.value.run_keys.union(thread.run_keys)
        held = {key: self._held.get(key) or self._runner.recorded(key) for key in keys}
        self._held = held
        return all(held[key] for key in thread.run_keys)

    def _fresh(self) -> Thread:
        messages = self._document.conversation.messages
        return Thread(messages[-1].key if messages else None)

    def _open_thread(self, pane: Pane) -> Thread:
        """Return the pane's thread if it can go on, or else a fresh one with the follow-ups that it never sent."""
        if self._is_whole(pane.thread) and not self.is_superseded(pane):
            return pane.thread if pane.thread.turns else self._fresh()
        kept = {message.key for message in self._document.conversation.messages}
        unsent = [message for message in pane.thread.unsent if message.role == "user" and message.key not in kept]
        return self._fresh().then(*unsent)

    def _messages(self, thread: Thread) -> list[Message]:
        """List a thread's turns as messages. A run counts once it has ended, if it said anything."""
        messages = []
        for turn in thread.turns:
            if isinstance(turn, Message):
                messages.append(turn)
                continue
            parsed = self._runner.recorded(turn)
            if parsed and parsed.message:
                messages.append(parsed.message)
        return messages

    def _conversation(self, thread: Thread) -> Conversation:
        shared = self._document.offered
        return shared.replace(messages=[*shared.messages, *self._messages(thread)])

    def _would_send(self, pane: Pane, run: Run) -> bool:
        """Return whether a run of the pane's thread asked what the pane would ask at that point, in any layout."""
        conversation = self._conversation(pane.thread.before(pane.thread.turns.index(run.key)))
        prepared = self._preparer.write_like(conversation, pane, run.request)
        return prepared.conversion.body == parse_object(run.request.text)

    def _restore_last_loop(self, pane: Pane) -> None:
        with suppress(InputError):
            thread = last_loop(self.prepared(pane).digest, self._history, self._runner)
            if thread:
                self._set_thread(pane, replace(thread, after=self._fresh().after), is_undoable=True)

    def _set_thread(self, pane: Pane, thread: Thread, *, is_undoable: bool = False) -> None:
        update = self._document.update_undoably if is_undoable else self._document.update
        update(lambda workspace: workspace.with_pane(pane.key, thread=thread))

    def _send(self, pane: Pane, thread: Thread, held: tuple[Message, ...] = (), *, is_undoable: bool = False) -> None:
        self.on_send(self._send_awaited(pane, thread, held, is_undoable=is_undoable))

    def _group_of(self, thread: Thread) -> str:
        """Name the group of a thread's next run. The threads that one action starts share a new one."""
        first = self._runner.recorded(thread.run_keys[0]) if thread.run_keys else None
        return first.run.group if first else f"{self._key}.{self._document.revision}"

    def _send_results(self, pane: Pane, results: list[CallResult]) -> Sent:
        message = Message("tool", [result.part for result in results])
        return self._send_awaited(pane, pane.thread.sent.then(message, *pane.thread.unsent), results=results)

    def _send_awaited(
        self,
        pane: Pane,
        thread: Thread,
        held: tuple[Message, ...] = (),
        *,
        results: Sequence[CallResult] = (),
        is_undoable: bool = False,
    ) -> Sent:
        """Send a thread, and make it the pane's. The `held` messages wait for the reply."""
        basis = self.prepared(pane)
        prepared = self._preparer.write(self._conversation(thread), pane) if thread.turns else basis
        outgoing = prepared.outgoing()
        run = replace(
            prepared.new_run(outgoing),
            basis=basis.digest,
            follows=thread.run_keys[-1] if thread.run_keys else None,
            group=self._group_of(thread),
            said=thread.unsent,
            result_remarks={result.call.id: result.remark for result in results if result.source == "mock"},
        )
        ending = self._runner.send(run, outgoing, may_retry=True)
        self._awaited.add(run.key)
        self._set_thread(pane, Thread(self._fresh().after, (*thread.turns, run.key, *held)), is_undoable=is_undoable)
        return Sent(pane.key, run.key, ending)
