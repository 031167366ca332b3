"""Inputs for property tests."""

import copy

from hypothesis import strategies as st

from playground.catalog import EFFORTS
from playground.catalog.models import MODELS
from playground.dialects.registry import DIALECTS
from playground.model.conversation import (
    Audio,
    Blob,
    CacheMark,
    Conversation,
    Document,
    Image,
    Message,
    Text,
    Tool,
    ToolCall,
    ToolResult,
    VendorTool,
)
from playground.model.jsontext import at
from playground.model.settings import NamedTool, Settings

_WORDS = [
    *("choices", "delta", "message", "content", "tool_calls", "function", "arguments", "index", "id", "name", "type"),
    *("text", "usage", "error", "finish_reason", "content_block", "content_block_start", "content_block_delta"),
    *("message_start", "message_delta", "tool_use", "tool_result", "input", "role", "user", "assistant", "tool"),
    *("messages", "tools", "model", "system", "thinking", "source", "image_url", "url", "tool_choice", "stop"),
]
_words = st.sampled_from(_WORDS)

json_values = st.recursive(
    st.none() | st.booleans() | st.integers(-1, 2) | _words,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(_words, inner, max_size=4),
    max_leaves=25,
)
"""Any JSON, in the APIs' own vocabulary so that it gets past the first check."""


def places(value, path=()):
    yield path
    if isinstance(value, dict):
        for name, item in value.items():
            yield from places(item, (*path, name))
    elif isinstance(value, list):
        for index, item in enumerate(value):
            yield from places(item, (*path, index))


@st.composite
def damaged(draw, bodies):
    """One of the bodies, with a few of its values removed, repeated or replaced."""
    dialect, body = copy.deepcopy(draw(st.sampled_from(bodies)))
    for _ in range(draw(st.integers(0, 3))):
        *way, last = draw(st.sampled_from(list(places(body))[1:] or [("model",)]))
        holder = at(body, *way)
        match draw(st.sampled_from(["remove", "repeat", "replace", "borrow"])):
            case "remove" if at(holder, last) is not None:
                del holder[last]
            case "repeat" if isinstance(holder, list):
                holder.append(copy.deepcopy(holder[last]))
            case "borrow":
                other = draw(st.sampled_from(bodies))[1]
                body |= copy.deepcopy(dict([draw(st.sampled_from(list(other.items())))]))
            case _:
                holder[last] = draw(json_values | st.sampled_from(["", " ", 1.5, 10**30]))
    return dialect, body


PNG = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="
SCHEMAS = [
    {"type": "object", "properties": {}},
    {
        "type": "object",
        "properties": {"n": {"type": "integer", "minimum": 1}, "s": {"type": "string"}},
        "required": ["n"],
    },
    {"type": "object", "properties": {"next": {"$ref": "#"}, "tags": {"type": "array", "items": {"enum": ["a"]}}}},
]


def _maybe(*values):
    return st.sampled_from([None, None, *values])


_marks = _maybe(None, None, CacheMark(), CacheMark("1h"), CacheMark("30m"))
_said = st.text(min_size=1, max_size=6).map(lambda text: f"<{text}>")
_texts = st.builds(Text, _said, cache=_marks)
_media = st.one_of(
    st.builds(
        Image, st.sampled_from([Blob("image/png", PNG), "https://example.com/a.png"]), _maybe("low"), cache=_marks
    ),
    st.builds(
        Document,
        st.sampled_from(
            [Blob("application/pdf", "JVBERi0xLjQK"), Blob("text/plain", "Notes 色"), "https://example.com/a.pdf"]
        ),
        _maybe("a.pdf"),
        _maybe(True),
    ),
    st.builds(Audio, st.just(Blob("audio/wav", "UklGRiQAAABXQVZF"))),
)
_names = st.sampled_from(["f", "get-it", "server.tool", "n" * 70])
_ids = st.sampled_from(["call_1", "call_2", "functions.f:0", "functions.f.0", "i" * 70])
_tools = st.builds(Tool, _names, _maybe("Does it."), _maybe(*SCHEMAS), _maybe(True, False), cache=_marks)
_vendor_tools = st.builds(VendorTool, st.sampled_from(["web_search", "code_execution", "text_editor"]))
_SETTINGS = {
    **dict.fromkeys(["stream", "parallel_calls", "store", "output_strict"], (True, False)),
    **dict.fromkeys(["temperature", "top_p", "frequency_penalty", "presence_penalty"], (0.5, 1)),
    **dict.fromkeys(["top_k", "seed", "n", "top_logprobs"], (2,)),
    "max_tokens": (1, 2000, 500_000),
    "stop": (["END"], ["\n", "a", "b", "c", "d"]),
    "logprobs": (True,),
    "tool_choice": ("auto", "required", "none", NamedTool("f")),
    "effort": EFFORTS,
    "thinking": ("adaptive", "enabled", "disabled"),
    "thinking_budget": (10, 1500),
    "thinking_display": ("summarized", "omitted"),
    "output_format": ("json_object", "json_schema"),
    "output_schema": SCHEMAS,
    "output_name": ("result", "a name"),
    "verbosity": ("low",),
    "voice": ("alloy",),
    "cache_mode": ("implicit", "explicit"),
    "cache_ttl": ("1h", "30m", "12h"),
    "cache_key": ("k",),
    "user_id": ("someone", "someone@example.com"),
    "metadata": ({"a": "b"},),
    "service_tier": ("auto", "default", "flex"),
}
_settings = st.lists(st.sampled_from(list(_SETTINGS)), unique=True, max_size=8).flatmap(
    lambda names: st.builds(Settings, **{name: st.sampled_from(_SETTINGS[name]) for name in names})
)


@st.composite
def conversations(draw):
    """Valid ones: a user speaks first, and every call has its result."""

    def message(role, parts):
        return Message(role, draw(st.lists(parts, min_size=1, max_size=3)))

    messages = [message(role, _texts) for role in draw(st.lists(st.sampled_from(["system", "developer"]), max_size=2))]
    messages.append(message("user", _texts | _media))
    for role in draw(st.lists(st.sampled_from(["user", "assistant", "system", "tool"]), max_size=5)):
        if role != "tool":
            messages.append(message(role, _texts | _media if role == "user" else _texts))
            continue
        ids = draw(st.lists(_ids, min_size=1, max_size=3, unique=True))
        calls = [ToolCall(call_id, draw(_names), {"q": draw(_said)}, cache=draw(_marks)) for call_id in ids]
        messages.append(Message("assistant", [*draw(st.lists(_texts, max_size=1)), *calls]))
        for call_id in draw(st.permutations(ids)):
            has_failed = draw(st.booleans())
            content = draw(st.lists(_texts if has_failed else _texts | _media, min_size=1, max_size=2))
            messages.append(Message("tool", [ToolResult(call_id, content, has_failed, cache=draw(_marks))]))
    tools = draw(st.lists(_tools | _vendor_tools, max_size=3, unique_by=lambda tool: tool.name))
    return Conversation(messages=messages, tools=tools, settings=draw(_settings))


targets = st.sampled_from(
    [(dialect.name, model.id) for dialect in DIALECTS.values() for model in MODELS if model.vendor == dialect.vendor]
)
