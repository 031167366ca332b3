"""Taking a body or a recorded run to another page. It opens as a new workspace, so no work is replaced."""

import streamlit as st

from playground.model.errors import InputError
from playground.model.jsontext import Json
from playground.runs.parsed_run import ParsedRun
from playground.runs.prepared import PreparedRequest
from playground.runs.request import Request
from playground.server.services import services
from playground.ui import tab
from playground.workspaces.importing import with_body, with_loop
from playground.workspaces.recorded import thread_of


def go_to(page: str) -> None:
    st.session_state["next page"] = page


def body_in_playground(body: Json, dialect: str) -> None:
    tab.switch(services().workspaces.create("Debugged request", with_body(tab.workspace().value, body, dialect)))
    go_to("compare")


def run_in_playground(key: str) -> None:
    app = services()
    thread = thread_of(app.history.loop(key) or [key], app.runner)
    first = next(map(app.runner.recorded, thread.run_keys), None)
    if first is None:
        raise InputError("That run was deleted.")
    name = first.request_summary.question[:30].strip() or "Reopened run"
    workspace = app.workspaces.create(name, with_loop(tab.workspace().value, first.run, thread))
    workspace.threads.adopt_threads()
    tab.switch(workspace)
    go_to("compare")


def run_in_debug(key: str) -> None:
    app = services()
    if (parsed := app.runner.recorded(key)) is None:
        raise InputError("That run was deleted.")
    _debug(parsed.run.request, _error(parsed), key)


def request_in_debug(prepared: PreparedRequest) -> None:
    _debug(prepared.outgoing().request)


def _debug(request: Request, error: str = "", run: str | None = None) -> None:
    services().debug.open_request(request, error, run)
    st.session_state["troubles"] = []
    go_to("debug")


def _error(parsed: ParsedRun) -> str:
    error = parsed.reply.error
    return f"{error.message} ({error.param})" if error and error.param else error.message if error else ""
