"""What may hang on any part or tool: a cache breakpoint, and fields that the editor has no widget for."""

from collections.abc import Callable

import streamlit as st

from playground.dialects.registry import DIALECTS
from playground.model.conversation import CacheMark, Extra, Node
from playground.render.html import details, sentence
from playground.render.json import folded_json
from playground.ui.widgets import actions, binding, markup

LIFETIMES = {
    "": "default",
    "5m": "5 min (Anthropic)",
    "1h": "1 h (Anthropic)",
    "30m": "30 min (OpenAI)",
    "12h": "12 h (Responses)",
}


def cache_mark(node: Node, update: Callable[..., object]) -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap="xxsmall", wrap=False):
        binding.select(
            "Cache lifetime",
            f"cache-{node.key}",
            list(LIFETIMES),
            (node.cache and node.cache.ttl) or "",
            lambda ttl: update(cache=CacheMark(ttl or None)),
            format_func=lambda ttl: f"Cache to here: {LIFETIMES.get(ttl, ttl)}",
            label_visibility="collapsed",
        )
        actions.icon_button("Remove the breakpoint", "close", f"uncache-{node.key}", actions.queued(update, cache=None))


def show(extra: Extra | None, name: str, update: Callable[..., object]) -> None:
    """Draw the fields that only one dialect is sent, with a button that removes them."""
    if extra is None:
        return
    fields = {pointer[1:].replace("/", "."): value for pointer, value in extra.fields.items()}
    if all(value in (None, "", []) for value in fields.values()):
        return
    names = ", ".join(f"`{field}`" for field in fields)
    summary = sentence(f"{DIALECTS[extra.dialect].title} also gets {names}")
    with st.container(horizontal=True, gap=None, wrap=False):
        markup.show(details("note", summary, folded_json(fields)))
        actions.icon_button("Remove these fields", "close", f"extra-{name}", actions.queued(update, extra=None))
