"""Rules on settings that hold whatever the model."""

from collections.abc import Iterator

from playground.dialects.anthropic import constraints as anthropic
from playground.dialects.anthropic.constraints import (
    DEFAULT_MAX_TOKENS,
    FIXED_SAMPLING_SINCE,
)
from playground.dialects.anthropic.field_map import SAMPLING
from playground.dialects.openai_chat import constraints as openai_chat
from playground.dialects.openai_chat.constraints import STREAMED_AUDIO_FORMAT
from playground.dialects.shared.names import hashed
from playground.dialects.shared.openai import constraints as openai_constraints
from playground.model.findings import inserting, removing, safe, setting, unsafe
from playground.model.jsontext import encode
from playground.rules.context import LintContext
from playground.rules.examples import BUDGET, OUTPUT, chat, messages, user
from playground.rules.rule import CHAT, MESSAGES, OPENAI, RESPONSES, Violation, dropping, rule

_MAX_METADATA_PAIRS = 16
_MAX_METADATA_KEY = 64
_MAX_METADATA_VALUE = 512
_CITED = {
    "type": "document",
    "source": {"type": "text", "media_type": "text/plain", "data": "Tides"},
    "citations": {"enabled": True},
}


@rule(messages(temperature=1), MESSAGES)
def sampling_removed(context: LintContext) -> Iterator[Violation]:
    """API version 2026-10-21 refuses `temperature`, `top_p` and `top_k` on every model, even at their defaults."""
    version = context.api_version or FIXED_SAMPLING_SINCE
    if anthropic.version_refuses_sampling(version):
        for name in SAMPLING:
            if name in context.body:
                message = f"API version {version} refuses `{name}`."
                yield Violation((name,), message, dropping((name,)), context.api_version is not None)


@rule(chat(stream_options={"include_usage": True}), CHAT, RESPONSES)
def stream_options_without_stream(context: LintContext) -> Iterator[Violation]:
    """`stream_options` goes only with `stream: true`."""
    if context.get("stream_options") is not None and not context.get("stream"):
        yield Violation(("stream_options",), "`stream_options` needs `stream: true`.", dropping(("stream_options",)))


@rule(chat(top_logprobs=2), CHAT)
def top_logprobs_without_logprobs(context: LintContext) -> Iterator[Violation]:
    """`top_logprobs` goes only with `logprobs: true`."""
    wanted = context.get("top_logprobs")
    if wanted is not None and not context.get("logprobs"):
        fix = safe("Set `logprobs`", setting(("logprobs",), True))
        yield Violation(("top_logprobs",), "`top_logprobs` needs `logprobs: true`.", fix, bool(wanted))


@rule(chat(metadata={"run": "7"}), OPENAI)
def invalid_metadata(context: LintContext) -> Iterator[Violation]:
    """`metadata` takes 16 pairs, with keys of 64 and values of 512 characters. Chat Completions may want `store`."""
    metadata = context.get("metadata")
    if not isinstance(metadata, dict) or not metadata:
        return
    if len(metadata) > _MAX_METADATA_PAIRS:
        yield Violation(("metadata",), f"`metadata` has {len(metadata)} pairs, and the limit is {_MAX_METADATA_PAIRS}.")
    for name, value in metadata.items():
        if len(name) > _MAX_METADATA_KEY or (isinstance(value, str) and len(value) > _MAX_METADATA_VALUE):
            message = f"A key may have {_MAX_METADATA_KEY} characters, and a value {_MAX_METADATA_VALUE}."
            yield Violation(("metadata", name), message)
    if context.dialect.name in CHAT and openai_chat.refuses_metadata(context.get("store")):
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
    modalities = context.get("modalities")
    if isinstance(modalities, list) and "audio" in modalities:
        if context.get("audio") is None:
            fix = unsafe("Choose a voice", setting(("audio",), {"voice": "alloy", "format": STREAMED_AUDIO_FORMAT}))
            yield Violation(("modalities",), "The `audio` modality needs the `audio` field.", fix)
        elif context.get("stream") and not openai_chat.can_stream_audio(context.get("audio", "format")):
            fix = safe(f"Use `{STREAMED_AUDIO_FORMAT}`", setting(("audio", "format"), STREAMED_AUDIO_FORMAT))
            yield Violation(("audio", "format"), f"Only `{STREAMED_AUDIO_FORMAT}` audio can be streamed.", fix)


@rule(chat(response_format={"type": "json_object"}), CHAT, RESPONSES)
def json_mode_without_the_word(context: LintContext) -> Iterator[Violation]:
    """JSON mode needs the word JSON somewhere in the messages."""
    path, kind = context.setting("output_format")
    history = context.get(context.dialect.messages_field)
    if kind != "json_object" or context.gaps or context.index.continues:
        return
    if not openai_constraints.mentions_json(encode([history, context.get("instructions")]).decode()):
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
    clash = next((what for what, is_wanted in wants.items() if is_wanted), None)
    if context.get("max_tokens") == 0 and clash:
        fix = unsafe(f"Raise it to {DEFAULT_MAX_TOKENS}", setting(("max_tokens",), DEFAULT_MAX_TOKENS))
        yield Violation(("max_tokens",), f"`max_tokens: 0` cannot go with {clash}.", fix)


@rule(messages(max_tokens=1024, thinking=BUDGET), MESSAGES)
def thinking_budget_too_large(context: LintContext) -> Iterator[Violation]:
    """`budget_tokens` must be below `max_tokens`, which counts the thinking too."""
    budget = context.get("thinking", "budget_tokens")
    limit = context.get("max_tokens")
    if type(budget) is int and type(limit) is int and limit > 0 and not anthropic.budget_fits(budget, limit):
        if lower := anthropic.nearest_budget(budget, limit):
            fix = safe(f"Lower the budget to {lower}", setting(("thinking", "budget_tokens"), lower))
        else:
            fix = safe(f"Raise `max_tokens` to {budget + limit}", setting(("max_tokens",), budget + limit))
        is_sure = not any(beta.startswith("interleaved-thinking") for beta in context.betas or ())
        yield Violation(("thinking", "budget_tokens"), "The thinking budget must be below `max_tokens`.", fix, is_sure)


@rule(messages(stop_sequences=["\n"]), MESSAGES)
def blank_stop_sequence(context: LintContext) -> Iterator[Violation]:
    """A stop sequence needs more than white space."""
    stops = context.get("stop_sequences")
    if not isinstance(stops, list):
        return
    for index, stop in enumerate(stops):
        if isinstance(stop, str) and not anthropic.takes_stop(stop):
            path = ("stop_sequences", index)
            yield Violation(path, "This stop sequence is only white space.", safe("Remove it", removing(path)))


@rule(messages(metadata={"user_id": "someone@example.com"}), MESSAGES, OPENAI)
def invalid_user_id(context: LintContext) -> Iterator[Violation]:
    """Anthropic takes 512 characters and no email address. OpenAI takes 128 characters."""
    path, given = context.setting("user_id")
    if not isinstance(given, str):
        return
    constraints = anthropic if context.dialect.name in MESSAGES else openai_constraints
    if not constraints.takes_user_id(given):
        longest = constraints.MAX_USER_ID_LENGTH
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
