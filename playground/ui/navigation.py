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


def note_paste_troubles(debug: DebugState, troubles: list[str]) -> None:
    """Leave remarks on a paste for the Debug page. It shows them while its present requests are open."""
    st.session_state["paste troubles"] = {debug.listing.key: troubles}


def paste_troubles(debug: DebugState) -> list[str]:
    by_listing: dict[str, list[str]] = st.session_state.get("paste troubles", {})
    return by_listing.get(debug.listing.key, [])


def _error_text(parsed: ParsedRun) -> str:
    error = parsed.reply.error
    if error is None:
        return ""
    return f"{error.message} ({error.param})" if error.param else error.message
