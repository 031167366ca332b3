"""The conversation's messages. Only one page of them has widgets, so a long history is as quick as a short one."""

import math
from collections.abc import Callable
from functools import partial

import streamlit as st

from playground.model import edits
from playground.model.changes import Change, Conversion
from playground.model.conversation import CacheMark, Conversation, Message, Role, Text, Tool
from playground.server.services import services
from playground.ui import actions, attachments, binding, extras, markup, part_editor

_PAGE = 6
_ROLE_COLOURS: dict[Role, str] = {
    "user": "blue",
    "assistant": "violet",
    "tool": "orange",
    "system": "gray",
    "developer": "gray",
}


def _page_count() -> int:
    return max(math.ceil(len(services().workspace.conversation.messages) / _PAGE), 1)


def _page() -> int:
    """The last one, until the user turns to another."""
    return min(st.session_state.get("editor page") or _page_count(), _page_count())


def _turn_to(page: int | None) -> None:
    st.session_state["editor page"] = None if page == _page_count() else page


def _in_view() -> list[tuple[int, Message]]:
    """Pages are counted back from the end, so that the last one is full."""
    messages = services().workspace.conversation.messages
    end = len(messages) - (_page_count() - _page()) * _PAGE
    return [(index, messages[index]) for index in range(max(end - _PAGE, 0), end)]


def places_in_view(conversion: Conversion) -> list[str]:
    """Where the messages that are being edited stand in a body."""
    keys = (node.key for _, message in _in_view() for node in (message, *message.parts))
    return [conversion.places[key] for key in keys if key in conversion.places]


def link(name: str, change: Change) -> None:
    """A button that turns to the message that a change is about, if it is about one."""
    messages = services().workspace.conversation.messages
    if (index := edits.position_of(messages, change.subject)) is not None:
        st.button(f"Edit message #{index + 1}", f"edit-{name}", size="small", on_click=_reveal, args=(index,))


def _reveal(index: int) -> None:
    messages = services().workspace.conversation.messages
    st.session_state["tabs-sidebar"] = "Conversation"
    _turn_to(max(_page_count() - (len(messages) - 1 - index) // _PAGE, 1))


def draw() -> None:
    conversation = services().workspace.conversation
    if (pages := _page_count()) > 1:
        binding.bound(
            lambda _, **options: st.pagination(pages, max_visible_pages=5, **options),
            "Page",
            f"page-of-{pages}",
            _page(),
            _turn_to,
            initial=lambda page: {"default": page},
        )
    for index, message in _in_view():
        is_new = st.session_state.get("new message") == message.key  # the script gives it the focus
        with st.container(key=f"{'new-' if is_new else ''}message-{message.key}", gap="xxsmall"):
            _header(message, index + 1)
            for part in message.parts:
                part_editor.draw(part, is_alone=len(message.parts) == 1)
            extras.show(message.extra, f"of-{message.key}", partial(actions.edit, edits.update_message, message.key))
            attachments.form(message)
    with st.container(horizontal=True, gap="xsmall", vertical_alignment="center"):
        follows_user = bool(conversation.messages) and conversation.messages[-1].role == "user"
        add = actions.queued(_add, "assistant" if follows_user else "user")
        st.button("Add message", icon=":material/add:", on_click=add, width="stretch")
        others = {_role_title(role): partial(_add, role) for role in _ROLE_COLOURS}
        actions.menu("Other", "add-other", others, type="secondary", size=None)
    extras.show(conversation.extra, "body", partial(actions.edit, Conversation.replace))
    _tools_line()


def _role_title(role: Role) -> str:
    return "Tool result" if role == "tool" else role.capitalize()


def _add(role: Role) -> None:
    workspace = services().workspace
    last = workspace.conversation.messages[-1:]
    workspace.edit(edits.add_message, role)
    is_first = workspace.conversation.messages[-1:] == last
    st.session_state["new message"] = workspace.conversation.messages[0 if is_first else -1].key
    _turn_to(1 if is_first else None)


def _header(message: Message, number: int) -> None:
    key = message.key
    with st.container(horizontal=True, vertical_alignment="center", gap=None, wrap=False):
        badge = f":{_ROLE_COLOURS[message.role]}-badge[{_role_title(message.role)}]"
        roles = {
            _role_title(role): partial(actions.edit, edits.update_message, key, role=role)
            for role in _ROLE_COLOURS
            if role != "tool"
        }
        actions.menu(badge, f"role-{key}", roles, disabled=message.role == "tool")
        markup.note(f"#{number}")
        actions.menu("Add part", f"icon-add-{key}", _additions(message), icon=":material/add:")
        entries = {
            "Move up": partial(actions.edit, edits.move_message, key, -1),
            "Move down": partial(actions.edit, edits.move_message, key, 1),
            "Duplicate": partial(actions.edit, edits.duplicate_message, key),
            "Delete": partial(actions.edit, edits.delete_message, key),
        }
        actions.menu("Message menu", f"icon-menu-{key}", entries, icon=":material/more_horiz:")


def _additions(message: Message) -> dict[str, Callable[[], object]]:
    def adding(make: Callable[..., object]) -> Callable[[], None]:
        return lambda: actions.edit(edits.add_part, message.key, make(services().workspace.conversation))

    entries: dict[str, Callable[[], object]] = {"Text": adding(lambda _: Text(""))}
    if message.role in ("user", "tool"):
        entries |= {kind: partial(attachments.open_form, message, kind) for kind in attachments.KINDS}
    if message.role == "assistant":
        entries["Tool call"] = adding(edits.blank_call)
    if message.role == "tool":
        entries["Tool result"] = adding(edits.blank_result)
    if message.parts:
        entries["Cache breakpoint"] = partial(actions.edit, edits.update_part, message.parts[-1].key, cache=CacheMark())
    return entries


def _tools_line() -> None:
    workspace = services().workspace.value
    tools = workspace.conversation.tools
    names = [f"`{tool.name}`" for tool in tools[:4]]
    more = f" and {len(tools) - len(names)} more" if len(tools) > len(names) else ""
    markup.note(f"Tools: {', '.join(names)}{more}" if tools else "No tools. Add some on the Tools page.")
    for tool in tools:
        if isinstance(tool, Tool) and f"schema/{tool.key}" in workspace.drafts:
            markup.callout("warning", f"The schema of `{tool.name}` has an error, so its last valid version is sent.")
