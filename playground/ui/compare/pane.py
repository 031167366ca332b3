"""One pane: where it sends, and the views of its exchange."""

from collections.abc import Callable, Collection
from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from playground.dialects.registry import DIALECTS
from playground.model.errors import InputError
from playground.model.workspace import Pane
from playground.providers.registry import vendor_of
from playground.render.html import callout, chip, sentence
from playground.render.http import address_line
from playground.runs.prepared import PreparedRequest
from playground.simulator.faults import FAULTS
from playground.ui.compare import converted_view, flow_view, pane_setup, request_view, thread_view
from playground.ui.compare.page import ComparePage
from playground.ui.widgets import actions, markup, secrets_form


def draw(page: ComparePage, pane: Pane, view: str, live: Collection[str], afterwards: list[Callable[[], None]]) -> None:
    """Draw a pane in one of the views. Its warnings are added to `afterwards`, so that no request waits for lint."""
    workspace = page.workspace
    with st.container(key=f"head-{pane.key}", horizontal=True, vertical_alignment="center", gap="xsmall"):
        with st.popover(f"**{DIALECTS[pane.dialect].title}**", type="tertiary", key=f"setup-{pane.key}"):
            pane_setup.menu(page, pane)
        pane_setup.model(page, pane)
    try:
        prepared = workspace.pane_runner.prepared(pane)
    except InputError as error:
        markup.callout("error", str(error))
        return
    _address(pane, prepared)
    if prepared.conversion.shortfalls:
        _suggest_other_api(page, pane, prepared.conversion.shortfalls[0])
    slot = st.container(key=f"warnings-{pane.key}")
    afterwards.append(partial(_warn, page, slot, pane, prepared))
    if view == "Converted":
        converted_view.draw(workspace, pane, prepared)
    if view == "Flow":
        flow_view.draw(workspace, page.costs, pane, live)
    if view in ("Split", "Request"):
        request_view.draw(page, pane, prepared)
    if view in ("Split", "Response"):
        thread_view.draw(workspace, page.costs, pane, live)


def _address(pane: Pane, prepared: PreparedRequest) -> None:
    endpoint = prepared.endpoint
    if endpoint.is_simulator:
        vendor = vendor_of(pane.dialect).title
        why = f"No {vendor} key was found. Add one on the Connections page." if pane.connection is None else ""
        labels = [chip("Simulator", "accent", why)]
        if pane.fault:
            labels.append(chip(FAULTS[pane.fault], "warning", "Staged in this pane's menu"))
    else:
        labels = [chip(endpoint.connection.title, "warning" if endpoint.has_lost_key else "good")]
    markup.show(address_line(prepared.url, *labels))


def _warn(page: ComparePage, slot: DeltaGenerator, pane: Pane, prepared: PreparedRequest) -> None:
    """Draw into `slot` what may keep the request from working."""
    problems = [problem for problem in prepared.problems if problem not in prepared.conversion.shortfalls]
    remarks = [callout("warning", sentence(problem)) for problem in problems[:2]]
    if not prepared.problems and prepared.findings:
        first, *others = prepared.findings
        more = f", with {len(others):,} more" if others else ""
        remarks.append(callout(first.severity, sentence(f"{first.message} See Lint{more}.")))
    with slot:
        markup.show(*remarks)
        secrets_form.draw(prepared.secrets, prepared.conversion.body, pane.key, page.keyring, page.vault)


def _suggest_other_api(page: ComparePage, pane: Pane, shortfall: str) -> None:
    other = next(dialect for dialect in vendor_of(pane.dialect).dialects if dialect.name != pane.dialect)
    with st.container(key=f"shortfall-{pane.key}", horizontal=True, vertical_alignment="center", gap="xsmall"):
        markup.show(sentence(shortfall))
        switch = actions.queued(pane_setup.switch_dialect, page, pane, other.name)
        st.button(f"Switch to {other.title}", f"switch-{pane.key}", size="small", on_click=switch)
