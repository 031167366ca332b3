"""One pane: where it sends, and the views of its exchange."""

from collections.abc import Callable, Collection
from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from playground.dialects.registry import DIALECTS
from playground.model.conversation import Conversation
from playground.model.errors import InputError
from playground.model.workspace import Pane
from playground.providers.registry import vendor_of
from playground.render import controls
from playground.render.html import callout, chip, sentence, tag
from playground.render.http import address_line
from playground.runs.prepared import PreparedRequest
from playground.simulator.faults import FAULTS
from playground.ui.compare import add_key, converted_view, flow_view, pane_setup, request_view, settings, thread_view
from playground.ui.compare.page import ComparePage
from playground.ui.widgets import actions, html_view, markup, secrets_form, text_editor


def draw(page: ComparePage, pane: Pane, view: str, live: Collection[str], afterwards: list[Callable[[], None]]) -> None:
    """Draw a pane in one of the views. Its warnings are added to `afterwards`, so that no request waits for lint."""
    workspace = page.workspace
    with st.container(key=f"head-{pane.key}", horizontal=True, vertical_alignment="center", gap="xsmall"):
        title = f"**{DIALECTS[pane.dialect].title}**"
        menu = st.popover(title, type="tertiary", key=f"setup-{pane.key}", on_change="rerun")
        if menu.open:  # drawing it closed would take a sixth of each rerun
            with menu:
                pane_setup.menu(page, pane)
        pane_setup.model(page, pane)
    try:
        prepared = workspace.pane_runner.prepared(pane)
    except InputError as error:
        markup.callout("error", str(error))
        return
    _address(page, pane, prepared, is_live=any(key in live for key in pane.thread.run_keys))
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


def _address(page: ComparePage, pane: Pane, prepared: PreparedRequest, *, is_live: bool) -> None:
    """Draw where the pane sends, with its own Stop while it is live."""
    endpoint = prepared.endpoint
    if endpoint.is_simulator:
        labels = [chip("Simulator", "accent", "It makes replies up, and needs no key.")]
        if add_key.is_offered(page, pane):
            labels.append(controls.link_button("Add a key", "add key"))
        if pane.fault:
            labels.append(chip(FAULTS[pane.fault], "warning", "Staged in this pane's menu"))
    else:
        labels = [chip(endpoint.connection.title, "warning" if endpoint.has_lost_key else "good")]
    stop = controls.button("Stop", "stop", "stop_circle", "Stop this pane, and keep what has come") if is_live else ""
    clicks = {"add key": partial(add_key.open_for, pane), "stop": partial(page.workspace.pane_runner.stop, pane.key)}
    html_view.draw(f"address-{pane.key}", address_line(prepared.url, *labels, end=stop), actions=clicks)


def _warn(page: ComparePage, slot: DeltaGenerator, pane: Pane, prepared: PreparedRequest) -> None:
    """Draw into `slot` what may keep the request from working."""
    problems = [problem for problem in prepared.problems if problem not in prepared.conversion.shortfalls]
    remarks = [callout("warning", sentence(problem)) for problem in problems[:2]]
    if not prepared.problems and prepared.findings:
        first, *others = prepared.findings
        more = f", with {len(others):,} more" if others else ""
        remarks.append(callout(first.severity, sentence(f"{first.message} See Lint{more}.")))
    if _is_blank(page.workspace.conversation):
        remarks = []  # nothing has been typed yet
    if text_editor.has_refused_json(settings.extra_body_name(pane)):
        remarks.append(callout("warning", "The extra body in Settings has an error. Its last valid version is sent."))
    with slot:
        markup.show(*remarks)
        secrets_form.draw(prepared.secrets, prepared.conversion.body, pane.key, page.keyring, page.vault)


def _is_blank(conversation: Conversation) -> bool:
    return len(conversation.messages) == 1 and conversation.messages[0].is_blank


def _suggest_other_api(page: ComparePage, pane: Pane, shortfall: str) -> None:
    other = next(dialect for dialect in vendor_of(pane.dialect).dialects if dialect.name != pane.dialect)
    switch = actions.queued(pane_setup.switch_dialect, page, pane, other.name)
    button = controls.button(f"Switch to {other.title}", "switch")
    offer = tag("div", "callout warning offer", tag("span", None, sentence(shortfall)), button)
    html_view.draw(f"shortfall-{pane.key}", offer, actions={"switch": switch})
