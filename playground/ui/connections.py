"""Connections: their addresses, their keys, and testing them."""

from functools import partial

import streamlit as st

from playground.catalog import ANTHROPIC_VERSIONS
from playground.dialects.registry import WIRES
from playground.model.errors import InputError, PlaygroundError
from playground.runs import urls
from playground.runs.connections import PRESETS, SIMULATOR, VENDORS, Connection, Credentials, read_headers
from playground.runs.listing import list_models
from playground.server.services import services
from playground.ui import actions, markup, toolbar

_OTHER = "Other"


def _choose(name: str) -> None:
    """An empty name opens the form for a new connection."""
    st.session_state["chosen connection"] = name


def pick() -> Connection | None:
    connections = services().directory.connections
    name = st.session_state.get("chosen connection", "openai")
    st.markdown("**Connections**")
    toolbar.menu_list({name: connection.title for name, connection in connections.items()}, name, _choose)
    st.button("Add a compatible server", icon=":material/add:", on_click=_choose, args=("",), width="stretch")
    return connections.get(name)


def add() -> None:
    st.subheader("Add a compatible server", anchor=False)
    markup.note("Any server that speaks Chat Completions or Messages. Add its key in the next step, if it needs one.")
    preset = st.pills("Preset", [*PRESETS, _OTHER], default=next(iter(PRESETS)), required=True) or _OTHER
    name = st.text_input("Name", "" if preset == _OTHER else preset, key=f"new-name-{preset}")
    url = st.text_input("Base URL", PRESETS.get(preset, ""), key=f"new-url-{preset}", placeholder="With or without /v1")
    if st.button("Add", type="primary"):
        try:
            _choose(services().directory.add(name, url).name)
            st.rerun()
        except InputError as error:
            markup.callout("error", str(error))


def edit(connection: Connection) -> None:
    markup.show(markup.tag("h3", "", markup.escape(connection.title)))
    try:
        if connection.name == SIMULATOR:
            _simulator(connection)
        else:
            _address(connection)
            _credentials(connection)
    except InputError as error:
        markup.callout("error", str(error))
    with st.container(horizontal=True):
        is_testing = st.button("Test", type="primary", icon=":material/network_check:", help="List the server's models")
        if connection.vendor is None and connection.name != SIMULATOR:
            st.button("Remove", icon=":material/delete:", on_click=actions.queued(_remove, connection))
    _test(connection, is_asked=is_testing)


def _simulator(connection: Connection) -> None:
    markup.note(
        "It answers any request with a reply that follows from the request alone and is labelled as simulated. "
        "A pane uses it until there is a key for its vendor. Your own programs can use it too, with any key:"
    )
    base_url = services().directory.base_url(connection)
    st.code(f"OPENAI_BASE_URL={base_url}\nANTHROPIC_BASE_URL={base_url.removesuffix('/v1')}", language=None)


def _address(connection: Connection) -> None:
    directory = services().directory

    def write(field: str, value: str) -> None:
        directory.update(connection.name, **{field: value})

    def text(label: str, field: str, placeholder: str) -> None:
        name = f"{field}-{connection.name}"
        actions.bound(
            st.text_input, label, name, getattr(connection, field), partial(write, field), placeholder=placeholder
        )

    setup = connection.vendor and VENDORS[connection.vendor]
    text("Base URL", "base_url", f"{setup.url_variable}, or else {setup.base_url}" if setup else "")
    with st.container(horizontal=True):
        if connection.vendor == "openai":
            text("Organization", "organization", "Optional: org-…")
            text("Project", "project", "Optional: proj_…")
        else:
            default = ANTHROPIC_VERSIONS[0 if connection.vendor else -1]
            label = "API version" if connection.vendor else "API version, for Messages"
            version, write_version = connection.api_version or default, partial(write, "api_version")
            actions.select(
                label,
                f"version-{connection.name}",
                list(ANTHROPIC_VERSIONS),
                version,
                write_version,
                accept_new_options=True,
            )
            text("Beta headers", "betas", "Optional: names, separated by commas")


