"""What a scenario is, and short ways to write one."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from playground.dialects.registry import DIALECTS
from playground.model.conversation import AnyTool, Conversation, DialectName, Message, Part, Role, Text, Tool
from playground.model.edits import rekeyed
from playground.model.jsontext import Json
from playground.model.mocks import Mock
from playground.model.settings import Settings
from playground.model.workspace import Pane, Workspace

BOTH_VENDORS: tuple[DialectName, ...] = ("openai-chat", "anthropic")


@dataclass(frozen=True, slots=True)
class Line:
    """One scripted reply."""

    text: str = ""
    calls: tuple[tuple[str, Json], ...] = ()
    thinking: str = ""
    quote: str = ""
    """The passage of a document that it cites."""


@dataclass(frozen=True, slots=True)
class Scenario:
    """A ready-made workspace, with a note for the user and a script for the simulator."""

    title: str
    note: str
    messages: Sequence[Message]
    tools: Sequence[AnyTool] = ()
    mocks: Mapping[str, Sequence[Mock]] = field(default_factory=dict)
    settings: Json = field(default_factory=dict)
    dialects: Sequence[DialectName] = BOTH_VENDORS
    pane: Json = field(default_factory=dict)
    """Fields that every pane has."""
    script: Sequence[Line] = ()

    @property
    def workspace(self) -> Workspace:
        """The scenario as a workspace. Its keys are fixed, so that an unedited copy can be recognised."""
        conversation = Conversation(
            messages=[rekeyed(message, f"m{number}") for number, message in enumerate(self.messages)],
            tools=[replace(tool, key=tool.name) for tool in self.tools],
            settings=replace(Settings(stream=True), **self.settings),
        )
        panes = tuple(
            Pane(dialect, DIALECTS[dialect].default_model, key=dialect, **self.pane) for dialect in self.dialects
        )
        mocks = {
            name: tuple(replace(mock, key=f"{name}-{number}") for number, mock in enumerate(given))
            for name, given in self.mocks.items()
        }
        return Workspace(conversation, panes, mocks=mocks, note=self.note)


def says(role: Role, *parts: str | Part) -> Message:
    """Make a message. A string stands for a text part."""
    return Message(role, [Text(part) if isinstance(part, str) else part for part in parts])


def tool(name: str, description: str, /, **properties: Any) -> Tool:
    """Make a tool whose arguments are all required. Each is given as the name of its type, or as its schema."""
    described = {key: {"type": kind} if isinstance(kind, str) else kind for key, kind in properties.items()}
    return Tool(name, description, {"type": "object", "properties": described, "required": list(properties)})
