"""Inputs for property tests."""

from hypothesis import strategies as st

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
