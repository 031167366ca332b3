"""A conversation in no dialect.

Nodes are values: change one with `dataclasses.replace`, never in place. They are not frozen only because a frozen
dataclass is several times slower to build, and a long history has many thousands of them.
"""

import base64
import hashlib
import json
import secrets
from dataclasses import MISSING, dataclass, field, fields
from functools import cache, cached_property
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Discriminator

from playground.model.jsontext import Json, encode, parse_object
from playground.model.settings import Settings

DialectName = str
"""The name of a wire format, such as `openai-chat`."""
Vendor = str
"""The name of the provider that defines a dialect, such as `openai`."""
VendorToolName = Literal["web_search", "code_execution", "text_editor"]
Role = Literal["system", "developer", "user", "assistant", "tool"]


def new_key() -> str:
    return secrets.token_hex(6)


def fingerprint(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]


def digest_of(value: object) -> str:
    """Return the fingerprint of a value's canonical form.

    Digests are stored. So the form is JSON without the fields that have their default value, and neither a new field
    nor the order of fields changes it.
    """
    return fingerprint(json.dumps(value, default=_canonical).encode())


def _canonical(value: Any) -> Json:
    if isinstance(value, Blob):
        return {"media_type": value.media_type, "digest": value.digest}
    form = {}
    for name, default in _defaults(value.__class__).items():
        item = getattr(value, name)
        if item != default or name == "kind":
            form[name] = item
    return form


@cache
def _defaults(kind: type) -> Json:
    """Return the default of each field of a dataclass, sorted by name."""
    defaults = {}
    for each in sorted(fields(kind), key=lambda each: each.name):
        defaults[each.name] = each.default if each.default_factory is MISSING else each.default_factory()
    return defaults


@dataclass(slots=True)
class Extra:
    """Fields that the neutral model cannot express. They go back to their dialect and are dropped for any other."""

    dialect: DialectName
    fields: dict[str, Any]
    """Values by JSON Pointer, relative to the node that holds them."""


@dataclass(slots=True)
class CacheMark:
    """Asks the provider to cache the prompt up to here."""

    ttl: str | None = None
    field: str = "cache"
    """The name that it had, where that was borrowed from another dialect, as gateways allow."""


@dataclass(slots=True, kw_only=True)
class Node:
    """The base of messages, parts and tools."""

    key: str = field(default_factory=new_key)
    """Names the node among its siblings: the JSON Pointer that it was read from, or else a random id."""
    extra: Extra | None = None
    cache: CacheMark | None = None


@dataclass
class Blob:
    """An attachment whose data is in the conversation itself."""

    media_type: str
    data: str
    """Base64, except for `text/plain`, which is the text itself."""

    @cached_property
    def digest(self) -> str:
        return fingerprint(self.data.encode(errors="surrogatepass"))

    @cached_property
    def url(self) -> str:
        """The data URL. It is cached, or else every edit would copy every image."""
        is_text = self.media_type == "text/plain"
        data = base64.b64encode(self.data.encode(errors="replace")).decode() if is_text else self.data
        return f"data:{self.media_type};base64,{data}"


@dataclass(slots=True)
class Uploaded:
    """A file that a vendor holds. Its id means nothing to any other."""

    vendor: Vendor
    id: str


Source = Blob | Uploaded | str
"""A string is a URL."""


@dataclass(slots=True)
class Citation:
    """A source that supports some text. It is written back to its own dialect as it came."""

    dialect: DialectName
    wire: Json
    key: str
    title: str | None = None
    url: str | None = None
    quote: str | None = None
    span: tuple[int, int] | None = None
    """The characters that it supports. None means the whole text."""


@dataclass(slots=True)
class Text(Node):
    """A part that holds text, with any citations and log probabilities."""

    text: str
    refusal: bool = False
    citations: list[Citation] | None = None
    logprobs: list[Json] | None = None
    """For each token: `token`, `logprob` and `top_logprobs`."""
    item: Node | None = None
    """Where one turn is sent as several messages, the one that this text opens."""
    kind: Literal["text"] = "text"


@dataclass(slots=True)
class Image(Node):
    """An image, given as data, a URL or an uploaded file."""

    source: Source
    detail: str | None = None
    kind: Literal["image"] = "image"


@dataclass(slots=True)
class Document(Node):
    """A PDF or a text file, given as data, a URL or an uploaded file."""

    source: Source
    title: str | None = None
    citable: bool | None = None
    kind: Literal["document"] = "document"


