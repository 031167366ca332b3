"""A request's parameters in no dialect."""

from dataclasses import dataclass
from typing import Literal

from playground.model.jsontext import Json


@dataclass(slots=True)
class NamedTool:
    """A tool choice that forces the model to call this one tool."""

    name: str


@dataclass(slots=True)
class Settings:
    """The parameters of a request. None means that one is not set, and so is not sent."""

    stream: bool | None = None
    max_tokens: int | None = None
    temperature: float | None = None
    top_p: float | None = None
    top_k: int | None = None
    frequency_penalty: float | None = None
    presence_penalty: float | None = None
    stop: list[str] | None = None
    seed: int | None = None
    n: int | None = None
    logprobs: bool | None = None
    top_logprobs: int | None = None

    tool_choice: Literal["auto", "required", "none"] | NamedTool | None = None
    allowed_tools: list[str] | None = None
    """Narrows `auto` or `required` to these."""
    parallel_calls: bool | None = None

    effort: str | None = None
    thinking: str | None = None
    """adaptive, enabled (with a budget), disabled or between_tools."""
    thinking_budget: int | None = None
    thinking_display: str | None = None
    """omitted, or some kind of summary."""

    output_format: str | None = None
    """text, json_object or json_schema."""
    output_schema: Json | None = None
    output_name: str | None = None
    output_description: str | None = None
    output_strict: bool | None = None
    verbosity: str | None = None
    voice: str | None = None
    audio_format: str | None = None

    cache_mode: str | None = None
    """implicit: the provider places a breakpoint itself. explicit: only those on the content count."""
    cache_ttl: str | None = None
    cache_key: str | None = None
    cache_retention: str | None = None

    user_id: str | None = None
    store: bool | None = None
    metadata: Json | None = None
    moderation: Json | None = None
    service_tier: str | None = None