def _credentials(connection: Connection) -> None:
    app = services()
    with st.container(border=True):
        markup.show(markup.tag("div", "", *_key_status(connection)))
        if trouble := app.keyring.trouble:
            markup.callout("warning", f"{trouble} A key that you save here lasts only until the app stops.")
        # A new form after each save, so that the page does not go on holding the key.
        form = f"{connection.name}-{st.session_state.get('saves', 0)}"
        with st.form(f"credentials-{form}", border=False):
            st.text_input(
                "API key", type="password", key=f"key-{form}", autocomplete="off", placeholder="Paste a new key"
            )
            with st.expander("Extra headers", type="compact"):
                hint = "Name: value, one to a line. They are kept and masked like the key."
                st.text_area("Extra headers", key=f"headers-{form}", placeholder=hint, label_visibility="collapsed")
            with st.container(horizontal=True):
                st.form_submit_button("Save", on_click=actions.queued(_save, connection, form))
                forget = actions.queued(app.directory.save_credentials, connection.name, Credentials())
                st.form_submit_button("Forget", type="tertiary", on_click=forget, disabled=not connection.secret_origin)


def _key_status(connection: Connection) -> tuple[str, str]:
    app = services()
    saved, origin = app.directory.saved_credentials(connection), urls.origin(app.directory.base_url(connection))
    names = ", ".join(f"`{name}`" for name, _ in saved.headers)
    headers = f" Extra headers: {names}." if names else ""
    if saved.key:
        place = "in the OS keyring" if app.keyring.is_saved(connection.name, origin) else "until the app stops"
        state, text = "Key saved", f"It is kept {place}, and sent only to `{origin}`."
    elif variable := app.directory.key_variable(connection):
        state, text = "Key found", f"It comes from `{variable}`, and is sent only to `{origin}`."
    elif connection.secret_origin not in ("", origin):
        state, text = "No key", f"The saved key is for `{connection.secret_origin}`, so it is not sent to `{origin}`."
    elif connection.vendor:
        variable = VENDORS[connection.vendor].key_variables[0]
        state, text = "No key", f"Panes use the simulator until you save one here or set `{variable}`."
    else:
        state, text = "No key", "Local servers often need none. Choose this connection in a pane's menu."
    return markup.chip(state, "plain" if state == "No key" else "good") + " ", markup.sentence(text + headers)


def _save(connection: Connection, form: str) -> None:
    directory = services().directory
    key, headers = st.session_state[f"key-{form}"].strip(), read_headers(st.session_state[f"headers-{form}"])
    if not key and not headers:
        raise InputError("Paste a key first.")
    kept = directory.saved_credentials(directory.connections[connection.name])
    directory.save_credentials(connection.name, Credentials(key or kept.key, headers or kept.headers))
    st.session_state["saves"] = st.session_state.get("saves", 0) + 1


def _remove(connection: Connection) -> None:
    services().directory.remove(connection.name)
    _choose("openai")


def _test(connection: Connection, *, is_asked: bool) -> None:
    app = services()
    if is_asked:
        wire = next(wire for wire in WIRES.values() if connection.vendor in (None, wire.vendor))
        try:
            with st.spinner("Asking for the models…"):
                models = list_models(app.client, app.directory.endpoint(connection, wire))
            app.directory.listed_models[connection.name] = models
        except PlaygroundError as error:
            app.directory.listed_models.pop(connection.name, None)
            markup.callout("error", str(error))
    if connection.name in app.directory.listed_models:
        models = app.directory.listed_models[connection.name]
        markup.callout("good", f"The server lists {markup.count(len(models), 'model')}. Panes that use it offer them.")
        markup.show(markup.tag("div", "chips", *map(markup.chip, models)))
