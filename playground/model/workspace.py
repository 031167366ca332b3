"""What is saved: a conversation and the panes that answer it."""

from dataclasses import dataclass, field, replace
from typing import Any

from playground.model.conversation import Conversation, DialectName, Message, new_key
from playground.model.errors import InputError
from playground.model.jsontext import Json
from playground.model.mocks import Mock

MAX_PANES = 4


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
    def sent(self) -> Thread:
        """The thread up to its last run."""
        end = max((number for number, turn in enumerate(self.turns, 1) if isinstance(turn, str)), default=0)
        return replace(self, turns=self.turns[:end])

    @property
    def unsent(self) -> tuple[Message, ...]:
        return tuple(turn for turn in self.turns[len(self.sent.turns) :] if isinstance(turn, Message))

    def before(self, position: int) -> Thread:
        return replace(self, turns=self.turns[:position])

    def then(self, *turns: Message | str) -> Thread:
        return replace(self, turns=(*self.turns, *turns))


@dataclass(frozen=True, slots=True)
class Pane:
    """A connection, a dialect and a model, with its own overrides and its own thread."""

    dialect: DialectName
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
class ResultDraft:
    """What the user has changed in the result of a waiting call. None means unchanged."""

    text: str | None = None
    is_error: bool | None = None


@dataclass(frozen=True, slots=True)
class Workspace:
    """A conversation with its mocks and panes, and the text that is being typed for them."""

    conversation: Conversation
    panes: tuple[Pane, ...]
    mocks: dict[str, tuple[Mock, ...]] = field(default_factory=dict)
    """By the key of their tool."""
    max_rounds: int = 8
    """How many exchanges a pane's tool loop may make by itself."""
    note: str = ""
    """What a scenario shows."""
    schema_drafts: dict[str, str] = field(default_factory=dict)
    """Schemas that are not valid yet, by the key of their tool."""
    result_drafts: dict[str, ResultDraft] = field(default_factory=dict)
    """By the key of their call."""
    last_results: dict[str, str] = field(default_factory=dict)
    """The last result that was typed for each tool, by its name."""
    tools_off: tuple[str, ...] = ()
    """The keys of the tools that are kept, but not sent."""

    def mocks_of(self, name: str) -> tuple[Mock, ...]:
        return next((self.mocks.get(tool.key, ()) for tool in self.conversation.tools if tool.name == name), ())

    def pane(self, key: str) -> Pane | None:
        return next((pane for pane in self.panes if pane.key == key), None)

    def with_pane(self, key: str, **fields: Any) -> Workspace:
        return replace(self, panes=tuple(replace(pane, **fields) if pane.key == key else pane for pane in self.panes))

    def with_new_pane(self, pane: Pane) -> Workspace:
        if len(self.panes) >= MAX_PANES:
            raise InputError(f"There is room for {MAX_PANES} panes. Remove one first.")
        return replace(self, panes=(*self.panes, pane))

    def without_pane(self, key: str) -> Workspace:
        return replace(self, panes=tuple(pane for pane in self.panes if pane.key != key) or self.panes)

    def without_unused_tool_data(self) -> Workspace:
        """Return a copy without the mocks, drafts and typed results of tools that no longer exist."""
        keys = {tool.key for tool in self.conversation.tools}
        names = {tool.name for tool in self.conversation.tools}
        return replace(
            self,
            mocks={key: mocks for key, mocks in self.mocks.items() if key in keys},
            schema_drafts={key: text for key, text in self.schema_drafts.items() if key in keys},
            last_results={name: text for name, text in self.last_results.items() if name in names},
            tools_off=tuple(key for key in self.tools_off if key in keys),
        )

    @property
    def run_keys(self) -> set[str]:
        return {key for pane in self.panes for key in pane.thread.run_keys}
