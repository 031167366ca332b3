"""Choosing a pane's API, connection and model."""

from contextlib import suppress
from functools import partial

import streamlit as st

from playground import catalog
from playground.dialects.registry import DIALECTS
from playground.model.conversation import DialectName
from playground.model.errors import InputError
from playground.model.workspace import Pane
from playground.providers.registry import vendor_of
from playground.runs.preparer import RequestPreparer
from playground.simulator.faults import FAULTS
from playground.ui.compare.page import ComparePage
from playground.ui.widgets import actions, binding, markup

_AUTOMATIC = ""


def menu(page: ComparePage, pane: Pane) -> None:
    """Draw the contents of a pane's menu."""
    workspace = page.workspace
    titles = {definition.name: definition.title for definition in DIALECTS.values()}
    binding.select(
        "API",
        f"dialect-{pane.key}",
        list(titles),
        pane.dialect,
        partial(switch_dialect, page, pane),
        format_func=titles.get,
    )
    vendor = vendor_of(pane.dialect)
    names = {_AUTOMATIC: f"{vendor.title} if it has a key, else the simulator"}
    names |= page.registry.titles(DIALECTS[pane.dialect])
    binding.select(
        "Connection",
        f"connection-{pane.key}",
        list(names),
        pane.connection or _AUTOMATIC,
        partial(_connect, page, pane),
        format_func=lambda name: names.get(name, name),
        width=340,
    )
    if vendor.versions:
        with suppress(InputError):
            _version(page, pane)
    faults = {"": "None"} | FAULTS
    binding.select(
        "Failure, on the simulator",
        f"fault-{pane.key}",
        list(faults),
        pane.fault or "",
        lambda fault: workspace.update_pane(pane.key, fault=fault or None),
        format_func=faults.get,
    )
    remove = actions.queued(workspace.remove_pane, pane.key)
    is_last = len(workspace.value.panes) == 1
    st.button("Remove this pane", f"remove-{pane.key}", icon=":material/close:", on_click=remove, disabled=is_last)


def model(page: ComparePage, pane: Pane) -> None:
    """Draw the choice of model, which also takes a name that is not listed."""

    def write(typed: str | None) -> None:
        name = (typed or "").strip()
        page.workspace.update_pane(pane.key, model=name or pane.model)

    binding.select(
        "Model",
        f"model-{pane.key}",
        _models(page.preparer, pane),
        pane.model,
        write,
        accept_new_options=True,
        label_visibility="collapsed",
    )


def switch_dialect(page: ComparePage, pane: Pane, dialect: DialectName) -> None:
    """Move a pane to another API. A vendor's model and connection do not carry over to another vendor's."""
    definition = DIALECTS[dialect]
    connection = page.registry.active.get(pane.connection or "")
    facts = catalog.find(pane.model)
    page.workspace.update_pane(
        pane.key,
        dialect=dialect,
        model=definition.default_model if facts and facts.vendor != definition.vendor else pane.model,
        connection=pane.connection if connection and connection.speaks(definition) else None,
    )


def _version(page: ComparePage, pane: Pane) -> None:
    """Draw the choice of API version. It belongs to the connection, and so to every pane that uses that."""
    endpoint = page.preparer.endpoint(pane)
    binding.select(
        f"API version of {markup.label(endpoint.connection.title)}",
        f"version-{pane.key}",
        list(endpoint.provider.versions),
        endpoint.api_version,
        lambda version: page.registry.update(endpoint.connection.name, api_version=version),
    )


def _connect(page: ComparePage, pane: Pane, name: str) -> None:
    """Give a pane a connection, and the server's first model if it does not list the pane's own."""
    connection = page.registry.active.get(name)
    listed = connection.models if connection and connection.base_url else ()
    served_model = listed[0] if listed and pane.model not in listed else pane.model
    page.workspace.update_pane(pane.key, connection=name or None, model=served_model)


def _models(preparer: RequestPreparer, pane: Pane) -> list[str]:
    """List the models to choose from: the catalog's, those that the pane's server lists, or both."""
    from_catalog = catalog.current_models(DIALECTS[pane.dialect].vendor)
    try:
        endpoint = preparer.endpoint(pane)
    except InputError:
        return from_catalog
    if endpoint.is_simulator:
        return from_catalog
    models = list(endpoint.connection.models)
    if endpoint.connection.vendor and (endpoint.is_vendor or not models):
        models = [*from_catalog, *models]
    return list(dict.fromkeys(models))
