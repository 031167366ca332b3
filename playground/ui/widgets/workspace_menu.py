"""Choosing, naming, sharing and deleting workspaces, and loading a scenario."""

import re
from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from playground.scenarios.library import SCENARIOS
from playground.scenarios.scenario import Scenario
from playground.server.services import services
from playground.ui import tab
from playground.ui.widgets import actions, binding, dialogs, markup, run_list
from playground.workspaces.manager import first_workspace
from playground.workspaces.open_workspace import OpenWorkspace

_DELETED = "Deleted workspaces"


def draw(workspace: OpenWorkspace) -> None:
    contents = {"Rename": _rename, "Export": _export, "Import": _import, "Delete": _delete, _DELETED: _deleted}
    with st.container(key="workspace-bar", horizontal=True, vertical_alignment="center", gap="xxsmall", wrap=False):
        select(workspace, label_visibility="collapsed")
        entries: dict[str, Callable[[], None]] = {"New": _create}
        entries |= {f"{title}…": dialogs.opener(title) for title in contents}
        actions.menu("Workspace menu", "icon-workspace", entries, icon=":material/more_horiz:")
        scenarios = {scenario.title: partial(load, scenario) for scenario in SCENARIOS}
        actions.menu("Scenarios", "scenarios", scenarios, type="secondary", size=None)
    if workspace.value.note:
        markup.callout("accent", workspace.value.note)
    for title, content in contents.items():
        dialogs.draw(title, partial(content, workspace))


def select(workspace: OpenWorkspace, **options: Any) -> None:
    """Draw the list from which the user chooses this tab's workspace."""
    names = services().workspaces.names | {workspace.id: workspace.name}
    titles = {workspace_id: markup.printable(name) for workspace_id, name in names.items()}
    binding.select("Workspace", "workspace", list(titles), workspace.id, _open, format_func=titles.get, **options)


def warnings(workspace: OpenWorkspace) -> None:
    """Say what another tab or process has done to this tab's workspace."""
    if workspace.is_deleted:
        with st.container(horizontal=True, vertical_alignment="center"):
            markup.callout("warning", f"`{workspace.name}` has been deleted. Restore it to keep it.")
            st.button("Restore it", on_click=actions.queued(_restore, workspace.id))
    if workspace.id != workspace.opened_id:
        text = f"Another running copy of the app changed this workspace, so your edits go on in `{workspace.name}`."
        markup.callout("warning", text)


def load(scenario: Scenario) -> None:
    tab.switch(services().workspaces.open_scenario(scenario.title, scenario.workspace))
    st.session_state["next view"] = "Flow" if scenario.script and scenario.tools else "Split"


def _open(workspace_id: str) -> None:
    tab.switch(services().workspaces.open(workspace_id))


def _create() -> None:
    tab.switch(services().workspaces.create("Workspace", first_workspace()))


def _restore(workspace_id: str) -> None:
    tab.switch(services().workspaces.restore(workspace_id))


def _rename(workspace: OpenWorkspace) -> None:
    with st.form("rename", border=False):
        name = st.text_input("Name", markup.printable(workspace.name))
        if st.form_submit_button("Rename", type="primary"):
            dialogs.finish(partial(services().workspaces.rename, workspace, name))


def _export(workspace: OpenWorkspace) -> None:
    markup.note("One JSON file with the conversation, its tools, mocks and panes. It holds no key.")
    with_runs = st.checkbox("With the panes' runs, so that it replays anywhere", value=True)
    if with_runs and workspace.threads.live_runs():
        markup.note("A reply that is still coming is left out. The rounds before it are kept.")
    name = "-".join(re.findall(r"\w+", markup.printable(workspace.name).lower())) or "workspace"
    data = partial(services().export_workspace, workspace, with_runs=with_runs)
    st.download_button(
        "Download", data, f"{name}.playground.json", "application/json", on_click="ignore", type="primary"
    )


def _import(_: OpenWorkspace) -> None:
    markup.note("It opens as a new workspace, and nothing is sent until you press Run.")
    file = st.file_uploader("An exported workspace")
    if file:
        dialogs.finish(lambda: tab.switch(services().import_workspace(file.getvalue())))


def _delete(workspace: OpenWorkspace) -> None:
    def delete() -> None:
        manager = services().workspaces
        manager.delete(workspace)
        tab.switch(manager.latest())

    markup.note(f"`{workspace.name}` moves to Deleted workspaces, where you can restore it. Its runs stay in History.")
    if st.button("Delete it", type="primary"):
        dialogs.finish(delete)


def _deleted(_: OpenWorkspace) -> None:
    manager = services().workspaces
    if not manager.deleted:
        markup.empty("No workspace has been deleted.")
    for entry in manager.deleted:
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", wrap=False):
            when = markup.tag("div", "note", f"Deleted {run_list.when(entry.deleted_at or 0)}")
            markup.show(markup.tag("b", "", markup.escape(entry.name)), when)
            is_restored = st.button("Restore", f"restore-{entry.id}", size="small")
            with st.popover("Delete for good", type="tertiary", key=f"purge-{entry.id}"):
                is_purged = st.button("Yes, delete it for good", f"confirm-purge-{entry.id}", type="primary")
        if is_restored:
            dialogs.finish(partial(_restore, entry.id))
        if is_purged:
            dialogs.finish(partial(manager.purge, entry.id), stays_open=True)
