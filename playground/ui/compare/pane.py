"""One pane: where it sends, and the views of its exchange."""

from collections.abc import Callable, Collection
from contextlib import suppress
from functools import partial
from urllib.parse import urlsplit

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from playground import catalog
from playground.dialects.registry import DIALECTS
from playground.model.conversation import DialectName
from playground.model.errors import InputError
from playground.model.workspace import Pane
from playground.providers.registry import PROVIDERS
from playground.runs.prepared import PreparedRequest
from playground.server.services import services
from playground.simulator.faults import FAULTS
from playground.ui.compare import converted_view, flow_view, request_view, thread_view
from playground.ui.widgets import actions, binding, markup, secrets_form
from playground.workspaces.open_workspace import OpenWorkspace

_AUTOMATIC = ""


def draw(
    workspace: OpenWorkspace, pane: Pane, view: str, live: Collection[str], afterwards: list[Callable[[], None]]
) -> None:
    """Lint joins `afterwards`, so that no request waits for it."""
    with st.container(key=f"head-{pane.key}", horizontal=True, vertical_alignment="center", gap="xsmall"):
        with st.popover(
            f"**{DIALECTS[pane.dialect].title}**",
            type="tertiary",
            key=f"setup-{pane.key}",
        ):
            _setup(workspace, pane)
        _model(workspace, pane)
    try:
        prepared = workspace.threads.prepared(pane)
    except InputError as error:
        markup.callout("error", str(error))
        return
    _address(workspace, pane, prepared)
    afterwards.append(partial(_warn, st.container(key=f"warnings-{pane.key}"), pane, prepared))
    if view == "Converted":
        converted_view.draw(workspace, pane, prepared)
    if view == "Flow":
        flow_view.draw(workspace, pane, live)
    if view in ("Split", "Request"):
        request_view.draw(workspace, pane, prepared)
    if view in ("Split", "Response"):
        thread_view.draw(workspace, pane, live)


def _address(workspace: OpenWorkspace, pane: Pane, prepared: PreparedRequest) -> None:
    staged = ""
    if prepared.endpoint.is_simulator:
        vendor = PROVIDERS[DIALECTS[pane.dialect].vendor].title
        why = f"No {vendor} key was found. Add one on the Connections page." if pane.connection is None else ""
        server = markup.chip("Simulator", "accent", why)
        staged = markup.chip(FAULTS[pane.fault], "warning", "Staged in this pane's menu") if pane.fault else ""
    else:
        server = markup.chip(
            prepared.endpoint.connection.title, "warning" if prepared.endpoint.has_lost_key else "good"
        )
    host, path = urlsplit(prepared.url)[1:3]
    url = f'<span class="url" title="POST {markup.escape(prepared.url)}"><bdi>{markup.escape(host + path)}</bdi></span>'
    markup.show(markup.tag("div", "address", server, staged, "<b>POST</b>", url))
    if prepared.conversion.shortfalls:
        _offer_switch(workspace, pane, prepared.conversion.shortfalls)


def _warn(slot: DeltaGenerator, pane: Pane, prepared: PreparedRequest) -> None:
    problems = [problem for problem in prepared.problems if problem not in prepared.conversion.shortfalls]
    remarks = [markup.tag("div", "callout warning", markup.sentence(text)) for text in problems[:2]]
    for finding in prepared.findings[:1] if not prepared.problems else ():
        more = f", with {len(prepared.findings) - 1:,} more" if prepared.findings[1:] else ""
        remarks.append(
            markup.tag("div", f"callout {finding.severity}", markup.sentence(f"{finding.message} See Lint{more}."))
        )
    if prepared.secrets and all(prepared.secrets.values()):
        remarks.append(
            markup.tag("div", "note", markup.sentence("Each `$PLAYGROUND_SECRET_…` is filled in only on the wire."))
        )
    with slot:
        markup.show(*remarks)
        secrets_form.draw(prepared.secrets, prepared.conversion.body, pane.key)


