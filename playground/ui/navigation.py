"""Taking a body or a recorded run to another page. It opens as a new workspace, so no work is replaced."""

import streamlit as st

from playground.debug.state import DebugState
from playground.model.errors import InputError
from playground.model.jsontext import Json
from playground.runs.parsed_run import ParsedRun
from playground.runs.request import Request
from playground.runs.runner import Runner
from playground.store.history import History
from playground.ui import tab
from playground.ui.widgets import section
from playground.workspaces.importing import with_body, with_loop
from playground.workspaces.manager import WorkspaceManager
from playground.workspaces.recorded import thread_of


def go_to(page: str) -> None:
    st.session_state["next page"] = page


def body_in_playground(manager: WorkspaceManager, body: Json, dialect: str) -> None:
    value = with_body(tab.workspace().value, body, dialect)
    tab.switch(manager.create("Debugged request", value))
    go_to("compare")


def run_in_playground(manager: WorkspaceManager, history: History, runner: Runner, key: str) -> None:
    """Open a recorded run, with the other rounds of its loop."""
    thread = thread_of(history.loop(key) or [key], runner)
    first = runner.recorded(thread.run_keys[0]) if thread.run_keys else None
    if first is None:
        raise InputError("That run was deleted.")
    name = first.request_summary.question[:30].strip() or "Reopened run"
    workspace = manager.create(name, with_loop(tab.workspace().value, first.run, thread))
    workspace.pane_runner.adopt_threads()
    tab.switch(workspace)
    go_to("compare")


def run_in_debug(debug: DebugState, runner: Runner, key: str) -> None:
    parsed = runner.recorded(key)
    if parsed is None:
        raise InputError("That run was deleted.")
    request_in_debug(debug, parsed.run.request, _error_text(parsed), key)


def request_in_debug(debug: DebugState, request: Request, error: str = "", run_key: str | None = None) -> None:
    debug.open_request(request, error, run_key)
    go_to("debug")


def note_paste(debug: DebugState, troubles: list[str], *, was_read: bool = True) -> None:
    """Leave remarks on a paste for the Debug page, and have it list the requests if the paste had several."""
    st.session_state["paste troubles"] = (debug.revision, troubles)
    if was_read and len(debug.listing.entries) > 1:
        section.open_tab("source", "Requests")


def paste_troubles(debug: DebugState) -> list[str]:
    """Return the remarks on the last paste. They last until the request changes or is sent, or the page is left."""
    visit = st.session_state["visit"]
    if "paste troubles" in st.session_state:
        visit["paste troubles"] = st.session_state.pop("paste troubles")
    revision, troubles = visit.get("paste troubles", (None, []))
    return list(troubles) if revision == debug.revision else []


def _error_text(parsed: ParsedRun) -> str:
    error = parsed.reply.error
    if error is None:
        return ""
    return f"{error.message} ({error.param})" if error.param else error.message
