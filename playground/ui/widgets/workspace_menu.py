"""Choosing, naming, sharing and deleting workspaces, and loading a scenario."""

import re
from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from playground.render import numbers
from playground.render.html import note, printable, tag
from playground.scenarios.library import SCENARIOS
from playground.scenarios.scenario import Scenario
from playground.ui import tab
from playground.ui.widgets import actions, binding, dialogs, markup
from playground.workspaces.manager import WorkspaceManager
from playground.workspaces.open_workspace import OpenWorkspace


def draw(
    workspace: OpenWorkspace,
    manager: WorkspaceManager,
    export_file: Callable[..., bytes],
    import_file: Callable[[bytes], OpenWorkspace],
) -> None:
    """Draw the list of workspaces, their menu and the scenarios."""
    contents: dict[str, Callable[[], None]] = {
        "Rename": partial(_rename, workspace, manager),
        "Export": partial(_export, workspace, export_file),
        "Import": partial(_import, import_file),
        "Delete": partial(_delete, workspace, manager),
        "Deleted workspaces": partial(_deleted, manager),
    }
    with st.container(key="workspace-bar", horizontal=True, vertical_alignment="center", gap="xxsmall", wrap=False):
        select(workspace, manager, label_visibility="collapsed")
        entries: dict[str, Callable[[], None]] = {
            "New": lambda: tab.switch(manager.create_empty(workspace.value)),
            "Duplicate": lambda: tab.switch(manager.duplicate(workspace)),
        }
        entries |= {f"{title}…": dialogs.opener(title) for title in contents}
        actions.menu("Workspace menu", "icon-workspace", entries, icon=":material/more_horiz:")
        scenarios = {scenario.title: partial(load, manager, scenario) for scenario in SCENARIOS}
        actions.menu("Scenarios", "scenarios", scenarios, type="secondary", size=None)
    if workspace.value.note:
        markup.callout("accent", workspace.value.note)
    for title, content in contents.items():
        dialogs.draw(title, content)


def select(workspace: OpenWorkspace, manager: WorkspaceManager, **options: Any) -> None:
    """Draw the list from which the user chooses this tab's workspace."""

    def choose(workspace_id: str) -> None:
        tab.switch(manager.open(workspace_id))

    names = manager.names | {workspace.id: workspace.name}
    titles = {workspace_id: printable(name) for workspace_id, name in names.items()}
    binding.select("Workspace", "workspace", list(titles), workspace.id, choose, format_func=titles.get, **options)


def warnings(workspace: OpenWorkspace, manager: WorkspaceManager) -> None:
    """Say what another tab or process has done to this tab's workspace."""
    if workspace.is_deleted:
        with st.container(horizontal=True, vertical_alignment="center"):
            markup.callout("warning", f"`{workspace.name}` has been deleted. Restore it to keep it.")
            st.button("Restore it", on_click=actions.queued(_restore, manager, workspace.id))
    if workspace.id != workspace.opened_id:
        text = f"Another running copy of the app changed this workspace, so your edits go on in `{workspace.name}`."
        markup.callout("warning", text)


def load(manager: WorkspaceManager, scenario: Scenario) -> None:
    """Open a scenario in this tab, in the view that suits it."""
    tab.switch(manager.open_scenario(scenario.title, scenario.workspace))
    st.session_state["next view"] = "Flow" if scenario.script and scenario.tools else "Split"


def _restore(manager: WorkspaceManager, workspace_id: str) -> None:
    tab.switch(manager.restore(workspace_id))


def _rename(workspace: OpenWorkspace, manager: WorkspaceManager) -> None:
    with st.form("rename", border=False):
        name = st.text_input("Name", printable(workspace.name))
        if st.form_submit_button("Rename", type="primary"):
            dialogs.finish(partial(manager.rename, workspace, name))


def _export(workspace: OpenWorkspace, export_file: Callable[..., bytes]) -> None:
    markup.note("One JSON file with the conversation, its tools, mocks and panes. It holds no key.")
    with_runs = st.checkbox("With the panes' runs, so that it replays anywhere", value=True)
    if with_runs and workspace.pane_runner.live_runs():
        markup.note("A reply that is still coming is left out. The rounds before it are kept.")
    name = "-".join(re.findall(r"\w+", printable(workspace.name).lower())) or "workspace"
    data = partial(export_file, workspace, with_runs=with_runs)
    st.download_button(
        "Download", data, f"{name}.playground.json", "application/json", on_click="ignore", type="primary"
    )


def _import(import_file: Callable[[bytes], OpenWorkspace]) -> None:
    markup.note("It opens as a new workspace, and nothing is sent until you press Run.")
    file = st.file_uploader("An exported workspace")
    if file:
        dialogs.finish(lambda: tab.switch(import_file(file.getvalue())))


def _delete(workspace: OpenWorkspace, manager: WorkspaceManager) -> None:
    def delete() -> None:
        manager.delete(workspace)
        tab.switch(manager.latest())

    markup.note(f"`{workspace.name}` moves to Deleted workspaces, where you can restore it. Its runs stay in History.")
    if st.button("Delete it", type="primary"):
        dialogs.finish(delete)


def _deleted(manager: WorkspaceManager) -> None:
    if not manager.deleted:
        markup.empty("No workspace has been deleted.")
    for entry in manager.deleted:
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", wrap=False):
            when = note(f"Deleted {numbers.clock_time(entry.deleted_at or 0)}")
            markup.show(tag("b", "", entry.name), when)
            is_restored = st.button("Restore", f"restore-{entry.id}", size="small")
            with st.popover("Delete for good", type="tertiary", key=f"purge-{entry.id}"):
                markup.note("This cannot be undone.")
                confirm = f"confirm-purge-{entry.id}"
                is_purged = st.button("Yes, delete it for good", confirm, type="primary", width="stretch")
        if is_restored:
            dialogs.finish(partial(_restore, manager, entry.id))
        if is_purged:
            dialogs.finish(partial(manager.purge, entry.id), stays_open=True)
