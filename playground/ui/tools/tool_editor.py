"""Tool definitions and the tool choice."""

from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from playground.connections.vault import Vault
from playground.dialects.registry import DIALECTS
from playground.dialects.shared.openai.constraints import NAMES
from playground.dialects.shared.schema_check import InvalidSchemaError, read_tool_schema
from playground.model import edits
from playground.model.conversation import AnyTool, CacheMark, Opaque, Tool, VendorTool
from playground.model.errors import InputError
from playground.model.jsontext import encode, parse_object, resolve
from playground.model.settings import NamedTool
from playground.paste.tools import find_tools, read_tool
from playground.render.html import chip, printable
from playground.runs.preparer import RequestPreparer
from playground.ui import tab
from playground.ui.tools import mock_editor
from playground.ui.widgets import (
    actions,
    binding,
    changes_view,
    choices,
    dialogs,
    extras,
    json_view,
    markup,
    section,
    setting_changes,
    text_editor,
)
from playground.workspaces.open_workspace import OpenWorkspace

_MAX_LISTED = 12
_PASTE = "Paste tool definitions"
_MODES = {"": "Not set", "auto": "Auto: the model decides", "required": "Required: any tool", "none": "None: no tool"}
_VENDOR_TOOLS = {
    "web_search": ("Web search", "The vendor searches the web and cites what it finds."),
    "code_execution": ("Code execution", "The vendor runs the model's code in a sandbox of its own."),
    "text_editor": (
        "Text editor",
        "Anthropic defines this tool, and you answer its calls. Nothing here touches a file.",
    ),
}
_PARALLEL = {"Not set": None, "Allowed": True, "One at a time": False}


def _title(tool: AnyTool) -> str:
    return printable(tool.name) or "(no name)"


def _choose(key: str) -> None:
    tab.state()["chosen tool"] = key


def _add(workspace: OpenWorkspace, *edit: Any) -> None:
    workspace.edit(*edit)
    _choose(workspace.conversation.tools[-1].key)


def pick(workspace: OpenWorkspace, vault: Vault) -> AnyTool | None:
    """Draw the list of tools and the buttons that add one, and return the chosen tool."""
    tools = {tool.key: tool for tool in workspace.conversation.tools}
    with st.container(horizontal=True, vertical_alignment="center", gap="xxsmall"):
        st.markdown("**Tools**", width="stretch")
        actions.workspace_undo_buttons(workspace)
    chosen = tools.get(tab.state().get("chosen tool", "")) or next(iter(tools.values()), None)
    titles = {key: _title(tool) + (" (off)" if key in workspace.value.tools_off else "") for key, tool in tools.items()}
    if chosen and len(tools) > _MAX_LISTED:
        numbered = {key: f"{number}. {title}" for number, (key, title) in enumerate(titles.items(), 1)}
        binding.select("Tool", "tool", list(tools), chosen.key, _choose, format_func=numbered.get)
    else:
        choices.menu_list(titles, chosen.key if chosen else None, _choose)
    with st.container(horizontal=True, gap="xsmall"):
        st.button(
            "Add tool", icon=":material/add:", on_click=actions.queued(_add, workspace, edits.add_tool), width="stretch"
        )
        entries = {
            title: partial(_add, workspace, edits.add_vendor_tool, name) for name, (title, _) in _VENDOR_TOOLS.items()
        }
        actions.menu("Vendor's", "add-vendor-tool", entries, type="secondary", size=None)
    st.button("Paste definitions", icon=":material/content_paste:", type="tertiary", on_click=dialogs.opener(_PASTE))
    dialogs.draw(_PASTE, partial(_paste_dialog, workspace, vault), "medium")
    return chosen


def _paste_dialog(workspace: OpenWorkspace, vault: Vault) -> None:
    markup.note(
        "As any of the three APIs has them, or an MCP `tools/list` result. One with a name in use replaces that tool."
    )
    with st.form("paste-tools", border=False):
        text = st.text_area("Definitions", key="json-import", height=220)
        if st.form_submit_button("Add them", key="send-tools", type="primary"):
            dialogs.finish(partial(_paste, workspace, vault, text))


