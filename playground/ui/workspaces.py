"""Choosing, naming, sharing and deleting workspaces, and loading a scenario."""

import re
from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from playground.scenarios.library import SCENARIOS
from playground.scenarios.scenario import Scenario
from playground.server.services import services
from playground.server.shelf import first_workspace
from playground.ui import actions, binding, dialogs, markup


def draw() -> None:
    app = services()
    shelf, names = app.shelf, {key: markup.printable(name) for key, name in app.shelf.names.items()}
    with st.container(key="workspace-bar", horizontal=True, vertical_alignment="center", gap="xxsmall", wrap=False):
        options: dict[str, Any] = {"format_func": names.get, "label_visibility": "collapsed"}
        binding.select("Workspace", "workspace", list(names), shelf.desk.file.id, shelf.open, **options)
        entries: dict[str, Callable[[], None]] = {"New": partial(shelf.create, "Workspace", first_workspace())}
        entries |= {f"{title}…": dialogs.opener(title) for title in _DIALOGS}
        actions.menu("Workspace menu", "icon-workspace", entries, icon=":material/more_horiz:")
        scenarios = {scenario.title: partial(load, scenario) for scenario in SCENARIOS}
        actions.menu("Scenarios", "scenarios", scenarios, type="secondary", size=None)
    if note := app.workspace.value.note:
        markup.callout("accent", note)
    for title, content in _DIALOGS.items():
        dialogs.draw(title, content)


def load(scenario: Scenario) -> None:
    services().shelf.open_scenario(scenario.title, scenario.workspace)
    st.session_state["next view"] = "Flow" if scenario.script and scenario.tools else "Split"


def _rename() -> None:
    shelf = services().shelf
    with st.form("rename", border=False):
        name = st.text_input("Name", markup.printable(shelf.desk.file.name))
        if st.form_submit_button("Rename", type="primary"):
            dialogs.finish(partial(shelf.rename, name))


def _export() -> None:
    app = services()
    markup.note("One JSON file with the conversation, its tools, mocks and panes. It holds no key.")
    with_runs = st.checkbox("With the panes' runs, so that it replays anywhere", value=True)
    name = "-".join(re.findall(r"\w+", markup.printable(app.shelf.desk.file.name).lower())) or "workspace"
    data = partial(app.export_workspace, with_runs=with_runs)
    st.download_button(
        "Download", data, f"{name}.playground.json", "application/json", on_click="ignore", type="primary"
    )


def _import() -> None:
    markup.note("It opens as a new workspace, and nothing is sent until you press Run.")
    if file := st.file_uploader("An exported workspace"):
        dialogs.finish(partial(services().import_workspace, file.getvalue()))


def _delete() -> None:
    shelf = services().shelf
    markup.note(f"`{shelf.desk.file.name}` will be gone for good. Its runs stay in History.")
    if st.button("Delete it", type="primary"):
        dialogs.finish(shelf.delete)


_DIALOGS = {"Rename": _rename, "Export": _export, "Import": _import, "Delete": _delete}