def _offer_switch(workspace: OpenWorkspace, pane: Pane, shortfalls: list[str]) -> None:
    vendor = DIALECTS[pane.dialect].vendor
    other = next(dialect for dialect in DIALECTS.values() if dialect.vendor == vendor and dialect.name != pane.dialect)
    with st.container(key=f"shortfall-{pane.key}", horizontal=True, vertical_alignment="center", gap="xsmall"):
        markup.show(markup.sentence(shortfalls[0]))
        switch = actions.queued(_switch, workspace, pane, other.name)
        st.button(f"Switch to {other.title}", f"switch-{pane.key}", size="small", on_click=switch)


def _setup(workspace: OpenWorkspace, pane: Pane) -> None:
    app = services()
    titles = {definition.name: definition.title for definition in DIALECTS.values()}
    binding.select(
        "API",
        f"dialect-{pane.key}",
        list(titles),
        pane.dialect,
        partial(_switch, workspace, pane),
        format_func=titles.get,
    )
    vendor = DIALECTS[pane.dialect].vendor
    names = {_AUTOMATIC: f"{PROVIDERS[vendor].title} if it has a key, else the simulator"}
    names |= app.registry.titles(DIALECTS[pane.dialect])
    binding.select(
        "Connection",
        f"connection-{pane.key}",
        list(names),
        pane.connection or _AUTOMATIC,
        partial(_connect, workspace, pane),
        format_func=lambda name: names.get(name, name),
        width=340,
    )
    if vendor == "anthropic":
        with suppress(InputError):
            _version(pane)
    faults = {"": "None"} | FAULTS
    binding.select(
        "Failure, on the simulator",
        f"fault-{pane.key}",
        list(faults),
        pane.fault or "",
        lambda fault: workspace.update_pane(pane.key, fault=fault or None),
        format_func=faults.get,
    )
    remove, is_last = actions.queued(workspace.remove_pane, pane.key), len(workspace.value.panes) == 1
    st.button("Remove this pane", f"remove-{pane.key}", icon=":material/close:", on_click=remove, disabled=is_last)


def _version(pane: Pane) -> None:
    """It belongs to the connection, and so to every pane that uses that."""
    endpoint = services().preparer.endpoint(pane)
    binding.select(
        f"API version of {markup.label(endpoint.connection.title)}",
        f"version-{pane.key}",
        list(catalog.ANTHROPIC_VERSIONS),
        endpoint.api_version,
        lambda version: services().registry.update(endpoint.connection.name, api_version=version),
    )


def _switch(workspace: OpenWorkspace, pane: Pane, dialect: DialectName) -> None:
    """A vendor's model and connection do not carry over to another vendor's API. A compatible server's do."""
    definition, connection = DIALECTS[dialect], services().registry.active.get(pane.connection or "")
    facts = catalog.find(pane.model)
    workspace.update_pane(
        pane.key,
        dialect=dialect,
        model=definition.default_model if facts and facts.vendor != definition.vendor else pane.model,
        connection=pane.connection if connection and connection.vendor in (None, definition.vendor) else None,
    )


def _connect(workspace: OpenWorkspace, pane: Pane, name: str) -> None:
    connection = services().registry.active.get(name)
    listed = connection.models if connection and connection.base_url else ()
    is_elsewhere = pane.model not in listed
    workspace.update_pane(pane.key, connection=name or None, model=listed[0] if listed and is_elsewhere else pane.model)


def _model(workspace: OpenWorkspace, pane: Pane) -> None:
    app = services()
    models = catalog.current_models(DIALECTS[pane.dialect].vendor)
    with suppress(InputError):
        endpoint = app.preparer.endpoint(pane)
        if not endpoint.is_simulator:
            is_vendors = endpoint.connection.vendor and (endpoint.is_vendor or not endpoint.connection.models)
            models = list(dict.fromkeys([*(models if is_vendors else ()), *endpoint.connection.models]))
    binding.select(
        "Model",
        f"model-{pane.key}",
        models,
        pane.model,
        lambda model: workspace.update_pane(pane.key, model=(model or "").strip() or pane.model),
        accept_new_options=True,
        label_visibility="collapsed",
    )
