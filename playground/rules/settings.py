"""Rules on settings that hold whatever the model."""

from collections.abc import Iterator

from playground.dialects.anthropic.field_map import SAMPLING
from playground.dialects.anthropic.limits import (
    DEFAULT_MAX_TOKENS,
    FIXED_SAMPLING_SINCE,
    MAX_USER_ID_LENGTH,
    MIN_BUDGET,
    takes_user_id,
)
from playground.dialects.shared import openai_rules
from playground.dialects.shared.names import hashed
from playground.model.findings import inserting, removing, safe, setting, unsafe
from playground.model.jsontext import encode
from playground.rules.context import LintContext
from playground.rules.examples import BUDGET, OUTPUT, chat, messages, user
from playground.rules.rule import CHAT, MESSAGES, OPENAI, RESPONSES, Violation, dropping, rule

_CITED = {
    "type": "document",
    "source": {"type": "text", "media_type": "text/plain", "data": "Tides"},
    "citations": {"enabled": True},
}


@rule(messages(temperature=1), MESSAGES)
def sampling_removed(context: LintContext) -> Iterator[Violation]:
    """API version 2026-10-21 refuses `temperature`, `top_p` and `top_k` on every model, even at their defaults."""
    if (context.api_version or FIXED_SAMPLING_SINCE) >= FIXED_SAMPLING_SINCE:
        for name in SAMPLING:
            if name in context.body:
                message = f"API version {context.api_version or FIXED_SAMPLING_SINCE} refuses `{name}`."
                yield Violation((name,), message, dropping((name,)), context.api_version is not None)


@rule(chat(stream_options={"include_usage": True}), CHAT, RESPONSES)
def stream_options_without_stream(context: LintContext) -> Iterator[Violation]:
    """`stream_options` goes only with `stream: true`."""
    if context.get("stream_options") is not None and not context.get("stream"):
        yield Violation(("stream_options",), "`stream_options` needs `stream: true`.", dropping(("stream_options",)))


@rule(chat(top_logprobs=2), CHAT)
def top_logprobs_without_logprobs(context: LintContext) -> Iterator[Violation]:
    """`top_logprobs` goes only with `logprobs: true`."""
    if (wanted := context.get("top_logprobs")) is not None and not context.get("logprobs"):
        fix = safe("Set `logprobs`", setting(("logprobs",), True))
        yield Violation(("top_logprobs",), "`top_logprobs` needs `logprobs: true`.", fix, bool(wanted))


@rule(chat(metadata={"run": "7"}), OPENAI)
def invalid_metadata(context: LintContext) -> Iterator[Violation]:
    """`metadata` takes 16 pairs, with keys of 64 and values of 512 characters. Chat Completions may want `store`."""
    if not isinstance(metadata := context.get("metadata"), dict) or not metadata:
        return
    if len(metadata) > 16:
        yield Violation(("metadata",), f"`metadata` has {len(metadata)} pairs, and the limit is 16.")
    for name, value in metadata.items():
        if len(name) > 64 or (isinstance(value, str) and len(value) > 512):
            yield Violation(("metadata", name), "A key may have 64 characters, and a value 512.")
    if context.dialect.name in CHAT and not context.get("store"):
        fix = unsafe("Remove `metadata`", removing(("metadata",)))
        yield Violation(("metadata",), "`metadata` needs `store: true`, unless the project stores anyway.", fix, False)


@rule(chat(max_tokens=50, max_completion_tokens=50), warnings=CHAT)
def two_token_limits(context: LintContext) -> Iterator[Violation]:
    """Give `max_completion_tokens` or `max_tokens`, not both."""
    if None not in (context.get("max_tokens"), context.get("max_completion_tokens")):
        yield Violation(("max_tokens",), "Both token limits are set.", dropping(("max_tokens",)))


@rule(chat(top_p=0), warnings=CHAT)
def refused_default(context: LintContext) -> Iterator[Violation]:
    """Some models refuse `top_p: 0` and `reasoning_effort: null`."""
    for name, value in (("top_p", 0), ("reasoning_effort", None)):
        if context.body.get(name, "") == value:
            yield Violation((name,), f"Some models refuse `{name}: {encode(value).decode()}`.", dropping((name,)))


@rule(chat(model="gpt-audio-1.5", modalities=["text", "audio"]), CHAT)
def invalid_audio_output(context: LintContext) -> Iterator[Violation]:
    """A spoken reply needs `audio`, and only `pcm16` can be streamed."""
    if isinstance(modalities := context.get("modalities"), list) and "audio" in modalities:
        if context.get("audio") is None:
            fix = unsafe("Choose a voice", setting(("audio",), {"voice": "alloy", "format": "pcm16"}))
            yield Violation(("modalities",), "The `audio` modality needs the `audio` field.", fix)
        elif context.get("stream") and context.get("audio", "format") not in (None, "pcm16"):
            fix = safe("Use `pcm16`", setting(("audio", "format"), "pcm16"))
            yield Violation(("audio", "format"), "Only `pcm16` audio can be streamed.", fix)


