"""The body on the Debug page: its findings and their fixes."""

from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from playground.connections.vault import Vault
from playground.debug.diagnosis import PROVIDER_ERROR, DebugInput, Diagnosis
from playground.debug.state import DebugState, View
from playground.dialects.api import convert
from playground.dialects.registry import DIALECTS
from playground.model.errors import InputError
from playground.model.findings import Finding, Fix
from playground.model.jsontext import Json, encode
from playground.providers.registry import vendor_of
from playground.render import numbers
from playground.render.diff import json_diff
from playground.render.findings import finding_explanation, fix_title
from playground.render.html import details, sentence, tag
from playground.render.json import folded_json, json_excerpt
from playground.rules.fixing import apply
from playground.rules.repro.build import repro
from playground.rules.rule import RULES
from playground.ui import navigation
from playground.ui.debug import seen, sending
from playground.ui.debug.page import DebugPage
from playground.ui.widgets import (
    actions,
    binding,
    changes_view,
    choices,
    findings_view,
    html_view,
    json_view,
    live_updates,
    markup,
    section,
    text_editor,
)
from playground.workspaces.manager import WorkspaceManager

_MAX_EDITED_LENGTH = 2_000_000
_MAX_BANNERS = 3
_SERVERS = {False: "The vendor's rules", True: "A compatible server"}
_EXAMPLE = "orphan-tool-result"


def draw(page: DebugPage, view: View) -> None:
    debug = page.debug
    diagnosis = view.diagnosis
    with st.container(key="remarks", gap=None):
        _troubles(navigation.paste_troubles(debug))
    if not diagnosis.input.text and not debug.steps.can_undo:
        _welcome(debug)
        return
    _toolbar(debug, page.workspaces, diagnosis)
    live = live_updates.live_runs(lambda: set(filter(page.runner.is_live, debug.exchanges.sent)))
    with st.container(key="panes", horizontal=True, wrap=False, gap="xsmall"):
        with st.container(key="pane-findings", border=True, gap=None):
            pointer = _findings(debug, diagnosis)
        with st.container(key="pane-body", border=True, gap=None):
            tab = _body(debug, page.vault, diagnosis, pointer)
            label = "Send the original to" if tab == "Converted" else "Send these bytes to"
            sending.draw(page, live, label, view.connection)


def _troubles(troubles: list[str]) -> None:
    for trouble in troubles[:_MAX_BANNERS]:
        markup.callout("error", trouble)
    if rest := troubles[_MAX_BANNERS:]:
        lines = (tag("div", "", sentence(trouble)) for trouble in rest)
        markup.show(details("note", f"{len(rest):,} more", *lines))


def _welcome(debug: DebugState) -> None:
    _, body = RULES[_EXAMPLE].example()
    hint = "Paste it on the left, or capture it from your program. Finding and fixing its faults needs no key."
    markup.welcome("Why does this request get a 400?", hint)
    with st.container(horizontal_alignment="center"):
        st.button("Try an example", on_click=actions.queued(debug.read, encode(body, indent=2).decode()))


def _toolbar(debug: DebugState, manager: WorkspaceManager, diagnosis: Diagnosis) -> None:
    debug_input = debug.input
    change = seen.guarded(debug, debug.change)
    hidden: dict[str, Any] = {"label_visibility": "collapsed"}

    def choice(label: str, field: str, titles: dict[Any, str], width: int) -> None:
        def write(value: Any) -> None:
            change(**{field: None if value == "" else value})

        value = getattr(debug_input, field)
        binding.select(
            label,
            f"debug-{field}",
            list(titles),
            "" if value is None else value,
            write,
            format_func=lambda option: titles.get(option, option),
            width=width,
            **hidden,
        )

    with st.container(key="toolbar", horizontal=True, vertical_alignment="center", gap="xxsmall"):
        choice("API", "dialect", {definition.name: definition.title for definition in DIALECTS.values()}, 165)
        choice("Server", "compatible", _SERVERS, 175)
        if known_versions := vendor_of(debug_input.dialect).versions:
            versions = {"": _unset_version(debug_input, diagnosis.input)}
            versions |= {version: version for version in known_versions}
            choice("API version", "api_version", versions, 205)
            binding.bound(
                st.text_input,
                "Beta headers",
                "debug-betas",
                ", ".join(debug_input.betas or ()),
                lambda typed: change(betas=typed.replace(",", " ").split()),
                placeholder=f"Betas: {_sent_betas(diagnosis.input)}",
                width=135,
                **hidden,
            )
        st.space("stretch")
        actions.undo_buttons(debug.steps, lambda step: actions.queued(seen.guarded(debug, step)))
        opened = actions.queued(navigation.body_in_playground, manager, diagnosis.body, debug_input.dialect)
        st.button("Open in Playground", on_click=opened, disabled=diagnosis.body is None)


