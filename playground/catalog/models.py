"""The model table, as of 2027-01-02. docs/dialects.md says where its facts come from."""

from dataclasses import replace
from datetime import date
from typing import Any

from playground.catalog.facts import Model


def _like(base: Model, *ids: str, **facts: Any) -> list[Model]:
    return [replace(base, id=model_id, **facts) for model_id in ids]


_LEVELS = ("low", "medium", "high", "xhigh")
_GPT_4 = Model("", "openai", max_output=16_384, cache_marks=False, retires=date(2027, 1, 14))
_GPT_5 = Model("", "openai", efforts=("none", *_LEVELS), stop=False, verbosity=True, cache_marks=False)
_GPT_5_6 = replace(
    _GPT_5, efforts=("none", *_LEVELS, "max"), reasons_by_default=True, cache_marks=True, chat_tools="with-effort-none"
)
_GPT_6 = replace(_GPT_5_6, choices=False)
_ALWAYS_REASONING = replace(_GPT_6, efforts=(*_LEVELS, "max"), chat_tools="never")
_SPECIALIST = replace(_GPT_4, retires=None, only_on="openai-chat")
_EARLY_REASONER = replace(_GPT_5, reasons_by_default=True, efforts=_LEVELS[:3], retires=date(2026, 12, 11))
_O_SERIES = replace(_EARLY_REASONER, max_output=100_000, verbosity=False)

_OPENAI = [
    *_like(_GPT_6, "gpt-6-luna", "gpt-6.1-terra", "gpt-6-sol"),
    *_like(_ALWAYS_REASONING, "gpt-6.3-astra", audio_input_api="openai-responses"),
    *_like(_ALWAYS_REASONING, "gpt-6.2-astra", "gpt-6-astra", "gpt-6.2-sol", "gpt-6.1-sol"),
    *_like(_GPT_5_6, "gpt-5.6-sol", "gpt-5.6-terra", "gpt-5.6-luna"),
    *_like(_GPT_5, "gpt-5.5", reasons_by_default=True, chat_tools="unless-asked-to-reason"),
    *_like(_GPT_5, "gpt-5.4", "gpt-5.4-mini", chat_tools="unless-asked-to-reason"),
    *_like(_GPT_5, "gpt-5.4-nano", chat_tools="unless-asked-to-reason", retires=date(2027, 4, 1)),
    *_like(_GPT_5, "gpt-5.2"),
    *_like(_GPT_5, "gpt-5.5-pro", efforts=_LEVELS[1:], reasons_by_default=True, only_on="openai-responses"),
    *_like(_SPECIALIST, "gpt-audio-1.5", audio_input_api="openai-chat", supports_audio_output=True),
    *_like(
        _SPECIALIST,
        "gpt-audio-mini",
        audio_input_api="openai-chat",
        supports_audio_output=True,
        retires=date(2027, 1, 20),
    ),
    *_like(_SPECIALIST, "gpt-5-search-api", max_output=128_000, chat_search=True),
    *_like(_GPT_5, "gpt-5.1", efforts=("none", *_LEVELS[:3]), retires=date(2027, 4, 1)),
    *_like(_EARLY_REASONER, "gpt-5", "gpt-5-mini", "gpt-5-nano", efforts=("minimal", *_LEVELS[:3])),
    *_like(_O_SERIES, "o3"),
    *_like(_O_SERIES, "o4-mini", retires=date(2026, 10, 23)),
    *_like(_O_SERIES, "o1", "o3-mini", stop=True, retires=date(2026, 10, 23)),
    *_like(_GPT_4, "gpt-4o", "gpt-4o-mini"),
    *_like(_GPT_4, "gpt-4.1", "gpt-4.1-mini", max_output=32_768),
    *_like(_GPT_4, "gpt-4.1-nano", max_output=32_768, retires=date(2026, 10, 23)),
]

_OPTIONAL = ("adaptive", "disabled")
_CLAUDE_5 = Model(
    "",
    "anthropic",
    context=1_000_000,
    efforts=(*_LEVELS, "max"),
    reasons_by_default=True,
    thinking=("adaptive",),
    sampling=False,
    strict_limits=True,
)
_CLAUDE_5_5 = replace(_CLAUDE_5, binds_thinking=True, forced_tools=False)
_CLAUDE_4_7 = replace(_CLAUDE_5, reasons_by_default=False, thinking=_OPTIONAL, system_role=False)
_CLAUDE_4_6 = replace(
    _CLAUDE_4_7, efforts=(*_LEVELS[:3], "max"), thinking=("adaptive", "enabled", "disabled"), sampling=True
)
_CLAUDE_4_5 = replace(
    _CLAUDE_4_6, max_output=64_000, context=200_000, efforts=(), thinking=("enabled", "disabled"), prefill=True
)

_ANTHROPIC = [
    *_like(_CLAUDE_5_5, "claude-haiku-5-5", thinking=_OPTIONAL, forced_tools=True),
    *_like(_CLAUDE_5_5, "claude-sonnet-5-6", strict_limits=False),
    *_like(_CLAUDE_5_5, "claude-opus-5-6", strict_limits=False, fast=False),
    *_like(_CLAUDE_5_5, "claude-fable-5-2", "claude-mythos-5-2", strict_limits=False),
    *_like(_CLAUDE_5_5, "claude-sonnet-5-5", thinking=("adaptive", "between_tools")),
    *_like(_CLAUDE_5_5, "claude-opus-5-5", "claude-fable-5-1"),
    *_like(_CLAUDE_5_5, "claude-mythos-5-1", binds_thinking=False),
    *_like(_CLAUDE_5, "claude-fable-5", "claude-mythos-5"),
    *_like(_CLAUDE_5, "claude-opus-5", thinking=_OPTIONAL),
    *_like(_CLAUDE_5, "claude-sonnet-5", thinking=_OPTIONAL, system_role=False),  # it answers 200 and ignores them
    *_like(_CLAUDE_4_7, "claude-opus-4-8", system_role=True),
    *_like(_CLAUDE_4_7, "claude-opus-4-7"),
    *_like(_CLAUDE_4_6, "claude-opus-4-6", "claude-sonnet-4-6"),
    *_like(_CLAUDE_4_5, "claude-haiku-4-5"),
    *_like(_CLAUDE_4_5, "claude-opus-4-5", efforts=_LEVELS[:3], retires=date(2027, 1, 22)),
    *_like(_CLAUDE_4_5, "claude-sonnet-4-5", retires=date(2026, 11, 30)),
]

MODELS = (*_OPENAI, *_ANTHROPIC)