def _paste(workspace: OpenWorkspace, vault: Vault, text: str) -> None:
    pasted = [read_tool(definition) for definition in vault.hide(find_tools(text))]
    workspace.put_tools(pasted)
    keys = {tool.name: tool.key for tool in workspace.conversation.tools}
    _choose(keys[pasted[-1].name])


def choice(workspace: OpenWorkspace, preparer: RequestPreparer) -> None:
    """Draw the settings for calling tools: the tool choice, parallel calls and the limit on rounds."""
    conversation = workspace.conversation
    chosen = conversation.settings.tool_choice
    modes = _MODES | {f"={tool.name}": f"Only {_title(tool)}" for tool in conversation.tools if isinstance(tool, Tool)}

    def write_choice(mode: str) -> None:
        if mode.startswith("="):
            workspace.edit(edits.update_settings, tool_choice=NamedTool(mode.removeprefix("=")))
        else:
            workspace.edit(edits.update_settings, tool_choice=mode or None)

    def write_parallel(title: str) -> None:
        workspace.edit(edits.update_settings, parallel_calls=_PARALLEL[title])

    st.divider()
    with st.container(gap="xxsmall"):
        mode = f"={chosen.name}" if isinstance(chosen, NamedTool) else chosen or ""
        binding.select(
            "Tool choice", "tool_choice", list(modes), mode, write_choice, format_func=lambda key: modes.get(key, key)
        )
        setting_changes.draw(workspace, preparer, "tool_choice", "auto")
    with st.container(gap="xxsmall"):
        title = next(title for title, value in _PARALLEL.items() if value is conversation.settings.parallel_calls)
        binding.select("Parallel calls", "parallel_calls", list(_PARALLEL), title, write_parallel)
        setting_changes.draw(workspace, preparer, "parallel_calls", False)
    binding.bound(
        st.number_input,
        "Most rounds in one Run",
        "most-rounds",
        workspace.value.max_rounds,
        lambda rounds: workspace.update_undoably(partial(replace, max_rounds=rounds)),
        min_value=1,
        max_value=100,
    )


def edit(workspace: OpenWorkspace, tool: AnyTool | None) -> None:
    if tool is None:
        markup.empty("The conversation has no tools. Press Add tool to offer one to the models.")
        return
    definition, sent = st.columns(2, gap="medium")
    with definition:
        if isinstance(tool, Tool):
            _definition(workspace, tool)
        elif isinstance(tool, VendorTool):
            _vendor_tool(workspace, tool)
        else:
            markup.note(f"`{tool.name}` is one of the provider's own tools, and is kept as it came.")
        update = partial(workspace.edit, edits.update_tool, tool.key)
        extras.show(tool.extra, tool.key, update)
        if tool.cache:
            extras.cache_mark(tool, update)
        elif not isinstance(tool, Opaque):
            st.button(
                "Add a cache breakpoint",
                type="tertiary",
                icon=":material/add:",
                on_click=actions.queued(update, cache=CacheMark()),
            )
        with st.container(horizontal=True, vertical_alignment="center", horizontal_alignment="distribute"):
            is_on = tool.key not in workspace.value.tools_off
            binding.bound(
                st.toggle, "Send this tool", f"on-{tool.key}", is_on, partial(workspace.switch_tool, tool.key)
            )
            delete = actions.queued(workspace.delete_tool, tool.key)
            st.button("Delete tool", icon=":material/delete:", on_click=delete)
    with sent:
        _beside(workspace, tool)


def _vendor_tool(workspace: OpenWorkspace, tool: VendorTool) -> None:
    def write(typed: str) -> None:
        workspace.edit(edits.update_tool, tool.key, allowed_domains=typed.replace(",", " ").split() or None)

    title, description = _VENDOR_TOOLS[tool.name]
    st.subheader(title, anchor=False)
    markup.note(description)
    if tool.name == "web_search":
        domains = ", ".join(tool.allowed_domains or ())
        binding.bound(st.text_input, "Only these domains", f"domains-{tool.key}", domains, write, placeholder="Any")


