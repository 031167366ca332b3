"""How each pane's thread goes on: replies, tool results and follow-ups."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from itertools import takewhile

from playground.model import edits
from playground.model.conversation import Conversation, Message, Text, ToolCall, ToolResult
from playground.model.errors import InputError
from playground.model.jsontext import parse_object
from playground.model.workspace import Pane, Thread
from playground.runs.document import OpenWorkspace
from playground.runs.drafts import Drafts
from playground.runs.progress import Progress
from playground.runs.request import Draft, settings_of
from playground.runs.run import Run
from playground.runs.runner import Runner

MOST_RESUMPTIONS = 5


def turns_of(thread: Thread, runner: Runner) -> list[Message | Progress]:
    due = takewhile(lambda turn: not isinstance(turn, str) or runner.is_due(turn), thread.turns)
    return [found for turn in due if (found := runner.get(turn) if isinstance(turn, str) else turn)]


def thread_of(keys: list[str], runner: Runner) -> Thread:
    """The thread in which these recorded runs were made."""
    thread = Thread()
    for progress in filter(None, map(runner.recorded, keys)):
        thread = thread.then(*progress.run.said, progress.run.key)
    return thread


class Threads:
    def __init__(self, workspace: OpenWorkspace, drafts: Drafts, runner: Runner) -> None:
        self._workspace = workspace
        self._drafts = drafts
        self._runner = runner
        self._held: dict[str, Progress | None] = {}
        """Keeps the threads' runs in memory."""
        self.when_answered: Callable[[Pane], None] = lambda _: None

    def draft(self, pane: Pane) -> Draft:
        """What Run would send now."""
        return self._drafts.remembered(self._workspace.conversation, pane)

    def turns(self, pane: Pane) -> list[Message | Progress]:
        """During a replay, those that it has reached."""
        return turns_of(pane.thread, self._runner) if self._is_whole(pane.thread) else []

    def runs(self, pane: Pane) -> list[Progress]:
        return [turn for turn in self.turns(pane) if isinstance(turn, Progress)]

    def live_runs(self) -> set[str]:
        with self._workspace.lock:
            return set(filter(self._runner.is_live, self._workspace.value.run_keys))

    def is_stale(self, pane: Pane) -> bool:
        """The request has changed since the thread's last reply."""
        runs = self.runs(pane)
        try:
            return bool(runs) and self.draft(pane).digest not in (runs[-1].run.basis, pane.thread.basis)
        except InputError:
            return False

    def adopt(self, pane: Pane) -> None:
        """Runs from elsewhere are up to date if the pane would send the same, in whatever order and layout."""
        with suppress(InputError):
            draft, runs = self.draft(pane), self.runs(pane)
            if runs and parse_object(runs[0].run.request.text) == draft.conversion.body:
                self._set_thread(pane, replace(pane.thread, basis=draft.digest))

    def follows_conversation(self, pane: Pane) -> bool:
        """False once the shared conversation no longer ends where the thread began."""
        return pane.thread.after == self._fresh().after

    def waiting_calls(self, pane: Pane) -> list[ToolCall]:
        """The calls of the last reply, until they are answered."""
        runs = self.runs(pane)
        if not runs or not runs[-1].is_complete or runs[-1].message is None or self._is_kept(pane):
            return []
        if any(message.role == "tool" for message in pane.thread.unsent):
            return []
        return [part for part in runs[-1].message.parts if isinstance(part, ToolCall)]

    def run(self, panes: Sequence[Pane] | None = None) -> None:
        """Start threads afresh. Undo brings back those that held more than one reply."""
        with self.changing():
            before = {pane.key: pane.thread for pane in (self._workspace.value.panes if panes is None else panes)}
            for pane in filter(None, map(self._workspace.value.pane, before)):
                with suppress(InputError):  # a pane that cannot send says why itself, and holds up no other
                    self._send(pane, self._fresh())
            if any(thread.turns[1:] for thread in before.values()):
                after = {pane.key: pane.thread for pane in self._workspace.value.panes if pane.key in before}
                self._workspace.steps.take(lambda now: now.with_threads(before), lambda now: now.with_threads(after))

    def follow_up(self, text: str) -> None:
        """A pane that is still answering, or waiting for tool results, keeps the message and sends it after them."""
        with self.changing():
            self._runner.end_replays()
            for pane in self._workspace.value.panes:
                thread = self._open_thread(pane).then(Message("user", [Text(text)]))
                self._set_thread(pane, thread)
                if all(progress.run.done for progress in self.runs(pane)) and not self.waiting_calls(pane):
                    with suppress(InputError):
                        self._send(pane, thread)

    def answer(self, pane_key: str, results: list[ToolResult]) -> None:
        with self.changing():
            pane = self._workspace.value.pane(pane_key)
            if (
                pane is None
                or not results
                or [call.id for call in self.waiting_calls(pane)] != [r.call_id for r in results]
            ):
                raise InputError("These calls are no longer waiting for results.")
            self._send(pane, pane.thread.sent.then(Message("tool", list(results)), *pane.thread.unsent))

    def retry(self, pane_key: str) -> None:
        """Ask again for the pane's last reply. Undo brings the earlier one back."""
        with self.changing():
            if pane := self._workspace.value.pane(pane_key):
                thread = self._open_thread(pane)
                self._send(pane, replace(thread, turns=thread.sent.turns[:-1]), thread.unsent, is_undoable=True)

    def revise(self, pane_key: str, position: int, message: Message) -> None:
        """Put a message in the place of one of the thread's, and go on from there. Undo brings the rest back."""
        with self.changing():
            pane = self._workspace.value.pane(pane_key)
            replaced = pane and next(iter(pane.thread.turns[position:]), None)
            if pane is None or not isinstance(replaced, Message) or replaced.key != message.key:
                raise InputError("This thread has changed since.")
            self._send(pane, pane.thread.before(position).then(message), is_undoable=True)

    def replay(self, recorded: Callable[[str], list[str]]) -> None:
        """A pane whose thread has failed, or is missing, plays the last one that was recorded for its request."""
        with self.changing():
            self.stop()
            for pane in self._workspace.value.panes:
                runs = self.runs(pane)
                with suppress(InputError):
                    if not (runs and runs[-1].is_complete) and (keys := recorded(self.draft(pane).digest)):
                        thread = replace(thread_of(keys, self._runner), after=self._fresh().after)
                        self._workspace.update_pane(pane.key, thread=thread)
            if not any(map(self.runs, self._workspace.value.panes)):
                raise InputError("Nothing has been recorded for these requests yet. Run them once.")
            for pane in self._workspace.value.panes:
                self._runner.replay(pane.thread.run_keys)

    def forget_runs(self) -> None:
        self._held = {}

    def send_rest(self, pane_key: str) -> None:
        """Go on from where the thread stands: with its unsent messages, or with a paused turn."""
        with self.changing():
            if pane := self._workspace.value.pane(pane_key):
                self._send(pane, pane.thread)

    def keep(self, pane_key: str) -> None:
        """Add the pane's thread to the shared conversation."""
        with self.changing():
            pane = self._workspace.value.pane(pane_key)
            if pane and self.follows_conversation(pane):
                self._workspace.edit(edits.extend, self._said(pane.thread))

    def stop(self) -> None:
        self._runner.stop(self._workspace.value.run_keys)

    @contextmanager
    def changing(self) -> Iterator[None]:
        """Stops the runs that no thread holds afterwards."""
        with self._workspace.lock:
            before = self._workspace.value.run_keys
            yield
            after = self._workspace.value.run_keys
            self._runner.stop(before - after)
            self._held = {key: self._runner.recorded(key) for key in after}

    def _is_whole(self, thread: Thread) -> bool:
        """A thread cannot go on once one of its runs has been deleted."""
        self._held |= {key: self._runner.recorded(key) for key in thread.run_keys if not self._held.get(key)}
        return all(map(self._held.get, thread.run_keys))

    def _fresh(self) -> Thread:
        messages = self._workspace.conversation.messages
        return Thread(messages[-1].key if messages else None)

    def _is_kept(self, pane: Pane) -> bool:
        last = pane.thread.run_keys[-1:]
        is_moved = last and not self.follows_conversation(pane)
        return bool(is_moved) and any(
            message.key in last for message in reversed(self._workspace.conversation.messages)
        )

    def _open_thread(self, pane: Pane) -> Thread:
        is_open = pane.thread.turns and self._is_whole(pane.thread) and not self._is_kept(pane)
        return pane.thread if is_open else self._fresh()

    def _said(self, thread: Thread) -> list[Message]:
        turns = (self._runner.recorded(turn) if isinstance(turn, str) else turn for turn in thread.turns)
        said = (turn if isinstance(turn, Message) else turn and turn.run.done and turn.message for turn in turns)
        return [message for message in said if isinstance(message, Message)]

    def _conversation(self, thread: Thread) -> Conversation:
        """A thread goes on from the message that it answered, whatever has been added after that."""
        shared = self._workspace.conversation
        end = next((n for n, message in enumerate(shared.messages, 1) if message.key == thread.after), None)
        return shared.replace(messages=[*shared.messages[:end], *self._said(thread)])

    def _set_thread(self, pane: Pane, thread: Thread) -> None:
        self._workspace.update(lambda workspace: workspace.with_pane(pane.key, thread=thread))

    def _send(self, pane: Pane, thread: Thread, held: tuple[Message, ...] = (), *, is_undoable: bool = False) -> None:
        draft = basis = self.draft(pane)
        if thread != self._fresh():
            draft = self._drafts.write(self._conversation(thread), pane)
        settings = settings_of(draft.conversation, pane)
        schema = {"json_schema": settings.output_schema, "json_object": {}}.get(settings.output_format or "")
        outgoing = draft.outgoing()
        run = Run(outgoing.request, draft.conversion.changes, basis.digest, draft.conversation.contexts()[-1], schema)
        run.follows, run.said = next(reversed(thread.run_keys), None), thread.unsent
        self._runner.send(run, outgoing, may_retry=True, then=partial(self._go_on, pane.key))
        thread = replace(thread.then(run.key, *held), basis=None)
        if is_undoable:
            self._workspace.update_pane(pane.key, thread=thread)
        else:
            self._set_thread(pane, thread)

    def _go_on(self, pane_key: str, ended: Progress) -> None:
        """Resume a turn that the provider paused, or send a follow-up that was typed meanwhile."""
        with self.changing(), suppress(InputError):
            pane = self._workspace.value.pane(pane_key)
            if pane is None or pane.thread.run_keys[-1:] != [ended.run.key] or ended.reply.outcome != "complete":
                return
            if ended.is_paused:
                recent = self.runs(pane)[-MOST_RESUMPTIONS - 1 :]
                if sum(progress.is_paused for progress in recent) <= MOST_RESUMPTIONS:
                    self._send(pane, pane.thread.sent, pane.thread.unsent)
            elif pane.thread.unsent and not self.waiting_calls(pane):
                self._send(pane, pane.thread)
            else:
                self.when_answered(pane)
