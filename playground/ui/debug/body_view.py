"""The body on the Debug page: its findings and their fixes."""

from typing import Any

import streamlit as st

from playground.catalog import ANTHROPIC_VERSIONS
from playground.debug.diagnosis import PROVIDER_ERROR, DebugInput, Diagnosis
from playground.dialects.api import convert
from playground.dialects.registry import DIALECTS
from playground.model.errors import InputError
from playground.model.findings import Finding, Fix
from playground.model.jsontext import Json, encode
from playground.rules.fixing import apply
from playground.rules.repro.build import repro
from playground.rules.rule import RULES
from playground.server.services import services
from playground.ui import navigation
from playground.ui.debug import seen, sending
from playground.ui.widgets import (
    actions,
    binding,
    changes_view,
    choices,
    diff_view,
    findings_view,
    json_view,
    live_updates,
    markup,
    section,
)

_MAX_EDITED_LENGTH = 2_000_000
_MAX_BANNERS = 3
_SERVERS = {False: "The vendor's rules", True: "A compatible server"}
_EXAMPLE = "orphan-tool-result"


def draw() -> None:
    app = services()
    debug = app.debug
    view = seen.take_view()
    diagnosis = view.diagnosis
    _troubles(st.session_state.get("troubles", []))
    if not diagnosis.input.text and not debug.steps.can_undo:
        _welcome()
        return
    _toolbar(diagnosis)
    live = live_updates.live_runs(lambda: set(filter(app.runner.is_live, debug.exchanges.sent)))
    with st.container(key="panes", horizontal=True, wrap=False, gap="xsmall"):
        with st.container(key="pane-findings", border=True, gap=None):
            pointer = _findings(diagnosis)
        with st.container(key="pane-body", border=True, gap=None):
            tab = _body(diagnosis, pointer)
            label = "Send the original to" if tab == "Converted" else "Send these bytes to"
            sending.draw(live, label, view.connection)


def _troubles(troubles: list[str]) -> None:
    for trouble in troubles[:_MAX_BANNERS]:
        markup.callout("error", trouble)
    if rest := troubles[_MAX_BANNERS:]:
        lines = (markup.tag("div", "", markup.sentence(trouble)) for trouble in rest)
        markup.show(markup.tag("details", "note", f"<summary>{len(rest):,} more</summary>", *lines))


def _welcome() -> None:
    _, body = RULES[_EXAMPLE].example()
    hint = "Paste it on the left, or capture it from your program. Finding and fixing its faults needs no key."
    markup.welcome("Why does this request get a 400?", hint)
    with st.container(horizontal_alignment="center"):
        st.button("Try an example", on_click=actions.queued(services().debug.read, encode(body, indent=2).decode()))


def _toolbar(diagnosis: Diagnosis) -> None:
    debug = services().debug
    debug_input = debug.input
    change = seen.guarded(debug.change)
    hidden: dict[str, Any] = {"label_visibility": "collapsed"}

    def choice(label: str, field: str, titles: dict[Any, str], width: int) -> None:
        def write(value: Any) -> None:
            change(**{field: None if value == "" else value})

        value = "" if getattr(debug_input, field) is None else getattr(debug_input, field)
        binding.select(
            label,
            f"debug-{field}",
            list(titles),
            value,
            write,
            format_func=lambda v: titles.get(v, v),
            width=width,
            **hidden,
        )

    with st.container(key="toolbar", horizontal=True, vertical_alignment="center", gap="xxsmall"):
        choice("API", "dialect", {definition.name: definition.title for definition in DIALECTS.values()}, 165)
        choice("Server", "compatible", _SERVERS, 175)
        if DIALECTS[debug_input.dialect].vendor == "anthropic":
            versions = {"": _unset_version(debug_input, diagnosis.input)} | {
                version: version for version in ANTHROPIC_VERSIONS
            }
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
        actions.undo_buttons(debug.steps, lambda step: actions.queued(seen.guarded(step)))
        opened = actions.queued(navigation.body_in_playground, diagnosis.body, debug_input.dialect)
        st.button("Open in Playground", on_click=opened, disabled=diagnosis.body is None)


def _unset_version(debug_input: DebugInput, as_sent: DebugInput) -> str:
    """The title of the choice that leaves the version to the connection."""
    if debug_input.api_version is None and as_sent.api_version:
        return f"Connection's: {as_sent.api_version}"
    return "The connection's"


def _sent_betas(as_sent: DebugInput) -> str:
    if as_sent.betas is None:
        return "unknown"
    return ", ".join(as_sent.betas) or "none"