def _unset_version(debug_input: DebugInput, as_sent: DebugInput) -> str:
    """Return the title of the choice that leaves the version to the connection."""
    if debug_input.api_version is None and as_sent.api_version:
        return f"Connection's: {as_sent.api_version}"
    return "The connection's"


def _sent_betas(as_sent: DebugInput) -> str:
    if as_sent.betas is None:
        return "unknown"
    return ", ".join(as_sent.betas) or "none"


def _findings(debug: DebugState, diagnosis: Diagnosis) -> str | None:
    """Draw the findings, and return the pointer of the one that is open."""
    findings = diagnosis.findings
    body = diagnosis.body
    safe_fixes = [finding.fix for finding in findings if finding.fix and finding.fix.safe]
    with section.tabbed("findings", ["Findings"], {"Findings": len(findings)}) as bar:
        if safe_fixes:
            label = "Apply the safe fix" if len(safe_fixes) == 1 else f"Apply {len(safe_fixes):,} safe fixes"
            fix_all = actions.queued(seen.guarded(debug, debug.apply), diagnosis, None)
            bar.add_button(label, fix_all, name=seen.button_key("fix-all"))
    finding = findings_view.choose(findings, f"findings-{diagnosis.key}", diagnosis.is_named)
    with section.box("remedies"):
        if diagnosis.input.paste_fault:
            markup.callout("error", f"In the paste, but not in the body shown here: {diagnosis.input.paste_fault}")
        if body is None:
            _unreadable(debug, diagnosis)
            return None
        if findings and diagnosis.is_accepted:
            markup.callout("good", "The provider accepted this request, so these are only warnings.")
        if not findings and not diagnosis.input.paste_fault:
            markup.callout("good", "Lint finds nothing in this request that a provider would refuse.")
        if diagnosis.input.error and not diagnosis.named:
            if diagnosis.input.is_edited:
                markup.note("The provider's error is about the body before your changes.")
            else:
                markup.callout(
                    "warning", f"The provider's error names no place in this body: {diagnosis.input.error[:400]}"
                )
        if finding is None:
            return None
        markup.show(finding_explanation(finding, body))
        _remedies(debug, diagnosis, body, finding)
    return finding.pointer


def _unreadable(debug: DebugState, diagnosis: Diagnosis) -> None:
    """Say why the text is no request body, with a button that repairs it if it can be."""
    if diagnosis.input.text:
        markup.callout("error", f"{diagnosis.trouble} It can still be sent as it is.")
    else:
        markup.callout("error", "There is no body.")
    if diagnosis.repaired:
        rewrite = actions.queued(seen.guarded(debug, debug.change), text=diagnosis.repaired)
        st.button("Rewrite it as plain JSON", type="primary", on_click=rewrite)


def _remedies(debug: DebugState, diagnosis: Diagnosis, body: Json, finding: Finding) -> None:
    """Draw a finding's fix, or on request a repro of it."""
    key = f"repro-{diagnosis.key}-{finding.rule}-{finding.pointer}"
    row = st.container(horizontal=True, vertical_alignment="center", horizontal_alignment="distribute")
    has_repro = finding.rule in RULES or finding.rule == PROVIDER_ERROR
    if has_repro and row.toggle("A small repro for a bug report", key=key):
        _repro(diagnosis, body, finding, row)
    elif finding.fix:
        _fix(debug, diagnosis, body, finding.fix)


