"""A conversation in no dialect.

Nodes are values: change one with `dataclasses.replace`, never in place. They are not frozen only because a frozen
dataclass is several times slower to build, and a long history has many thousands of them.
"""

import hashlib
import secrets
from dataclasses import dataclass, field
from functools import cached_property
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Discriminator

from playground.model.jsontext import Json, encode, parse_object

Dialect = Literal["openai-chat", "anthropic"]
Role = Literal["system", "developer", "user", "assistant", "tool"]


def new_key() -> str:
    return secrets.token_hex(6)


def fingerprint(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]


@dataclass(slots=True)
class Extra:
    """Fields that the model has no word for. They go back to their dialect and are dropped for any other."""

    dialect: Dialect
    fields: dict[str, Any]
    """Values by JSON Pointer, relative to the node that holds them."""


@dataclass(slots=True)
class CacheMark:
    """Asks the provider to cache the prompt up to here."""

    ttl: str | None = None


@dataclass(slots=True, kw_only=True)
class Node:
    key: str = field(default_factory=new_key)
    """Names the node among its siblings: the JSON Pointer that it was read from, or else a random id."""
    extra: Extra | None = None
    cache: CacheMark | None = None


@dataclass(slots=True)
class Blob:
    media_type: str
    data: str
    """Base64, except for `text/plain`, which is the text itself."""


@dataclass(slots=True)
class Text(Node):
    text: str
    refusal: bool = False
    kind: Literal["text"] = "text"


@dataclass(slots=True)
class Image(Node):
    source: Blob | str
    """The picture, or its URL."""
    detail: str | None = None
    kind: Literal["image"] = "image"


@dataclass(slots=True)
class Document(Node):
    source: Blob | str
    title: str | None = None
    kind: Literal["document"] = "document"


@dataclass(slots=True)
class ToolCall(Node):
    id: str
    name: str
    arguments: str | Json
    """As they came: text that may not be JSON at all, or an object."""
    kind: Literal["call"] = "call"

    @property
    def input(self) -> Json | None:
        """The arguments as an object, or None if they are malformed."""
        return parse_object(self.arguments or "{}") if isinstance(self.arguments, str) else self.arguments

    @property
    def arguments_text(self) -> str:
        return self.arguments if isinstance(self.arguments, str) else encode(self.arguments).decode()


@dataclass(slots=True)
class ToolResult(Node):
    call_id: str
    content: "list[Part]"
    is_error: bool = False
    kind: Literal["result"] = "result"


@dataclass(slots=True)
class Thinking(Node):
    """A model's reasoning. It is signed, so it returns exactly as it came, and only to where it came from."""

    text: str
    dialect: Dialect
    wire: Json
    model: str | None = None
    context: str | None = None
    """The fingerprint of everything that came before it, if known."""
    kind: Literal["thinking"] = "thinking"


@dataclass(slots=True)
class Opaque(Node):
    """A whole part, message or tool that the model has no word for."""

    dialect: Dialect
    wire: Any
    kind: Literal["opaque"] = "opaque"

    @property
    def label(self) -> str:
        fields = self.wire if isinstance(self.wire, dict) else {}
        return str(fields.get("type") or fields.get("role") or "untyped")


Part = Annotated[Text | Image | Document | ToolCall | ToolResult | Thinking | Opaque, Discriminator("kind")]


@dataclass
class Message(Node):
    role: Role
    parts: list[Part]

    @cached_property
    def digest(self) -> str:
        return fingerprint(repr(self).encode())


@dataclass(slots=True)
class Tool(Node):
    name: str
    description: str | None = None
    parameters: Json | None = None
    strict: bool | None = None
    kind: Literal["function"] = "function"


AnyTool = Annotated[Tool | Opaque, Discriminator("kind")]


@dataclass(slots=True)
class NamedTool:
    name: str


@dataclass(slots=True)
class Settings:
    """None means unset: nothing is sent."""

    stream: bool | None = None
    max_tokens: int | None = None
    temperature: float | None = None
    top_p: float | None = None
    top_k: int | None = None
    frequency_penalty: float | None = None
    presence_penalty: float | None = None
    stop: list[str] | None = None
    seed: int | None = None
    user_id: str | None = None
    tool_choice: Literal["auto", "required", "none"] | NamedTool | None = None
    parallel_calls: bool | None = None
    effort: str | None = None
    thinking: str | None = None
    """adaptive, enabled (with a budget), disabled or between_tools."""
    thinking_budget: int | None = None
    thinking_display: str | None = None


@dataclass(slots=True)
class Origin:
    """The body that a conversation was read from."""

    dialect: Dialect
    model: str | None
    pointers: dict[str, str]
    """Where each setting stood."""


class Conversation(BaseModel):
    """Leading `system` and `developer` messages are the system prompt."""

    model_config = ConfigDict(frozen=True, defer_build=True)

    messages: list[Message] = []
    tools: list[AnyTool] = []
    settings: Settings = Settings()
    extra: Extra | None = None
    origin: Origin | None = None

    def replace(self, **changes: Any) -> "Conversation":
        return self.model_copy(update=changes)

    def contexts(self) -> list[str]:
        """For each position among the messages, and for the end, a fingerprint of all that comes before it."""
        contexts = [fingerprint(repr(self.tools).encode())]
        for message in self.messages:
            contexts.append(fingerprint((contexts[-1] + message.digest).encode()))
        return contexts