@dataclass(slots=True)
class Audio(Node):
    """Sound that the user sends, or that a model spoke."""

    source: Blob | None
    transcript: str | None = None
    id: str | None = None
    """A model's own speech is sent back by its id."""
    kind: Literal["audio"] = "audio"


@dataclass(slots=True)
class ToolCall(Node):
    """A model's request to run a tool."""

    id: str
    name: str
    arguments: str | Json
    """The arguments as they came: text that may not be JSON at all, or an object."""
    freeform: bool = False
    """Its tool takes plain text, not JSON."""
    kind: Literal["call"] = "call"

    @property
    def input(self) -> Json | None:
        """The arguments as an object, or None if they are malformed."""
        if not isinstance(self.arguments, str):
            return self.arguments
        return {"input": self.arguments} if self.freeform else parse_object(self.arguments or "{}")

    @property
    def arguments_text(self) -> str:
        return self.arguments if isinstance(self.arguments, str) else encode(self.arguments).decode()


@dataclass(slots=True)
class ToolResult(Node):
    """The answer to the tool call with the id `call_id`."""

    call_id: str
    content: list[Part]
    is_error: bool = False
    kind: Literal["result"] = "result"


@dataclass(slots=True)
class Thinking(Node):
    """A model's reasoning. It is signed, so it returns exactly as it came, and only to where it came from."""

    text: str
    dialect: DialectName
    wire: Json
    model: str | None = None
    context: str | None = None
    """The fingerprint of everything that came before it, if known."""
    kind: Literal["thinking"] = "thinking"


@dataclass(slots=True)
class Tool(Node):
    """A tool that the user defines, and that the client runs."""

    name: str
    description: str | None = None
    parameters: Json | None = None
    strict: bool | None = None
    strict_by_default: bool = False
    """It is strict only because the dialect that it was read from makes it so."""
    freeform: Json | None = None
    """For a tool that takes plain text: empty, or the `type`, `syntax` and `definition` of its format."""
    kind: Literal["function"] = "function"


@dataclass(slots=True)
class VendorTool(Node):
    """A tool that the vendor defines."""

    name: VendorToolName
    allowed_domains: list[str] | None = None
    location: Json | None = None
    """`city`, `region`, `country` and `timezone`."""
    context_size: str | None = None
    spelled: tuple[DialectName, Json] | None = None
    """The fields that named it and its version, in the dialect that it was read from."""
    kind: Literal["vendor"] = "vendor"


@dataclass(slots=True)
class Opaque(Node):
    """A whole part, message or tool that the neutral model cannot express."""

    dialect: DialectName
    wire: Any
    stand_ins: list[Annotated[Text | Image | Tool, Discriminator("kind")]] | None = None
    """What other dialects can carry of it."""
    kind: Literal["opaque"] = "opaque"

    @property
    def name(self) -> str:
        fields = self.wire if isinstance(self.wire, dict) else {}
        return str(fields.get("type") or fields.get("role") or "untyped")


Part = Annotated[Text | Image | Document | Audio | ToolCall | ToolResult | Thinking | Opaque, Discriminator("kind")]
AnyTool = Annotated[Tool | VendorTool | Opaque, Discriminator("kind")]


@dataclass
class Message(Node):
    """One turn of a conversation: a role and its parts."""

    role: Role
    parts: list[Part]

    @cached_property
    def digest(self) -> str:
        return digest_of(self)

    @property
    def is_blank(self) -> bool:
        return all(isinstance(part, Text) and not part.text.strip() for part in self.parts)

    def context_after(self, context: str) -> str:
        """Return the fingerprint of the conversation up to here, given that of all before this message."""
        return fingerprint((context + self.digest).encode())


@dataclass(slots=True)
class SourceBody:
    """The body that a conversation was read from."""

    dialect: DialectName
    model: str | None
    pointers: dict[str, str]
    """Where each setting stood."""


class Conversation(BaseModel):
    """Messages, tools and settings. Leading `system` and `developer` messages are the system prompt."""

    model_config = ConfigDict(frozen=True, defer_build=True)

    messages: list[Message] = []
    tools: list[AnyTool] = []
    settings: Settings = Settings()
    extra: Extra | None = None
    origin: SourceBody | None = None

    def replace(self, **changes: Any) -> Conversation:
        return self.model_copy(update=changes)

    def contexts(self) -> list[str]:
        """For each position among the messages, and for the end, a fingerprint of all that comes before it."""
        contexts = [digest_of(self.tools)]
        for message in self.messages:
            contexts.append(message.context_after(contexts[-1]))
        return contexts
