"""Rules on settings that hold whatever the model."""

from collections.abc import Iterator

from playground.dialects.anthropic.limits import (
    DEFAULT_MAX_TOKENS,
    FIXED_SAMPLING_SINCE,
    LEAST_BUDGET,
    LONGEST_USER_ID,
    takes_user_id,
)
from playground.dialects.anthropic.spelling import SAMPLING
from playground.dialects.shared import openai_rules
from playground.dialects.shared.names import hashed
from playground.model.findings import inserting, removing, safe, setting, unsafe
from playground.model.jsontext import encode
from playground.rules.examples import BUDGET, OUTPUT, chat, messages, user
from playground.rules.rule import CHAT, MESSAGES, OPENAI, RESPONSES, Fault, dropping, rule
from playground.rules.subject import Subject

_CITED = {
    "type": "document",
    "source": {"type": "text", "media_type": "text/plain", "data": "Tides"},
    "citations": {"enabled": True},
}


@rule(messages(temperature=1), MESSAGES)
def sampling_removed(subject: Subject) -> Iterator[Fault]:
    """API version 2026-10-21 refuses `temperature`, `top_p` and `top_k` on every model, even at their defaults."""
    if (subject.api_version or FIXED_SAMPLING_SINCE) >= FIXED_SAMPLING_SINCE:
        for name in SAMPLING:
            if name in subject.body:
                message = f"API version {subject.api_version or FIXED_SAMPLING_SINCE} refuses `{name}`."
                yield Fault((name,), message, dropping((name,)), subject.api_version is not None)


@rule(chat(stream_options={"include_usage": True}), CHAT, RESPONSES)
def stream_options_without_stream(subject: Subject) -> Iterator[Fault]:
    """`stream_options` goes only with `stream: true`."""
    if subject.get("stream_options") is not None and not subject.get("stream"):
        yield Fault(("stream_options",), "`stream_options` needs `stream: true`.", dropping(("stream_options",)))


@rule(chat(top_logprobs=2), CHAT)
def top_logprobs_without_logprobs(subject: Subject) -> Iterator[Fault]:
    """`top_logprobs` goes only with `logprobs: true`."""
    if (wanted := subject.get("top_logprobs")) is not None and not subject.get("logprobs"):
        fix = safe("Set `logprobs`", setting(("logprobs",), True))
        yield Fault(("top_logprobs",), "`top_logprobs` needs `logprobs: true`.", fix, bool(wanted))


@rule(chat(metadata={"run": "7"}), OPENAI)
def invalid_metadata(subject: Subject) -> Iterator[Fault]:
    """`metadata` takes 16 pairs, with keys of 64 and values of 512 characters. Chat Completions may want `store`."""
    if not isinstance(metadata := subject.get("metadata"), dict) or not metadata:
        return
    if len(metadata) > 16:
        yield Fault(("metadata",), f"`metadata` has {len(metadata)} pairs, and the limit is 16.")
    for name, value in metadata.items():
        if len(name) > 64 or (isinstance(value, str) and len(value) > 512):
            yield Fault(("metadata", name), "A key may have 64 characters, and a value 512.")
    if subject.wire.dialect in CHAT and not subject.get("store"):
        fix = unsafe("Remove `metadata`", removing(("metadata",)))
        yield Fault(("metadata",), "`metadata` needs `store: true`, unless the project stores anyway.", fix, False)


@rule(chat(max_tokens=50, max_completion_tokens=50), warnings=CHAT)
def two_token_limits(subject: Subject) -> Iterator[Fault]:
    """Give `max_completion_tokens` or `max_tokens`, not both."""
    if None not in (subject.get("max_tokens"), subject.get("max_completion_tokens")):
        yield Fault(("max_tokens",), "Both token limits are set.", dropping(("max_tokens",)))


@rule(chat(top_p=0), warnings=CHAT)
def refused_default(subject: Subject) -> Iterator[Fault]:
    """Some models refuse `top_p: 0` and `reasoning_effort: null`."""
    for name, value in (("top_p", 0), ("reasoning_effort", None)):
        if subject.body.get(name, "") == value:
            yield Fault((name,), f"Some models refuse `{name}: {encode(value).decode()}`.", dropping((name,)))


@rule(chat(model="gpt-audio-1.5", modalities=["text", "audio"]), CHAT)
def invalid_audio_output(subject: Subject) -> Iterator[Fault]:
    """A spoken reply needs `audio`, and only `pcm16` can be streamed."""
    if isinstance(modalities := subject.get("modalities"), list) and "audio" in modalities:
        if subject.get("audio") is None:
            fix = unsafe("Choose a voice", setting(("audio",), {"voice": "alloy", "format": "pcm16"}))
            yield Fault(("modalities",), "The `audio` modality needs the `audio` field.", fix)
        elif subject.get("stream") and subject.get("audio", "format") not in (None, "pcm16"):
            fix = safe("Use `pcm16`", setting(("audio", "format"), "pcm16"))
            yield Fault(("audio", "format"), "Only `pcm16` audio can be streamed.", fix)