def _findings(diagnosis: Diagnosis) -> str | None:
    """Returns the pointer of the one that is open."""
    findings, body = diagnosis.findings, diagnosis.body
    _, bar = section.bar("findings", ["Findings"], {"Findings": len(findings)})
    if safe := sum(bool(finding.fix and finding.fix.safe) for finding in findings):
        label = "Apply the safe fix" if safe == 1 else f"Apply {safe:,} safe fixes"
        fix_all = actions.queued(seen.guarded(services().debug.apply), diagnosis, None)
        bar.button(label, seen.button_key("fix-all"), size="small", on_click=fix_all)
    with section.box("findings"):
        if diagnosis.input.paste_fault:
            markup.callout("error", f"In the paste, but not in the body shown here: {diagnosis.input.paste_fault}")
        if body is None:
            markup.callout(
                "error",
                f"{diagnosis.trouble} It can still be sent as it is." if diagnosis.input.text else "There is no body.",
            )
            if diagnosis.repaired:
                st.button(
                    "Rewrite it as plain JSON",
                    type="primary",
                    on_click=actions.queued(seen.guarded(services().debug.change), text=diagnosis.repaired),
                )
            return None
        if not findings and not diagnosis.input.paste_fault:
            markup.callout("good", "Lint finds nothing that a provider would refuse.")
        if diagnosis.input.error and not diagnosis.named:
            about = (
                "is about the body before your changes" if diagnosis.input.is_edited else "names no place in this body"
            )
            markup.note(f"The provider's error {about}.")
        finding = findings_view.choose(findings, f"findings-{diagnosis.key}", diagnosis.is_named)
    if finding is None:
        return None
    with section.box("remedies"):
        findings_view.explain(finding, body)
        _remedies(diagnosis, body, finding)
    return finding.pointer


def _remedies(diagnosis: Diagnosis, body: Json, finding: Finding) -> None:
    key = f"repro-{diagnosis.key}-{finding.rule}-{finding.pointer}"
    row = st.container(horizontal=True, vertical_alignment="center", horizontal_alignment="distribute")
    has_repro = finding.rule in RULES or finding.rule == PROVIDER_ERROR
    if not has_repro or not row.toggle("A small repro for a bug report", key=key):
        if finding.fix:
            _fix(diagnosis, body, finding.fix)
        return
    small = repro(body, finding, diagnosis.input.lint)
    if small is None:
        markup.callout("warning", "There is no repro: no stand-in was found that shows this finding without your data.")
        return
    with row:
        json_view.offer(encode(small, indent=2), "repro", "repro.json")
    markup.note("Only the API's own words are kept. Your names, ids, keys, numbers, texts and media are replaced.")
    if finding.rule == PROVIDER_ERROR:
        markup.callout("warning", "Lint cannot check this one. Send the repro to see if the provider still refuses it.")
    markup.show(markup.tag("div", "card", json_view.folded(small)))


def _fix(diagnosis: Diagnosis, body: Json, fix: Fix) -> None:
    kind = markup.chip("safe", "good") if fix.safe else markup.chip("unsafe", "warning", "It changes the content.")
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        markup.show(f"<b>Fix:</b> {markup.sentence(fix.title)} {kind}")
        applied = actions.queued(seen.guarded(services().debug.apply), diagnosis, fix)
        st.button("Apply", seen.button_key("fix"), type="primary", size="small", on_click=applied)
    markup.show(markup.tag("div", "card", diff_view.diff(body, apply(body, [fix]))))


def _body(diagnosis: Diagnosis, pointer: str | None) -> str:
    """Returns the open tab."""
    debug_input, body = diagnosis.input, diagnosis.body
    tab, bar = section.bar("debug-body", ["Body", "Edit", "Converted"])
    offered = debug_input.text.encode(errors="backslashreplace"), f"{debug_input.dialect}-request.json"
    with section.box(f"converted-debug-{tab}"):
        if tab == "Edit" or body is None:
            _editor(debug_input.text)
        elif tab == "Converted":
            offered = _converted(body, debug_input.dialect) or offered
        elif pointer and st.toggle("Only the finding's place", value=True):
            markup.show(json_view.excerpt(body, pointer))
        else:
            json_view.show(body, "debug", [pointer] if pointer else ())
    with bar:
        json_view.offer(offered[0], "debug", offered[1])
    return tab


def _editor(text: str) -> None:
    if len(text) > _MAX_EDITED_LENGTH:
        markup.empty(f"A body over {markup.size(_MAX_EDITED_LENGTH)} cannot be edited here. Open it in the Playground.")
        return

    def write(typed: str) -> None:
        seen.guarded(services().debug.change)(text=typed)

    binding.bound(st.text_area, "Raw body", "json-raw", text, write, label_visibility="collapsed")


def _converted(body: Json, dialect: str) -> tuple[bytes, str] | None:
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
    return encode(conversion.body, indent=2), f"{target}-request.json"