@rule(chat(response_format={"type": "json_object"}), CHAT, RESPONSES)
def json_mode_without_the_word(context: LintContext) -> Iterator[Violation]:
    """JSON mode needs the word JSON somewhere in the messages."""
    path, kind = context.setting("output_format")
    history = context.get(context.dialect.messages_field)
    if kind != "json_object" or context.gaps or context.index.continues:
        return
    if b"json" not in encode([history, context.get("instructions")]).lower():
        asking = inserting((context.dialect.messages_field, 0), {"role": "system", "content": "Answer in JSON."})
        fix = unsafe("Ask for JSON in a system message", asking) if isinstance(history, list) else None
        yield Violation(path[:-1], "JSON mode needs the word JSON in a message.", fix)


@rule(messages(max_tokens=0, stream=True), MESSAGES)
def zero_max_tokens(context: LintContext) -> Iterator[Violation]:
    """`max_tokens: 0` only warms the cache: it cannot stream, think, follow a format or force a tool."""
    wants = {
        "streaming": context.get("stream"),
        "a thinking budget": context.get("thinking", "type") == "enabled",
        "an output format": context.get("output_config", "format"),
        "a forced tool": context.get("tool_choice", "type") in ("any", "tool"),
    }
    if context.get("max_tokens") == 0 and (clash := next(filter(wants.get, wants), None)):
        fix = unsafe(f"Raise it to {DEFAULT_MAX_TOKENS}", setting(("max_tokens",), DEFAULT_MAX_TOKENS))
        yield Violation(("max_tokens",), f"`max_tokens: 0` cannot go with {clash}.", fix)


@rule(messages(max_tokens=1024, thinking=BUDGET), MESSAGES)
def thinking_budget_too_large(context: LintContext) -> Iterator[Violation]:
    """`budget_tokens` must be below `max_tokens`, which counts the thinking too."""
    budget, limit = context.get("thinking", "budget_tokens"), context.get("max_tokens")
    if type(budget) is int and type(limit) is int and 0 < limit <= budget:
        if limit > MIN_BUDGET:
            lower = max(limit // 2, MIN_BUDGET)
            fix = safe(f"Lower the budget to {lower}", setting(("thinking", "budget_tokens"), lower))
        else:
            fix = safe(f"Raise `max_tokens` to {budget + limit}", setting(("max_tokens",), budget + limit))
        is_sure = not any(beta.startswith("interleaved-thinking") for beta in context.betas or ())
        yield Violation(("thinking", "budget_tokens"), "The thinking budget must be below `max_tokens`.", fix, is_sure)


@rule(messages(stop_sequences=["\n"]), MESSAGES)
def blank_stop_sequence(context: LintContext) -> Iterator[Violation]:
    """A stop sequence needs more than white space."""
    for index, stop in enumerate(stops) if isinstance(stops := context.get("stop_sequences"), list) else ():
        if isinstance(stop, str) and not stop.strip():
            path = ("stop_sequences", index)
            yield Violation(path, "This stop sequence is only white space.", safe("Remove it", removing(path)))


@rule(messages(metadata={"user_id": "someone@example.com"}), MESSAGES, OPENAI)
def invalid_user_id(context: LintContext) -> Iterator[Violation]:
    """Anthropic takes 512 characters and no email address. OpenAI takes 128 characters."""
    path, given = context.setting("user_id")
    if not isinstance(given, str):
        return
    if context.dialect.name in MESSAGES:
        longest, is_taken = MAX_USER_ID_LENGTH, takes_user_id(given)
    else:
        longest, is_taken = openai_rules.MAX_USER_ID_LENGTH, len(given) <= openai_rules.MAX_USER_ID_LENGTH
    if not is_taken:
        fix = safe("Send its hash", setting(path, hashed(given)))
        yield Violation(path, f"A user id must be opaque, and at most {longest} characters long.", fix)


@rule(messages(user(_CITED), output_config=OUTPUT), MESSAGES)
def citations_with_output_format(context: LintContext) -> Iterator[Violation]:
    """A reply cannot both cite documents and follow a schema."""
    if not context.get("output_config", "format"):
        return
    parts = context.index.parts
    for path, _ in [*parts["document"], *parts["search_result"]]:
        if context.get(*path, "citations", "enabled"):
            fix = unsafe("Turn citations off", removing((*path, "citations")))
            yield Violation((*path, "citations"), "Citations cannot go with an output format.", fix)