@rule(chat(response_format={"type": "json_object"}), CHAT, RESPONSES)
def json_mode_without_the_word(subject: Subject) -> Iterator[Fault]:
    """JSON mode needs the word JSON somewhere in the messages."""
    path, kind = subject.setting("output_format")
    history = subject.get(subject.wire.history)
    if kind != "json_object" or subject.gaps or subject.outline.continues:
        return
    if b"json" not in encode([history, subject.get("instructions")]).lower():
        asking = inserting((subject.wire.history, 0), {"role": "system", "content": "Answer in JSON."})
        fix = unsafe("Ask for JSON in a system message", asking) if isinstance(history, list) else None
        yield Fault(path[:-1], "JSON mode needs the word JSON in a message.", fix)


@rule(messages(max_tokens=0, stream=True), MESSAGES)
def zero_max_tokens(subject: Subject) -> Iterator[Fault]:
    """`max_tokens: 0` only warms the cache: it cannot stream, think, follow a format or force a tool."""
    wants = {
        "streaming": subject.get("stream"),
        "a thinking budget": subject.get("thinking", "type") == "enabled",
        "an output format": subject.get("output_config", "format"),
        "a forced tool": subject.get("tool_choice", "type") in ("any", "tool"),
    }
    if subject.get("max_tokens") == 0 and (clash := next(filter(wants.get, wants), None)):
        fix = unsafe(f"Raise it to {DEFAULT_MAX_TOKENS}", setting(("max_tokens",), DEFAULT_MAX_TOKENS))
        yield Fault(("max_tokens",), f"`max_tokens: 0` cannot go with {clash}.", fix)


@rule(messages(max_tokens=1024, thinking=BUDGET), MESSAGES)
def thinking_budget_too_large(subject: Subject) -> Iterator[Fault]:
    """`budget_tokens` must be below `max_tokens`, which counts the thinking too."""
    budget, limit = subject.get("thinking", "budget_tokens"), subject.get("max_tokens")
    if type(budget) is int and type(limit) is int and 0 < limit <= budget:
        if limit > LEAST_BUDGET:
            lower = max(limit // 2, LEAST_BUDGET)
            fix = safe(f"Lower the budget to {lower}", setting(("thinking", "budget_tokens"), lower))
        else:
            fix = safe(f"Raise `max_tokens` to {budget + limit}", setting(("max_tokens",), budget + limit))
        is_sure = not any(beta.startswith("interleaved-thinking") for beta in subject.betas or ())
        yield Fault(("thinking", "budget_tokens"), "The thinking budget must be below `max_tokens`.", fix, is_sure)


@rule(messages(stop_sequences=["\n"]), MESSAGES)
def blank_stop_sequence(subject: Subject) -> Iterator[Fault]:
    """A stop sequence needs more than white space."""
    for index, stop in enumerate(stops) if isinstance(stops := subject.get("stop_sequences"), list) else ():
        if isinstance(stop, str) and not stop.strip():
            path = ("stop_sequences", index)
            yield Fault(path, "This stop sequence is only white space.", safe("Remove it", removing(path)))


@rule(messages(metadata={"user_id": "someone@example.com"}), MESSAGES, OPENAI)
def invalid_user_id(subject: Subject) -> Iterator[Fault]:
    """Anthropic takes 512 characters and no email address. OpenAI takes 128 characters."""
    path, given = subject.setting("user_id")
    if not isinstance(given, str):
        return
    if subject.wire.dialect in MESSAGES:
        longest, is_taken = LONGEST_USER_ID, takes_user_id(given)
    else:
        longest, is_taken = openai_rules.LONGEST_USER_ID, len(given) <= openai_rules.LONGEST_USER_ID
    if not is_taken:
        fix = safe("Send its hash", setting(path, hashed(given)))
        yield Fault(path, f"A user id must be opaque, and at most {longest} characters long.", fix)


@rule(messages(user(_CITED), output_config=OUTPUT), MESSAGES)
def citations_with_output_format(subject: Subject) -> Iterator[Fault]:
    """A reply cannot both cite documents and follow a schema."""
    if not subject.get("output_config", "format"):
        return
    parts = subject.outline.parts
    for path, _ in [*parts["document"], *parts["search_result"]]:
        if subject.get(*path, "citations", "enabled"):
            fix = unsafe("Turn citations off", removing((*path, "citations")))
            yield Fault((*path, "citations"), "Citations cannot go with an output format.", fix)
