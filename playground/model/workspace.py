"""What is saved: a conversation and the panes that answer it."""

from dataclasses import dataclass, field, replace

from playground.model.conversation import Conversation, Dialect, Message, new_key

MOST_PANES = 4


@dataclass(frozen=True, slots=True)
class Thread:
    """What one pane added after the shared conversation."""

    after: str | None = None
    """The key of the shared message that it answers."""
    turns: tuple[Message | str, ...] = ()
    """Follow-ups and tool results, and the keys of the runs that replied."""

    @property
    def run_keys(self) -> list[str]:
        return [turn for turn in self.turns if isinstance(turn, str)]


@dataclass(frozen=True, slots=True)
class Pane:
    dialect: Dialect
    model: str
    connection: str | None = None
    """A connection's name. None means the dialect's vendor if there is a key for it, and else the simulator."""
    thread: Thread = Thread()
    key: str = field(default_factory=new_key)


@dataclass(frozen=True, slots=True)
class Workspace:
    conversation: Conversation
    panes: tuple[Pane, ...]
    drafts: dict[str, str] = field(default_factory=dict)
    """Typed text that is not part of the conversation yet, such as a schema that does not parse."""

    def pane(self, key: str) -> Pane | None:
        return next((pane for pane in self.panes if pane.key == key), None)

    def with_pane(self, changed: Pane) -> "Workspace":
        return replace(self, panes=tuple(changed if pane.key == changed.key else pane for pane in self.panes))

    @property
    def run_keys(self) -> set[str]:
        return {key for pane in self.panes for key in pane.thread.run_keys}
