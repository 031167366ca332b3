"""The widgets for one part of a message."""

from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from playground.model import edits
from playground.model.conversation import Audio, Document, Image, Part, Text, Thinking, ToolCall, ToolResult
from playground.ui import actions, attachments, binding, extras, markup

_DETAILS = ["", "auto", "low", "high", "original"]


def draw(part: Part, *, is_alone: bool) -> None:
    if isinstance(part, Text) and is_alone:
        _text(part)
    elif isinstance(part, Text):
        with st.container(horizontal=True, gap=None, wrap=False):
            _text(part)
            _remove(part)
    else:
        with st.container(key=f"part-{part.key}", border=True, gap="xxsmall"):
            _boxed(part)
    extras.show(part.extra, part.key, partial(actions.edit, edits.update_part, part.key))
    if part.cache:
        extras.cache_mark(part, partial(actions.edit, edits.update_part, part.key))


def _text(part: Text) -> None:
    _field(st.text_area, "Text", part, "text", part.text, placeholder="Text")


def _boxed(part: Part) -> None:
    if isinstance(part, Image):
        _image(part)
    elif isinstance(part, Document):
        _document(part)
    elif isinstance(part, ToolCall):
        _call(part)
    elif isinstance(part, ToolResult):
        _result(part)
    else:
        with _row():
            markup.note(_description(part))
            _remove(part)
        if isinstance(part, Audio):
            attachments.player(part)


def _row() -> Any:
    return st.container(horizontal=True, vertical_alignment="center", gap="xxsmall", wrap=False)


def _field(widget: Callable[..., Any], label: str, part: Part, field: str, value: Any, **options: Any) -> None:
    def write(typed: Any) -> None:
        actions.edit(edits.update_part, part.key, **{field: typed})

    options.setdefault("label_visibility", "collapsed")
    binding.bound(widget, label, f"{field}-{part.key}", value, write, **options)


def _remove(part: Part) -> None:
    remove = actions.queued(actions.edit, edits.delete_part, part.key)
    actions.icon_button("Remove this part", "close", f"remove-{part.key}", remove)


def _image(image: Image) -> None:
    with _row():
        attachments.thumbnail(image)
        binding.select(
            "Detail",
            f"detail-{image.key}",
            _DETAILS,
            image.detail or "",
            lambda detail: actions.edit(edits.update_part, image.key, detail=detail or None),
            format_func=lambda detail: f"Detail: {detail or 'not set'}",
            label_visibility="collapsed",
        )
        _remove(image)
    markup.note(attachments.caption(image.source))


def _document(document: Document) -> None:
    def write(field: str, value: Any) -> None:
        actions.edit(edits.update_part, document.key, **{field: value or None})

    with _row():
        options: dict[str, Any] = {
            "placeholder": "Title",
            "icon": ":material/description:",
            "label_visibility": "collapsed",
        }
        binding.bound(
            st.text_input, "Title", f"title-{document.key}", document.title or "", partial(write, "title"), **options
        )
        _remove(document)
    with _row():
        markup.note(attachments.caption(document.source))
        binding.bound(
            st.checkbox, "Citations", f"citable-{document.key}", bool(document.citable), partial(write, "citable")
        )


def _call(call: ToolCall) -> None:
    with _row():
        _field(st.text_input, "Tool name", call, "name", call.name, placeholder="Tool name", icon=":material/handyman:")
        _remove(call)
    _field(st.text_input, "Call id", call, "id", call.id, placeholder="Call id", icon=":material/tag:")
    _field(st.text_area, "Arguments", call, "arguments", call.arguments_text, placeholder="{}")
    if call.input is None:
        markup.callout("warning", "These arguments are not a JSON object.")


def _result(result: ToolResult) -> None:
    with _row():
        options = {"placeholder": "Id of the call", "icon": ":material/tag:"}
        _field(st.text_input, "Id of the call", result, "call_id", result.call_id, **options)
        _remove(result)
    for part in result.content:
        draw(part, is_alone=len(result.content) == 1)
    _field(st.checkbox, "The tool failed", result, "is_error", result.is_error, label_visibility="visible")


def _description(part: Part) -> str:
    if isinstance(part, Thinking):
        return f"Thinking of `{part.model or 'a model'}`, which only that model is sent"
    if isinstance(part, Audio):
        return part.transcript or (attachments.caption(part.source) if part.source else f"The spoken reply `{part.id}`")
    return f"A `{getattr(part, 'name', part.kind)}` block, kept as it came"
