"""The widgets for one part of a message."""

from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from playground.model import edits
from playground.model.conversation import Audio, Document, Image, Part, Text, Thinking, ToolCall, ToolResult
from playground.runs.background_loop import BackgroundLoop
from playground.ui.compare import attachments
from playground.ui.widgets import actions, audio, binding, extras, markup, text_editor
from playground.ui.widgets.text_editor import Look
from playground.workspaces.open_workspace import OpenWorkspace

_DETAILS = ["", "auto", "low", "high", "original"]


def draw(workspace: OpenWorkspace, background: BackgroundLoop, part: Part, look: Look, *, is_alone: bool) -> None:
    """Draw a part. `look` is that of the editors for its text."""
    if isinstance(part, Text) and is_alone:
        _text(workspace, part, look)
    elif isinstance(part, Text):
        with st.container(horizontal=True, gap=None, wrap=False):
            _text(workspace, part, look)
            _remove(workspace, part)
    else:
        with st.container(key=f"part-{part.key}", border=True, gap="xxsmall"):
            _boxed(workspace, background, part, look)
    extras.show(part.extra, part.key, partial(workspace.edit, edits.update_part, part.key))
    if part.cache:
        extras.cache_mark(part, partial(workspace.edit, edits.update_part, part.key))


def _text(workspace: OpenWorkspace, part: Text, look: Look) -> None:
    text_editor.draw("Text", f"text-{part.key}", part.text, partial(_write, workspace, part, "text"), look)


def _write(workspace: OpenWorkspace, part: Part, field: str, typed: Any) -> None:
    workspace.edit(edits.update_part, part.key, **{field: typed})


def _boxed(workspace: OpenWorkspace, background: BackgroundLoop, part: Part, look: Look) -> None:
    if isinstance(part, Image):
        _image(workspace, background, part)
    elif isinstance(part, Document):
        _document(workspace, part)
    elif isinstance(part, ToolCall):
        _call(workspace, part)
    elif isinstance(part, ToolResult):
        _result(workspace, background, part, look)
    else:
        with _row():
            markup.note(_description(part))
            _remove(workspace, part)
        if isinstance(part, Audio):
            audio.player(part)


def _row() -> DeltaGenerator:
    return st.container(horizontal=True, vertical_alignment="center", gap="xxsmall", wrap=False)


def _field(
    workspace: OpenWorkspace, widget: Callable[..., Any], label: str, part: Part, field: str, value: Any, **options: Any
) -> None:
    options.setdefault("label_visibility", "collapsed")
    binding.bound(widget, label, f"{field}-{part.key}", value, partial(_write, workspace, part, field), **options)


def _remove(workspace: OpenWorkspace, part: Part) -> None:
    remove = actions.queued(workspace.edit, edits.delete_part, part.key)
    actions.icon_button("Remove this part", "close", f"remove-{part.key}", remove)


def _image(workspace: OpenWorkspace, background: BackgroundLoop, image: Image) -> None:
    with _row():
        attachments.thumbnail(image, background)
        binding.select(
            "Detail",
            f"detail-{image.key}",
            _DETAILS,
            image.detail or "",
            lambda detail: workspace.edit(edits.update_part, image.key, detail=detail or None),
            format_func=lambda detail: f"Detail: {detail or 'not set'}",
            label_visibility="collapsed",
        )
        _remove(workspace, image)
    markup.note(attachments.caption(image.source))


def _document(workspace: OpenWorkspace, document: Document) -> None:
    def write(field: str, value: Any) -> None:
        workspace.edit(edits.update_part, document.key, **{field: value or None})

    with _row():
        options: dict[str, Any] = {
            "placeholder": "Title",
            "icon": ":material/description:",
            "label_visibility": "collapsed",
        }
        binding.bound(
            st.text_input, "Title", f"title-{document.key}", document.title or "", partial(write, "title"), **options
        )
        _remove(workspace, document)
    with _row():
        markup.note(attachments.caption(document.source))
        binding.bound(
            st.checkbox, "Citations", f"citable-{document.key}", bool(document.citable), partial(write, "citable")
        )


def _call(workspace: OpenWorkspace, call: ToolCall) -> None:
    with _row():
        _field(
            workspace,
            st.text_input,
            "Tool name",
            call,
            "name",
            call.name,
            placeholder="Tool name",
            icon=":material/handyman:",
        )
        _remove(workspace, call)
    _field(workspace, st.text_input, "Call id", call, "id", call.id, placeholder="Call id", icon=":material/tag:")
    write = partial(_write, workspace, call, "arguments")
    look = Look("json", placeholder="{}", shows_label=False)
    text_editor.draw("Arguments", f"arguments-{call.key}", call.arguments_text, write, look)
    if call.input is None:
        markup.callout("warning", "These arguments are not a JSON object.")


def _result(workspace: OpenWorkspace, background: BackgroundLoop, result: ToolResult, look: Look) -> None:
    with _row():
        options = {"placeholder": "Id of the call", "icon": ":material/tag:"}
        _field(workspace, st.text_input, "Id of the call", result, "call_id", result.call_id, **options)
        _remove(workspace, result)
    for part in result.content:
        draw(workspace, background, part, look, is_alone=len(result.content) == 1)
    _field(workspace, st.checkbox, "The tool failed", result, "is_error", result.is_error, label_visibility="visible")


def _description(part: Part) -> str:
    if isinstance(part, Thinking):
        return f"Thinking of `{part.model or 'a model'}`, which only that model is sent"
    if isinstance(part, Audio):
        if part.transcript:
            return part.transcript
        return attachments.caption(part.source) if part.source else f"The spoken reply `{part.id}`"
    return f"A `{getattr(part, 'name', part.kind)}` block, kept as it came"
