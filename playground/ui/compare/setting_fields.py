"""The settings that the page has widgets for, in groups."""

from dataclasses import dataclass
from typing import Any, Literal

from playground.catalog import EFFORTS
from playground.ui.widgets.extras import LIFETIMES


@dataclass(frozen=True, slots=True)
class Field:
    """A setting, and what its widget needs to know."""

    name: str
    label: str
    kind: Literal["switch", "number", "choice", "text", "stops", "schema"]
    typical: Any
    """A value with which to ask whether a pane would take the setting. A number's is also its type."""
    choices: tuple[str, ...] = ()
    step: float = 1
    needs: tuple[str, Any] | None = None
    """It is shown only while this other setting has this value."""


def _choice(name: str, label: str, *choices: str, needs: tuple[str, Any] | None = None) -> Field:
    return Field(name, label, "choice", choices[0], choices, needs=needs)


_SCHEMA = ("output_format", "json_schema")

GROUPS = {
    "Basics": [
        Field("stream", "Stream the response", "switch", True),
        Field("max_tokens", "Token limit", "number", 4096, step=256),
        Field("temperature", "Temperature", "number", 0.5, step=0.1),
        Field("top_p", "Top p", "number", 0.9, step=0.05),
        Field("top_k", "Top k", "number", 40),
        Field("frequency_penalty", "Frequency penalty", "number", 0.5, step=0.1),
        Field("presence_penalty", "Presence penalty", "number", 0.5, step=0.1),
        Field("seed", "Seed", "number", 1),
        Field("stop", "Stop sequences", "stops", ["END"]),
        Field("user_id", "User id", "text", "someone"),
    ],
    "Reasoning": [
        Field("effort", "Reasoning effort", "choice", "low", EFFORTS),
        _choice("thinking", "Thinking", "adaptive", "enabled", "disabled", "between_tools"),
        Field("thinking_budget", "Thinking budget", "number", 2048, step=512, needs=("thinking", "enabled")),
        _choice("thinking_display", "Show thinking", "summarized", "omitted"),
    ],
    "Output": [
        _choice("output_format", "Format", "json_schema", "json_object"),
        Field("output_schema", "Output schema", "schema", None, needs=_SCHEMA),
        Field("output_name", "Schema name", "text", None, needs=_SCHEMA),
        Field("output_strict", "Strict", "switch", None, needs=_SCHEMA),
        _choice("verbosity", "Verbosity", "low", "medium", "high"),
        Field("n", "Choices (n)", "number", 2),
        Field("logprobs", "Log probabilities", "switch", True),
        Field("top_logprobs", "Alternatives to each token", "number", 3, needs=("logprobs", True)),
        _choice("voice", "Spoken reply: voice", "alloy", "ash", "ballad", "cedar", "coral", "echo", "marin", "sage"),
        Field("audio_format", "Spoken reply: format", "choice", None, ("wav", "mp3", "flac", "opus", "aac", "pcm16")),
    ],
    "More": [
        _choice("cache_mode", "Caching", "implicit", "explicit"),
        Field("cache_ttl", "Cache lifetime", "choice", None, tuple(filter(None, LIFETIMES))),
        Field("cache_key", "Cache key", "text", "key"),
        Field("store", "Let OpenAI store the response", "switch", True),
        _choice("service_tier", "Service tier", "auto", "default", "flex", "priority", "fast"),
    ],
}