def _definition(workspace: OpenWorkspace, tool: Tool) -> None:
    def write(field: str, value: Any) -> None:
        fields = {field: value or None}
        if field == "strict":
            fields["strict_by_default"] = False
        workspace.edit(edits.update_tool, tool.key, **fields)

    rename = partial(workspace.edit, edits.rename_tool, tool.key)
    binding.bound(st.text_input, "Name", f"name-{tool.key}", tool.name, rename, keeps_refused=True)
    if sum(other.name == tool.name for other in workspace.conversation.tools) > 1:
        markup.callout("warning", "Another tool has this name too, so a model cannot tell them apart. Rename one.")
    if not NAMES.fits(tool.name):
        markup.callout(
            "warning", f"Every provider takes a name of 1 to {NAMES.max_length} letters, digits, `_` or `-`."
        )
    look = text_editor.Look(placeholder="What it does, and when the model should call it")
    text_editor.draw(
        "Description", f"description-{tool.key}", tool.description or "", partial(write, "description"), look
    )
    if tool.freeform is not None:
        markup.note("It takes plain text, not JSON arguments.")
        return
    _schema(workspace, tool)
    hint = "The provider guarantees arguments that fit the schema, but takes only a subset of JSON Schema."
    binding.bound(st.toggle, "Strict", f"strict-{tool.key}", bool(tool.strict), partial(write, "strict"), help=hint)


def _schema(workspace: OpenWorkspace, tool: Tool) -> None:
    """Draw the field for a tool's schema. Text that is not valid yet is kept, but not sent."""
    name = f"schema/{tool.key}"
    unfinished = workspace.value.schema_drafts.get(tool.key)
    typed: str | None = tab.state().get(name)
    if typed is None or parse_object(typed) != tool.parameters or (tool.parameters is None and typed.strip()):
        typed = "" if tool.parameters is None else encode(tool.parameters, indent=2).decode()

    def write(text: str) -> None:
        tab.state()[name] = text  # the user's own layout stays for as long as it means the same
        try:
            workspace.edit(edits.update_tool, tool.key, parameters=read_tool_schema(text))
            workspace.set_schema_draft(tool.key, None)
        except InputError:
            workspace.set_schema_draft(tool.key, text)

    text = unfinished or typed
    fault = _fault_in(text)
    look = text_editor.Look("json", "tall", marked=fault.pointer if isinstance(fault, InvalidSchemaError) else None)
    with st.container(gap="xxsmall"):
        text_editor.draw("Parameters (JSON Schema)", name, text, write, look)
        if fault is None:
            markup.show(chip("Valid JSON Schema" if text.strip() else "No arguments", "good"))
        elif unfinished:
            markup.callout("error", f"{fault} The last valid version is sent meanwhile.")
            discard = actions.queued(workspace.set_schema_draft, tool.key, None)
            st.button("Discard this text", type="tertiary", size="small", on_click=discard)
        else:
            markup.callout("error", str(fault))


def _fault_in(schema: str) -> InputError | None:
    try:
        read_tool_schema(schema)
    except InputError as error:
        return error
    return None


def _beside(workspace: OpenWorkspace, tool: AnyTool) -> None:
    """Draw a tool's mocks, or the tool as the first pane of a dialect sends it."""
    # Reversed, so that the first pane of each dialect is the one that stays.
    panes = {f"As {DIALECTS[pane.dialect].title}": pane for pane in reversed(workspace.value.panes)}
    mocks = workspace.value.mocks.get(tool.key, ())
    title = section.tabs("tool", ["Mocks", *reversed(panes)], {"Mocks": len(mocks)})
    if title == "Mocks":
        mock_editor.draw(workspace, tool)
        return
    if tool.key in workspace.value.tools_off:
        markup.empty("This tool is switched off, so it is not sent.")
    with suppress(InputError):
        conversion = workspace.pane_runner.prepared(panes[title]).conversion
        if changes := [change for change in conversion.changes if change.subject == tool.key]:
            changes_view.show(changes, "tool", conversion.body)
        if place := conversion.places.get(tool.key):
            definition, _ = resolve(conversion.body, place)
            json_view.show(definition, f"tool-{tool.key}")
