"""What is saved: a conversation and the panes that answer it."""

from dataclasses import dataclass, field, replace
from typing import Any

from playground.model.conversation import Conversation, Dialect, Message, new_key
from playground.model.errors import InputError
from playground.model.jsontext import Json
from playground.model.mocks import Mock

MOST_PANES = 4


@dataclass(frozen=True, slots=True)
class Thread:
    """What one pane added after the shared conversation."""

    after: str | None = None
    """The key of the shared message that it answers."""
    turns: tuple[Message | str, ...] = ()
    """Follow-ups and tool results, and the keys of the runs that replied."""
    basis: str | None = None
    """For runs reopened from history: the digest of their request as this pane spells it."""

    @property
    def run_keys(self) -> list[str]:
        return [turn for turn in self.turns if isinstance(turn, str)]

    @property
    def sent(self) -> "Thread":
        """Up to its last run."""
        end = max((number for number, turn in enumerate(self.turns, 1) if isinstance(turn, str)), default=0)
        return replace(self, turns=self.turns[:end])

    @property
    def unsent(self) -> tuple[Message, ...]:
        return tuple(turn for turn in self.turns[len(self.sent.turns) :] if isinstance(turn, Message))

    def before(self, position: int) -> "Thread":
        return replace(self, turns=self.turns[:position])

    def then(self, *turns: Message | str) -> "Thread":
        return replace(self, turns=(*self.turns, *turns))


@dataclass(frozen=True, slots=True)
class Pane:
    dialect: Dialect
    model: str
    connection: str | None = None
    """A connection's name. None means the dialect's vendor if there is a key for it, and else the simulator."""
    overrides: Json = field(default_factory=dict)
    """Settings by name that differ for this pane. None unsets one."""
    extra_body: Json = field(default_factory=dict)
    """Merged into the body last, as a JSON merge patch."""
    fault: str | None = None
    """A failure that the simulator is asked to stage."""
    thread: Thread = Thread()
    key: str = field(default_factory=new_key)


@dataclass(frozen=True, slots=True)
class Workspace:
    conversation: Conversation
    panes: tuple[Pane, ...]
    drafts: dict[str, str] = field(default_factory=dict)
    """Typed text that is not part of the conversation yet, such as a schema that does not parse."""
    mocks: dict[str, tuple[Mock, ...]] = field(default_factory=dict)
    """By the key of their tool."""
    most_rounds: int = 8
    """How many exchanges Run to the end may make in a pane."""
    note: str = ""
    """What a scenario shows."""

    def mocks_of(self, name: str) -> tuple[Mock, ...]:
        return next((self.mocks.get(tool.key, ()) for tool in self.conversation.tools if tool.name == name), ())

    def pane(self, key: str) -> Pane | None:
        return next((pane for pane in self.panes if pane.key == key), None)

    def with_pane(self, key: str, **fields: Any) -> "Workspace":
        return replace(self, panes=tuple(replace(pane, **fields) if pane.key == key else pane for pane in self.panes))

    def with_threads(self, threads: dict[str, Thread]) -> "Workspace":
        return replace(
            self, panes=tuple(replace(pane, thread=threads.get(pane.key, pane.thread)) for pane in self.panes)
        )

    def with_pane_at(self, index: int, pane: Pane) -> "Workspace":
        if len(self.panes) >= MOST_PANES:
            raise InputError(f"There is room for {MOST_PANES} panes. Remove one first.")
        return replace(self, panes=(*self.panes[:index], pane, *self.panes[index:]))

    def without_pane(self, key: str) -> "Workspace":
        return replace(self, panes=tuple(pane for pane in self.panes if pane.key != key) or self.panes)

    @property
    def run_keys(self) -> set[str]:
        return {key for pane in self.panes for key in pane.thread.run_keys}
