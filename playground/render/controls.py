"""Buttons, tabs and rows. A click on one with an `action` is reported to the page by that name."""

from collections.abc import Mapping, Sequence

from markupsafe import Markup

from playground.render.html import chip, join, tag


def icon(name: str) -> Markup:
    """Render one of the Material Symbols."""
    return tag("i", "icon", name, aria_hidden="true")


def button(label: str, action: str, symbol: str = "", hint: str = "") -> Markup:
    return tag("button", "control outlined", icon(symbol) if symbol else "", label, data_action=action, title=hint)


def link_button(label: str, action: str) -> Markup:
    return tag("button", "control link", label, data_action=action)


def icon_button(label: str, action: str, symbol: str) -> Markup:
    return tag("button", "control", icon(symbol), data_action=action, aria_label=label, title=label)


def buttons(*content: str) -> Markup:
    return tag("div", "buttons", *content)


def copy_and_download(url: str, file_name: str) -> Markup:
    """Render the buttons that copy and save the bytes at a URL."""
    hint = "Copy the exact bytes"
    copy = tag("button", "control", icon("content_copy"), data_copy=url, aria_label="Copy", title=hint)
    save = tag("a", "control", icon("download"), href=url, download=file_name, aria_label="Download", title="Download")
    return join(copy, save)


def download_button(label: str, url: str, file_name: str) -> Markup:
    return tag("a", "control outlined", icon("download"), label, href=url, download=file_name)


def tab_bar(tabs: Sequence[str], chosen: str, counts: Mapping[str, int], *tools: str) -> Markup:
    """Render tabs, with `tools` at the far end. A tab's action is its title."""
    rendered = [_tab(title, counts.get(title, 0), is_chosen=title == chosen) for title in tabs]
    return tag("div", "bar", tag("div", None, *rendered, role="tablist"), tag("div", "tools", *tools))


def row(action: str, *content: str, is_open: bool) -> Markup:
    """Render an entry of a list, all of which can be clicked."""
    classes = "row open" if is_open else "row"
    return tag("div", classes, *content, role="button", tabindex="0", aria_pressed=_flag(is_open), data_action=action)


def switch(label: str, key: str, *, is_on: bool) -> Markup:
    """Render a switch for a part of the request. Its action is that part's key."""
    box = icon("check_box" if is_on else "check_box_outline_blank")
    return tag(
        "button", "switch", box, label, role="switch", aria_checked=_flag(is_on), data_action=key, data_subject=key
    )


def _tab(title: str, count: int, *, is_chosen: bool) -> Markup:
    badge = join(" ", chip(f"{count:,}", "warning")) if count else ""
    state = {"aria_selected": _flag(is_chosen), "tabindex": "0" if is_chosen else "-1"}
    return tag("button", None, title, badge, role="tab", data_action=title, **state)


def _flag(value: bool) -> str:
    return "true" if value else "false"
