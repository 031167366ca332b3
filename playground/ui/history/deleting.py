"""The buttons and dialogs that delete recorded runs."""

from functools import partial

import streamlit as st

from playground.render.run_rows import run_heading
from playground.render.turns import user_text
from playground.runs.parsed_run import ParsedRun
from playground.ui.history.page import HistoryPage
from playground.ui.widgets import actions, dialogs, markup

_DELETE_ALL = "Delete all runs"
_DELETE = "Delete this run"
_MAX_QUESTION_LENGTH = 300


def all_runs(page: HistoryPage) -> None:
    st.button("Delete all", type="tertiary", size="small", on_click=dialogs.opener(_DELETE_ALL))
    dialogs.draw(_DELETE_ALL, partial(_confirm_all, page))


def one_run(page: HistoryPage, parsed: ParsedRun) -> None:
    actions.icon_button(_DELETE, "delete", "delete-run", dialogs.opener(_DELETE), size=None)
    dialogs.draw(_DELETE, partial(_confirm_one, page, parsed))


def _confirm_all(page: HistoryPage) -> None:
    markup.note(f"All {page.history.count():,} will be gone for good, also from the panes that show them.")
    for backup in page.database.backups:
        markup.note(f"Older runs are also in `{backup}`, a copy from before an upgrade. Delete that file yourself.")
    if st.button("Delete them", type="primary"):
        dialogs.finish(partial(_delete, page, None))


def _confirm_one(page: HistoryPage, parsed: ParsedRun) -> None:
    question = parsed.request_summary.question
    if len(question) > _MAX_QUESTION_LENGTH:
        question = question[:_MAX_QUESTION_LENGTH] + "…"
    markup.show(user_text(question) if question else "", run_heading(parsed.run))
    markup.note("It will be gone for good, also from a pane that shows it.")
    if st.button("Delete it", type="primary"):
        dialogs.finish(partial(_delete, page, parsed.run.key))


def _delete(page: HistoryPage, key: str | None) -> None:
    page.delete_runs(key)
    st.session_state["chosen run"] = None
    st.session_state["compared run"] = None
    st.session_state["visit"].pop("run", None)
