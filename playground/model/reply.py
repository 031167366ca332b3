"""A provider's answer in no dialect."""

from dataclasses import dataclass, field
from typing import Literal

from playground.model.conversation import DialectName, Extra, Message, Part, Text, ToolCall

Outcome = Literal["complete", "error", "truncated"]
Stop = Literal["end", "stop_sequence", "length", "tool_calls", "refusal", "paused", "other"]


@dataclass(slots=True)
class Usage:
    """The token counts of a reply. None means that the provider gave none."""

    input_tokens: int | None = None
    """Cache reads and writes included."""
    output_tokens: int | None = None
    """Reasoning included."""
    cache_read_tokens: int | None = None
    cache_write_tokens: int | None = None
    reasoning_tokens: int | None = None


@dataclass(frozen=True, slots=True)
class Billing:
    """What else decides a reply's price. Dialects share none of it, so it is read but never converted."""

    hour_cache_write_tokens: int | None = None
    input_audio_tokens: int | None = None
    output_audio_tokens: int | None = None
    uncounted_output_tokens: int | None = None
    """Thinking that a server counts only in its total, as Gemini does."""
    service_tier: str | None = None
    speed: str | None = None


@dataclass(slots=True)
class ProviderError:
    """An error as a provider reports it."""

    message: str
    type: str | None = None
    code: str | None = None
    param: str | None = None
    request_id: str | None = None


@dataclass(slots=True)
class Choice:
    """One of a reply's alternative messages, and why it stopped. Most replies have only one."""

    message: Message
    stop: Stop | None = None
    stop_reason: str | None = None
    """The provider's own word for `stop`."""
    stop_sequence: str | None = None
    stop_detail: str | None = None
    """The provider's explanation of a refusal."""
    unfinished: frozenset[str] = frozenset()
    """Keys of parts that were cut off, and so may be shown but neither run nor sent back."""
    key: str = ""
    extra: Extra | None = None

    @property
    def finished_parts(self) -> list[Part]:
        return [part for part in self.message.parts if part.key not in self.unfinished]


@dataclass(slots=True)
class Reply:
    """A response, whole or as far as it has come. `parts`, `text` and `tool_calls` are its first choice's."""

    choices: list[Choice] = field(default_factory=list)
    usage: Usage = field(default_factory=Usage)
    outcome: Outcome = "complete"
    error: ProviderError | None = None
    id: str | None = None
    model: str | None = None
    created: int | None = None
    dialect: DialectName | None = None
    """What it was read from, with `pointers` to where each field stood there."""
    pointers: dict[str, str] = field(default_factory=dict)
    extra: Extra | None = None
    billing: Billing = Billing()

    @property
    def parts(self) -> list[Part]:
        return self.choices[0].message.parts if self.choices else []

    @property
    def text(self) -> str:
        return "".join(part.text for part in self.parts if isinstance(part, Text))

    @property
    def tool_calls(self) -> list[ToolCall]:
        """Finished calls for the client to run."""
        if not self.choices:
            return []
        return [part for part in self.choices[0].finished_parts if isinstance(part, ToolCall)]
