"""Connections: their addresses, their keys, and testing them."""

from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from playground.connections import urls
from playground.connections.connection import SIMULATOR, Connection, Credentials, read_headers
from playground.connections.registry import ConnectionRegistry
from playground.dialects.registry import DIALECTS
from playground.model.errors import InputError, PlaygroundError
from playground.providers.provider import Provider
from playground.providers.registry import PRESETS, PROVIDERS, sdk_variables
from playground.render import numbers
from playground.render.html import chip, chips, sentence, tag
from playground.runs.background_loop import BackgroundLoop
from playground.runs.queries import list_models
from playground.store.keys import Keyring
from playground.ui.widgets import actions, binding, choices, dialogs, markup

_FIRST = next(iter(PROVIDERS))
_OTHER = "Other"
_REMOVE = "Remove this connection"
_TEST: dict[str, Any] = {"type": "primary", "icon": ":material/network_check:", "help": "List the server's models"}


def _choose(name: str) -> None:
    """Open a connection. An empty name opens the form for a new one."""
    st.session_state["chosen connection"] = name


def pick(registry: ConnectionRegistry) -> Connection | None:
    """Draw the list of connections and return the chosen one. None stands for a new connection."""
    connections = registry.active
    name = st.session_state.get("chosen connection", _FIRST)
    st.markdown("**Connections**")
    choices.menu_list({name: connection.title for name, connection in connections.items()}, name, _choose)
    st.button("Add a compatible server", icon=":material/add:", on_click=_choose, args=("",), width="stretch")
    _removed(registry)
    return connections.get(name)


def _removed(registry: ConnectionRegistry) -> None:
    if registry.removed:
        st.markdown("**Removed**")
    for connection in registry.removed:
        name = connection.name
        with st.container(horizontal=True, vertical_alignment="center", gap="xxsmall", wrap=False):
            markup.show(connection.title)
            st.button("Restore", f"restore-{name}", size="small", on_click=actions.queued(_restore, registry, name))
            with st.popover("Delete", type="tertiary", key=f"purge-{name}"):
                purge = actions.queued(registry.purge, name)
                st.button("Delete it and its key for good", f"confirm-purge-{name}", type="primary", on_click=purge)


def _restore(registry: ConnectionRegistry, name: str) -> None:
    registry.restore(name)
    _choose(name)


def add(registry: ConnectionRegistry) -> None:
    st.subheader("Add a compatible server", anchor=False)
    markup.note("Any server that speaks one of the three APIs. Add its key in the next step, if it needs one.")
    preset = st.pills("Preset", [*PRESETS, _OTHER], default=next(iter(PRESETS)), required=True) or _OTHER
    st.text_input("Name", "" if preset == _OTHER else preset, key=f"new-name-{preset}")
    url_key = f"new-url-{preset}"
    st.session_state.setdefault(url_key, PRESETS.get(preset, ""))
    st.text_input("Base URL", key=url_key, placeholder="With or without /v1")
    st.button("Add", type="primary", on_click=actions.queued(_add, registry, preset))
    if refusal := st.session_state.pop("refused connection", None):
        markup.callout("error", refusal)


def _add(registry: ConnectionRegistry, preset: str) -> None:
    name = st.session_state[f"new-name-{preset}"]
    url = st.session_state[f"new-url-{preset}"]
    try:
        _choose(registry.add(name, url).name)
    except InputError as error:
        st.session_state["refused connection"] = str(error)
        st.session_state[f"new-url-{preset}"] = urls.without_secrets(url)


def edit(registry: ConnectionRegistry, keyring: Keyring, background: BackgroundLoop, connection: Connection) -> None:
    markup.heading(connection.title)
    try:
        if connection.name == SIMULATOR:
            _simulator(registry, connection)
            st.button("Test", on_click=actions.queued(_test, connection.name), **_TEST)
        else:
            _address(registry, connection)
            _credentials(registry, keyring, connection)
    except InputError as error:
        markup.callout("error", str(error))
    _test_result(registry, background, connection.name)
    if connection.vendor is None and connection.name != SIMULATOR:
        st.button("Remove", icon=":material/delete:", on_click=dialogs.opener(_REMOVE))
        dialogs.draw(_REMOVE, partial(_remove, registry, connection))


def _simulator(registry: ConnectionRegistry, connection: Connection) -> None:
    markup.note(
        "It answers any request with a reply that follows from the request alone and is labelled as simulated. "
        "A pane uses it until there is a key for its vendor. Your own programs can use it too, with any key:"
    )
    st.code("\n".join(sdk_variables(registry.base_url(connection))), language=None)


def _address(registry: ConnectionRegistry, connection: Connection) -> None:
    def write(field: str, value: str) -> None:
        registry.update(connection.name, **{field: value})

    def text(label: str, field: str, placeholder: str) -> None:
        name = f"{field}-{connection.name}"
        value = getattr(connection, field)
        options: dict[str, Any] = {
            "placeholder": placeholder,
            "keeps_refused": field == "base_url",
            "scrub": urls.without_secrets,
        }
        binding.bound(st.text_input, label, name, value, partial(write, field), **options)

    vendor = PROVIDERS.get(connection.vendor or "")
    text("Base URL", "base_url", f"{vendor.url_variable}, or else {vendor.base_url}" if vendor else "")
    with st.container(horizontal=True):
        if vendor:
            for option in vendor.options:
                text(option.label, option.field, option.hint)
        for provider in [vendor] if vendor else PROVIDERS.values():
            if provider.versions:
                _version(connection, provider, partial(write, "api_version"))
            if provider.beta_header:
                text("Beta headers", "betas", "Optional: names, separated by commas")


