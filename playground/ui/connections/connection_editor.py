"""Connections: their addresses, their keys, and testing them."""

from functools import partial
from typing import Any

import streamlit as st

from playground.catalog import ANTHROPIC_VERSIONS
from playground.connections import urls
from playground.connections.connection import SIMULATOR, Connection, Credentials, read_headers
from playground.dialects.registry import DIALECTS
from playground.model.errors import InputError, PlaygroundError
from playground.providers.registry import PRESETS, PROVIDERS
from playground.runs.queries import list_models
from playground.server.services import services
from playground.ui.widgets import actions, binding, choices, dialogs, markup

_OTHER = "Other"
_REMOVE = "Remove this connection"
_TEST: dict[str, Any] = {"type": "primary", "icon": ":material/network_check:", "help": "List the server's models"}


def _choose(name: str) -> None:
    """An empty name opens the form for a new connection."""
    st.session_state["chosen connection"] = name


def pick() -> Connection | None:
    connections = services().registry.active
    name = st.session_state.get("chosen connection", "openai")
    st.markdown("**Connections**")
    choices.menu_list({name: connection.title for name, connection in connections.items()}, name, _choose)
    st.button("Add a compatible server", icon=":material/add:", on_click=_choose, args=("",), width="stretch")
    _removed()
    return connections.get(name)


def _removed() -> None:
    registry = services().registry
    if registry.removed:
        st.markdown("**Removed**")
    for connection in registry.removed:
        name = connection.name
        with st.container(horizontal=True, vertical_alignment="center", gap="xxsmall", wrap=False):
            markup.show(markup.escape(connection.title))
            st.button("Restore", f"restore-{name}", size="small", on_click=actions.queued(_restore, name))
            with st.popover("Delete", type="tertiary", key=f"purge-{name}"):
                purge = actions.queued(registry.purge, name)
                st.button("Delete it and its key for good", f"confirm-purge-{name}", type="primary", on_click=purge)


def _restore(name: str) -> None:
    services().registry.restore(name)
    _choose(name)


def add() -> None:
    st.subheader("Add a compatible server", anchor=False)
    markup.note("Any server that speaks one of the three APIs. Add its key in the next step, if it needs one.")
    preset = st.pills("Preset", [*PRESETS, _OTHER], default=next(iter(PRESETS)), required=True) or _OTHER
    st.text_input("Name", "" if preset == _OTHER else preset, key=f"new-name-{preset}")
    st.session_state.setdefault(field := f"new-url-{preset}", PRESETS.get(preset, ""))
    st.text_input("Base URL", key=field, placeholder="With or without /v1")
    st.button("Add", type="primary", on_click=actions.queued(_add, preset))
    if refusal := st.session_state.pop("refused connection", None):
        markup.callout("error", refusal)


def _add(preset: str) -> None:
    name, url = (st.session_state[f"new-{field}-{preset}"] for field in ("name", "url"))
    try:
        _choose(services().registry.add(name, url).name)
    except InputError as error:
        st.session_state["refused connection"] = str(error)
        st.session_state[f"new-url-{preset}"] = urls.without_secrets(url)


def edit(connection: Connection) -> None:
    markup.show(markup.tag("h3", "", markup.escape(connection.title)))
    try:
        if connection.name == SIMULATOR:
            _simulator(connection)
            st.button("Test", on_click=actions.queued(_test, connection.name), **_TEST)
        else:
            _address(connection)
            _credentials(connection)
    except InputError as error:
        markup.callout("error", str(error))
    _test_result(connection.name)
    if connection.vendor is None and connection.name != SIMULATOR:
        st.button("Remove", icon=":material/delete:", on_click=dialogs.opener(_REMOVE))
        dialogs.draw(_REMOVE, partial(_remove, connection))


def _simulator(connection: Connection) -> None:
    markup.note(
        "It answers any request with a reply that follows from the request alone and is labelled as simulated. "
        "A pane uses it until there is a key for its vendor. Your own programs can use it too, with any key:"
    )
    base_url = services().registry.base_url(connection)
    st.code(f"OPENAI_BASE_URL={base_url}\nANTHROPIC_BASE_URL={base_url.removesuffix('/v1')}", language=None)