def _repro(diagnosis: Diagnosis, body: Json, finding: Finding, button_row: DeltaGenerator) -> None:
    small = repro(body, finding, diagnosis.input.lint)
    if small is None:
        markup.callout("warning", "There is no repro: no stand-in was found that shows this finding without your data.")
        return
    with button_row:
        buttons = html_view.download_buttons(encode(small, indent=2), "repro", "repro.json")
        html_view.draw("repro", buttons, width="content")
    markup.note("Only the API's own words are kept. Your names, ids, keys, numbers, texts and media are replaced.")
    if finding.rule == PROVIDER_ERROR:
        markup.callout("warning", "Lint cannot check this one. Send the repro to see if the provider still refuses it.")
    markup.show(tag("div", "card", folded_json(small)))


def _fix(debug: DebugState, diagnosis: Diagnosis, body: Json, fix: Fix) -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        markup.show(fix_title(fix))
        apply_fix = actions.queued(seen.guarded(debug, debug.apply), diagnosis, fix)
        st.button("Apply", seen.button_key("fix"), type="primary", size="small", on_click=apply_fix)
    markup.show(tag("div", "card", json_diff(body, apply(body, [fix]))))


def _body(debug: DebugState, vault: Vault, diagnosis: Diagnosis, pointer: str | None) -> str:
    """Draw the body, and return the open tab."""
    debug_input = diagnosis.input
    body = diagnosis.body
    if body is None:
        section.open_tab("debug-body", "Edit")  # and it stays open once the text is JSON again
    data = debug_input.text.encode(errors="backslashreplace")
    dialect = debug_input.dialect
    tabs = ["Edit"] if body is None else ["Body", "Edit", "Converted"]
    with section.tabbed("debug-body", tabs) as bar, section.box(f"converted-debug-{bar.tab}"):
        if bar.tab == "Edit" or body is None:
            _editor(debug, vault, debug_input.text, pointer)
        elif bar.tab == "Converted":
            if converted := _converted(body, dialect):
                data, dialect = converted
        elif pointer and st.toggle("Only the finding's place", value=True):
            html_view.draw("debug-excerpt", json_excerpt(body, pointer), revealed="mark")
        else:
            json_view.show(body, f"debug-{debug.request_key}", [pointer] if pointer else ())
        bar.add_downloads(data, "debug", f"{dialect}-request.json")
    return bar.tab


def _editor(debug: DebugState, vault: Vault, text: str, pointer: str | None) -> None:
    if len(text) > _MAX_EDITED_LENGTH:
        markup.empty(
            f"A body over {numbers.size(_MAX_EDITED_LENGTH)} cannot be edited here. Open it in the Playground."
        )
        return

    def write(typed: str) -> None:
        change = seen.guarded(debug, debug.change)
        change(text=typed, typed_in=debug.request_key)

    look = text_editor.Look("json", "fills", shows_label=False, marked=pointer)
    text_editor.draw("Raw body", f"raw-{debug.request_key}", text, write, look, scrub=vault.hide_in)


def _converted(body: Json, dialect: str) -> tuple[bytes, str] | None:
    """Draw the body in another dialect. Return its bytes and that dialect, or None if it cannot be converted."""
    titles = {definition.title: definition.name for definition in DIALECTS.values() if definition.name != dialect}
    target = titles[choices.pills(f"debug-target-{dialect}", list(titles))]
    try:
        conversion = convert(body, target, source=dialect)
    except InputError as error:
        markup.callout("error", f"{error} Fix that first.")
        return None
    for problem in conversion.problems[:2]:
        markup.callout("warning", problem)
    changes_view.show(conversion.changes, "debug", conversion.body, body)
    json_view.show(conversion.body, "debug-converted")
    return encode(conversion.body, indent=2), target