def _version(connection: Connection, provider: Provider, write: Callable[[str], None]) -> None:
    is_compatible = connection.vendor is None
    binding.select(
        f"API version, for {provider.dialects[0].title}" if is_compatible else "API version",
        f"version-{connection.name}",
        list(provider.versions),
        connection.api_version or provider.default_version(is_compatible=is_compatible),
        write,
        accept_new_options=True,
    )


def _credentials(registry: ConnectionRegistry, keyring: Keyring, connection: Connection) -> None:
    with st.container(border=True):
        _key_status(registry, keyring, connection)
        if trouble := keyring.trouble:
            markup.callout("warning", f"{trouble} A key that you save here lasts only until the app stops.")
        if keyring.has_unreadable:
            st.button("Try the keyring again", on_click=keyring.try_again, size="small")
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
                save = partial(_save, registry, keyring, connection, form)
                st.form_submit_button("Save", on_click=actions.queued(save))
                st.form_submit_button("Test", on_click=actions.queued(save, then_test=True), **_TEST)
                forget = actions.queued(registry.forget_credentials, connection.name)
                st.form_submit_button("Forget", type="tertiary", on_click=forget, disabled=not connection.secret_origin)


def _key_status(registry: ConnectionRegistry, keyring: Keyring, connection: Connection) -> None:
    """Say whether the connection has a key, where that is kept, and where it is sent."""
    saved = registry.saved_credentials(connection)
    origin = urls.origin(registry.base_url(connection))
    if saved.key:
        place = "in the OS keyring" if keyring.is_saved(connection.name, origin) else "until the app stops"
        state = chip("Key saved", "good")
        text = f"It is kept {place}, and sent only to `{origin}`."
    elif variable := registry.key_variable(connection):
        state = chip("Key found", "good")
        text = f"It comes from `{variable}`, and is sent only to `{origin}`."
    elif registry.has_lost_key(connection):
        cause = "cannot be read from the keyring" if keyring.has_unreadable else "lasted only until the app stopped"
        state = chip("Key missing", "warning")
        text = f"The key that was saved {cause}. Save it again, or press Forget to use none."
    else:
        state = chip("No key")
        text = _without_key(connection, origin)
    if saved.headers:
        names = ", ".join(f"`{name}`" for name, _ in saved.headers)
        text += f" Extra headers: {names}."
    markup.show(tag("div", "", state, " ", sentence(text)))


def _without_key(connection: Connection, origin: str) -> str:
    """Explain what it means that a connection has no key for its origin."""
    if connection.secret_origin not in ("", origin):
        return f"The saved key is for `{connection.secret_origin}`, so it is not sent to `{origin}`."
    if connection.vendor:
        variable = PROVIDERS[connection.vendor].key_variables[0]
        return f"Panes use the simulator until you save one here or set `{variable}`."
    return "Local servers often need none. Choose this connection in a pane's menu."


def _save(
    registry: ConnectionRegistry, keyring: Keyring, connection: Connection, form: str, *, then_test: bool = False
) -> None:
    key = st.session_state[f"key-{form}"].strip()
    headers = read_headers(st.session_state[f"headers-{form}"])
    given = Credentials(key, headers)
    keyring.try_again()
    if given:
        registry.save_credentials(connection.name, given, binding.seen(f"base_url-{connection.name}"))
        st.session_state["saves"] = st.session_state.get("saves", 0) + 1
    elif not then_test:
        raise InputError("Paste a key first.")
    if then_test:
        _test(connection.name)


def _remove(registry: ConnectionRegistry, connection: Connection) -> None:
    def remove() -> None:
        registry.remove(connection.name)
        _choose(_FIRST)

    markup.note(
        f"Panes and Capture will no longer reach `{connection.title}`. "
        "It stays under Removed, with its key, until you restore it or delete it for good."
    )
    if st.button("Remove it", type="primary"):
        dialogs.finish(remove)


def _test(name: str) -> None:
    st.session_state["testing"] = name


def _test_result(registry: ConnectionRegistry, background: BackgroundLoop, name: str) -> None:
    """Run the test if it was asked for, and draw the models that the server is known to have."""
    connection = registry.get(name)
    if st.session_state.pop("testing", None) == name:
        dialect = next(filter(connection.speaks, DIALECTS.values()))
        try:
            with st.spinner("Asking for the models…"):
                models = list_models(background, registry.endpoint(connection, dialect))
        except PlaygroundError as error:
            markup.callout("error", str(error))
            return
        registry.note_models(name, models)
        markup.callout("good", f"The server lists {numbers.count(len(models), 'model')}. Panes that use it offer them.")
    markup.show(chips(*map(chip, registry.get(name).models)))