def _address(connection: Connection) -> None:
    registry = services().registry

    def write(field: str, value: str) -> None:
        registry.update(connection.name, **{field: value})

    def text(label: str, field: str, placeholder: str) -> None:
        name, value = f"{field}-{connection.name}", getattr(connection, field)
        options: dict[str, Any] = {
            "placeholder": placeholder,
            "keeps_refused": field == "base_url",
            "scrub": urls.without_secrets,
        }
        binding.bound(st.text_input, label, name, value, partial(write, field), **options)

    setup = connection.vendor and PROVIDERS[connection.vendor]
    text("Base URL", "base_url", f"{setup.url_variable}, or else {setup.base_url}" if setup else "")
    with st.container(horizontal=True):
        if connection.vendor == "openai":
            text("Organization", "organization", "Optional: org-…")
            text("Project", "project", "Optional: proj_…")
        else:
            default = ANTHROPIC_VERSIONS[0 if connection.vendor else -1]
            label = "API version" if connection.vendor else "API version, for Messages"
            version, write_version = connection.api_version or default, partial(write, "api_version")
            binding.select(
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
        if app.keyring.has_unreadable:
            st.button("Try the keyring again", on_click=app.keyring.try_again, size="small")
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
                st.form_submit_button("Test", on_click=actions.queued(_save, connection, form, then_test=True), **_TEST)
                forget = actions.queued(app.registry.forget_credentials, connection.name)
                st.form_submit_button("Forget", type="tertiary", on_click=forget, disabled=not connection.secret_origin)


def _key_status(connection: Connection) -> tuple[str, str]:
    app = services()
    saved, origin = app.registry.saved_credentials(connection), urls.origin(app.registry.base_url(connection))
    names = ", ".join(f"`{name}`" for name, _ in saved.headers)
    headers = f" Extra headers: {names}." if names else ""
    if saved.key:
        place = "in the OS keyring" if app.keyring.is_saved(connection.name, origin) else "until the app stops"
        state, text = "Key saved", f"It is kept {place}, and sent only to `{origin}`."
    elif variable := app.registry.key_variable(connection):
        state, text = "Key found", f"It comes from `{variable}`, and is sent only to `{origin}`."
    elif app.registry.has_lost_key(connection):
        cause = "cannot be read from the keyring" if app.keyring.has_unreadable else "lasted only until the app stopped"
        state, text = "Key missing", f"The key that was saved {cause}. Save it again, or press Forget to use none."
    elif connection.secret_origin not in ("", origin):
        state, text = "No key", f"The saved key is for `{connection.secret_origin}`, so it is not sent to `{origin}`."
    elif connection.vendor:
        variable = PROVIDERS[connection.vendor].key_variables[0]
        state, text = "No key", f"Panes use the simulator until you save one here or set `{variable}`."
    else:
        state, text = "No key", "Local servers often need none. Choose this connection in a pane's menu."
    tones: dict[str, markup.Tone] = {"No key": "plain", "Key missing": "warning"}
    return markup.chip(state, tones.get(state, "good")) + " ", markup.sentence(text + headers)


def _save(connection: Connection, form: str, *, then_test: bool = False) -> None:
    app = services()
    given = Credentials(st.session_state[f"key-{form}"].strip(), read_headers(st.session_state[f"headers-{form}"]))
    app.keyring.try_again()
    if given:
        app.registry.save_credentials(connection.name, given, binding.seen(f"base_url-{connection.name}"))
        st.session_state["saves"] = st.session_state.get("saves", 0) + 1
    elif not then_test:
        raise InputError("Paste a key first.")
    if then_test:
        _test(connection.name)


def _remove(connection: Connection) -> None:
    def remove() -> None:
        services().registry.remove(connection.name)
        _choose("openai")

    markup.note(
        f"Panes and Capture will no longer reach `{connection.title}`. "
        "It stays under Removed, with its key, until you restore it or delete it for good."
    )
    if st.button("Remove it", type="primary"):
        dialogs.finish(remove)


def _test(name: str) -> None:
    st.session_state["testing"] = name


def _test_result(name: str) -> None:
    app = services()
    connection = app.registry.get(name)
    if st.session_state.pop("testing", None) == name:
        dialect = next(dialect for dialect in DIALECTS.values() if connection.vendor in (None, dialect.vendor))
        try:
            with st.spinner("Asking for the models…"):
                models = list_models(app.background, app.registry.endpoint(connection, dialect))
        except PlaygroundError as error:
            markup.callout("error", str(error))
            return
        app.registry.note_models(name, models)
        markup.callout("good", f"The server lists {markup.count(len(models), 'model')}. Panes that use it offer them.")
    markup.show(markup.tag("div", "chips", *map(markup.chip, app.registry.get(name).models)))
