"""The conversation's messages. Only one page of them has widgets, so a long history is as quick as a short one."""

import math
from collections.abc import Callable
from functools import partial

import streamlit as st

from playground.model import edits
from playground.model.changes import Change, Conversion
from playground.model.conversation import CacheMark, Conversation, Message, Role, Text
from playground.render.html import tag
from playground.runs.background_loop import BackgroundLoop
from playground.ui import tab
from playground.ui.compare import attachments, part_editor, tool_switches
from playground.ui.widgets import actions, binding, extras, markup, section, text_editor
from playground.workspaces.open_workspace import OpenWorkspace

_PAGE = 6
_ROLE_COLOURS: dict[Role, str] = {
    "user": "blue",
    "assistant": "violet",
    "tool": "orange",
    "system": "gray",
    "developer": "gray",
}


def _page_count(workspace: OpenWorkspace) -> int:
    return max(math.ceil(len(workspace.conversation.messages) / _PAGE), 1)


def _page(workspace: OpenWorkspace) -> int:
    """Return the number of the page in view. It is the last, until the user turns to another."""
    last = _page_count(workspace)
    return min(tab.state().get("editor page") or last, last)


def _turn_to(workspace: OpenWorkspace, page: int | None) -> None:
    tab.state()["editor page"] = None if page == _page_count(workspace) else page


def _in_view(workspace: OpenWorkspace) -> list[tuple[int, Message]]:
    """List the messages on the page, with their indexes. Pages are counted from the end, so that the last is full."""
    messages = workspace.conversation.messages
    end = len(messages) - (_page_count(workspace) - _page(workspace)) * _PAGE
    return [(index, messages[index]) for index in range(max(end - _PAGE, 0), end)]


def places_in_view(workspace: OpenWorkspace, conversion: Conversion) -> list[str]:
    """Return the pointers, in a body, of the messages that are being edited."""
    keys = (node.key for _, message in _in_view(workspace) for node in (message, *message.parts))
    return [conversion.places[key] for key in keys if key in conversion.places]


def link(workspace: OpenWorkspace, name: str, change: Change) -> None:
    """Draw a button that turns to the message that a change is about, if it is about one."""
    index = edits.position_of(workspace.conversation.messages, change.subject)
    if index is not None:
        reveal = partial(_reveal, workspace, index)
        st.button(f"Edit message #{index + 1}", f"edit-{name}", size="small", on_click=reveal)


def _reveal(workspace: OpenWorkspace, index: int) -> None:
    later_messages = len(workspace.conversation.messages) - 1 - index
    section.open_tab("sidebar", "Conversation")
    _turn_to(workspace, max(_page_count(workspace) - later_messages // _PAGE, 1))


def draw(workspace: OpenWorkspace, background: BackgroundLoop) -> None:
    conversation = workspace.conversation
    pages = _page_count(workspace)
    if pages > 1:
        binding.bound(
            lambda _, **options: st.pagination(pages, max_visible_pages=5, **options),
            "Page",
            f"page-of-{pages}",
            _page(workspace),
            partial(_turn_to, workspace),
            initial=lambda page: {"default": page},
        )
    new_key = st.session_state.pop("new message", None)
    for index, message in _in_view(workspace):
        title = f"{_role_title(message.role)} message #{index + 1}"
        look = text_editor.Look(placeholder="Text", shows_label=False, title=title, takes_focus=message.key == new_key)
        with st.container(key=f"subject-{message.key}", gap="xxsmall"):
            _header(workspace, message, index + 1)
            for part in message.parts:
                part_editor.draw(workspace, background, part, look, is_alone=len(message.parts) == 1)
            extras.show(message.extra, f"of-{message.key}", partial(workspace.edit, edits.update_message, message.key))
            attachments.form(workspace, background, message)
    with st.container(horizontal=True, gap="xsmall", vertical_alignment="center"):
        follows_user = bool(conversation.messages) and conversation.messages[-1].role == "user"
        add = actions.queued(_add, workspace, "assistant" if follows_user else "user")
        st.button("Add message", icon=":material/add:", on_click=add, width="stretch")
        others = {_role_title(role): partial(_add, workspace, role) for role in _ROLE_COLOURS}
        actions.menu("Other", "add-other", others, type="secondary", size=None)
    extras.show(conversation.extra, "body", partial(workspace.edit, Conversation.replace))
    tool_switches.draw(workspace)


def _role_title(role: Role) -> str:
    return "Tool result" if role == "tool" else role.capitalize()


def _add(workspace: OpenWorkspace, role: Role) -> None:
    last = workspace.conversation.messages[-1:]
    workspace.edit(edits.add_message, role)
    is_first = workspace.conversation.messages[-1:] == last  # a system prompt goes to the top
    st.session_state["new message"] = workspace.conversation.messages[0 if is_first else -1].key
    _turn_to(workspace, 1 if is_first else None)


def _header(workspace: OpenWorkspace, message: Message, number: int) -> None:
    key = message.key
    with st.container(horizontal=True, vertical_alignment="center", gap=None, wrap=False):
        badge = f":{_ROLE_COLOURS[message.role]}-badge[{_role_title(message.role)}]"
        roles = {
            _role_title(role): partial(workspace.edit, edits.update_message, key, role=role)
            for role in _ROLE_COLOURS
            if role != "tool"
        }
        actions.menu(badge, f"role-{key}", roles, disabled=message.role == "tool")
        part_keys = " ".join(part.key for part in message.parts)  # a dialect may write each part as an item of its own
        markup.show(tag("div", "note number", f"#{number}", data_subject=part_keys))
        actions.menu("Add part", f"icon-add-{key}", _additions(workspace, message), icon=":material/add:")
        entries = {
            "Move up": partial(workspace.edit, edits.move_message, key, -1),
            "Move down": partial(workspace.edit, edits.move_message, key, 1),
            "Duplicate": partial(workspace.edit, edits.duplicate_message, key),
            "Delete": partial(workspace.edit, edits.delete_message, key),
        }
        actions.menu("Message menu", f"icon-menu-{key}", entries, icon=":material/more_horiz:")


def _additions(workspace: OpenWorkspace, message: Message) -> dict[str, Callable[[], object]]:
    """Return the entries of a message's menu for adding parts."""

    def adding(make: Callable[..., object]) -> Callable[[], None]:
        return lambda: workspace.edit(edits.add_part, message.key, make(workspace.conversation))

    entries: dict[str, Callable[[], object]] = {"Text": adding(lambda _: Text(""))}
    if message.role in ("user", "tool"):
        entries |= {kind: partial(attachments.open_form, message, kind) for kind in attachments.KINDS}
    if message.role == "assistant":
        entries["Tool call"] = adding(edits.blank_call)
    if message.role == "tool":
        entries["Tool result"] = adding(edits.blank_result)
    if message.parts:
        entries["Cache breakpoint"] = partial(
            workspace.edit, edits.update_part, message.parts[-1].key, cache=CacheMark()
        )
    return entries
