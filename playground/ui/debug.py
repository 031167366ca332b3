"""The body on the Debug page: its findings and their fixes."""

from typing import Any

import streamlit as st

from playground.catalog import ANTHROPIC_VERSIONS
from playground.dialects.api import convert
from playground.dialects.registry import WIRES
from playground.model.errors import InputError
from playground.model.findings import Finding, Fix
from playground.model.jsontext import Json, encode
from playground.rules.fixing import apply
from playground.rules.repro import repro
from playground.rules.rule import RULES
from playground.runs.case import PROVIDER_ERROR, Case, Verdict
from playground.server.services import services
from playground.ui import (
    actions,
    binding,
    changes_view,
    choices,
    debug_sending,
    debug_shown,
    diff_view,
    feed,
    findings_view,
    json_view,
    markup,
    opening,
    section,
)

_LONGEST_EDITED = 2_000_000
_MOST_BANNERS = 3
_SERVERS = {False: "The vendor's rules", True: "A compatible server"}
_EXAMPLE = "orphan-tool-result"


def draw() -> None:
    app = services()
    bench = app.bench
    view = debug_shown.take_view()
    verdict = view.verdict
    _troubles(st.session_state.get("troubles", []))
    if not verdict.case.text and not bench.steps.can_undo:
        _welcome()
        return
    _toolbar(verdict)
    live = feed.live_runs(lambda: set(filter(app.runner.is_live, bench.exchanges.sent)))
    with st.container(key="panes", horizontal=True, wrap=False, gap="xsmall"):
        with st.container(key="pane-findings", border=True, gap=None):
            pointer = _findings(verdict)
        with st.container(key="pane-body", border=True, gap=None):
            tab = _body(verdict, pointer)
            label = "Send the original to" if tab == "Converted" else "Send these bytes to"
            debug_sending.draw(live, label, view.connection)


def _troubles(troubles: list[str]) -> None:
    for trouble in troubles[:_MOST_BANNERS]:
        markup.callout("error", trouble)
    if rest := troubles[_MOST_BANNERS:]:
        lines = (markup.tag("div", "", markup.sentence(trouble)) for trouble in rest)
        markup.show(markup.tag("details", "note", f"<summary>{len(rest):,} more</summary>", *lines))


def _welcome() -> None:
    _, body = RULES[_EXAMPLE].example()
    hint = "Paste it on the left, or capture it from your program. Finding and fixing its faults needs no key."
    markup.welcome("Why does this request get a 400?", hint)
    with st.container(horizontal_alignment="center"):
        st.button("Try an example", on_click=actions.queued(services().bench.read, encode(body, indent=2).decode()))


def _toolbar(verdict: Verdict) -> None:
    bench = services().bench
    case = bench.case
    change = debug_shown.guarded(bench.change)
    hidden: dict[str, Any] = {"label_visibility": "collapsed"}

    def choice(label: str, field: str, titles: dict[Any, str], width: int) -> None:
        def write(value: Any) -> None:
            change(**{field: None if value == "" else value})

        value = "" if getattr(case, field) is None else getattr(case, field)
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
        choice("API", "dialect", {wire.dialect: wire.title for wire in WIRES.values()}, 165)
        choice("Server", "compatible", _SERVERS, 175)
        if WIRES[case.dialect].vendor == "anthropic":
            versions = {"": _unset_version(case, verdict.case)} | {version: version for version in ANTHROPIC_VERSIONS}
            choice("API version", "api_version", versions, 205)
            binding.bound(
                st.text_input,
                "Beta headers",
                "debug-betas",
                ", ".join(case.betas or ()),
                lambda typed: change(betas=typed.replace(",", " ").split()),
                placeholder=f"Betas: {_sent_betas(verdict.case)}",
                width=135,
                **hidden,
            )
        st.space("stretch")
        actions.undo_buttons(bench.steps, lambda step: actions.queued(debug_shown.guarded(step)))
        opened = actions.queued(opening.body_in_playground, verdict.body, case.dialect)
        st.button("Open in Playground", on_click=opened, disabled=verdict.body is None)


def _unset_version(case: Case, as_sent: Case) -> str:
    """The title of the choice that leaves the version to the connection."""
    if case.api_version is None and as_sent.api_version:
        return f"Connection's: {as_sent.api_version}"
    return "The connection's"


def _sent_betas(as_sent: Case) -> str:
    if as_sent.betas is None:
        return "unknown"
    return ", ".join(as_sent.betas) or "none"


def _findings(verdict: Verdict) -> str | None:
    """Returns the pointer of the one that is open."""
    findings, body = verdict.findings, verdict.body
    _, bar = section.bar("findings", ["Findings"], {"Findings": len(findings)})
    if safe := sum(bool(finding.fix and finding.fix.safe) for finding in findings):
        label = "Apply the safe fix" if safe == 1 else f"Apply {safe:,} safe fixes"
        fix_all = actions.queued(debug_shown.guarded(services().bench.apply), verdict, None)
        bar.button(label, debug_shown.button_key("fix-all"), size="small", on_click=fix_all)
    with section.box("findings"):
        if verdict.case.paste_fault:
            markup.callout("error", f"In the paste, but not in the body shown here: {verdict.case.paste_fault}")
        if body is None:
            markup.callout(
                "error",
                f"{verdict.trouble} It can still be sent as it is." if verdict.case.text else "There is no body.",
            )
            if verdict.repaired:
                st.button(
                    "Rewrite it as plain JSON",
                    type="primary",
                    on_click=actions.queued(debug_shown.guarded(services().bench.change), text=verdict.repaired),
                )
            return None
        if not findings and not verdict.case.paste_fault:
            markup.callout("good", "Lint finds nothing that a provider would refuse.")
        if verdict.case.error and not verdict.named:
            about = "is about the body before your changes" if verdict.case.is_edited else "names no place in this body"
            markup.note(f"The provider's error {about}.")
        finding = findings_view.choose(findings, f"findings-{verdict.key}", verdict.is_named)
    if finding is None:
        return None
    with section.box("remedies"):
        findings_view.explain(finding, body)
        _remedies(verdict, body, finding)
    return finding.pointer


def _remedies(verdict: Verdict, body: Json, finding: Finding) -> None:
    key = f"repro-{verdict.key}-{finding.rule}-{finding.pointer}"
    row = st.container(horizontal=True, vertical_alignment="center", horizontal_alignment="distribute")
    has_repro = finding.rule in RULES or finding.rule == PROVIDER_ERROR
    if not has_repro or not row.toggle("A small repro for a bug report", key=key):
        if finding.fix:
            _fix(verdict, body, finding.fix)
        return
    small = repro(body, finding, verdict.case.lint)
    if small is None:
        markup.callout("warning", "There is no repro: no stand-in was found that shows this finding without your data.")
        return
    with row:
        json_view.offer(encode(small, indent=2), "repro", "repro.json")
    markup.note("Only the API's own words are kept. Your names, ids, keys, numbers, texts and media are replaced.")
    if finding.rule == PROVIDER_ERROR:
        markup.callout("warning", "Lint cannot check this one. Send the repro to see if the provider still refuses it.")
    markup.show(markup.tag("div", "card", json_view.folded(small)))


def _fix(verdict: Verdict, body: Json, fix: Fix) -> None:
    kind = markup.chip("safe", "good") if fix.safe else markup.chip("unsafe", "warning", "It changes the content.")
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        markup.show(f"<b>Fix:</b> {markup.sentence(fix.title)} {kind}")
        applied = actions.queued(debug_shown.guarded(services().bench.apply), verdict, fix)
        st.button("Apply", debug_shown.button_key("fix"), type="primary", size="small", on_click=applied)
    markup.show(markup.tag("div", "card", diff_view.diff(body, apply(body, [fix]))))


def _body(verdict: Verdict, pointer: str | None) -> str:
    """Returns the open tab."""
    case, body = verdict.case, verdict.body
    tab, bar = section.bar("debug-body", ["Body", "Edit", "Converted"])
    offered = case.text.encode(errors="backslashreplace"), f"{case.dialect}-request.json"
    with section.box(f"converted-debug-{tab}"):
        if tab == "Edit" or body is None:
            _editor(case.text)
        elif tab == "Converted":
            offered = _converted(body, case.dialect) or offered
        elif pointer and st.toggle("Only the finding's place", value=True):
            markup.show(json_view.excerpt(body, pointer))
        else:
            json_view.show(body, "debug", [pointer] if pointer else ())
    with bar:
        json_view.offer(offered[0], "debug", offered[1])
    return tab


def _editor(text: str) -> None:
    if len(text) > _LONGEST_EDITED:
        markup.empty(f"A body over {markup.size(_LONGEST_EDITED)} cannot be edited here. Open it in the Playground.")
        return

    def write(typed: str) -> None:
        debug_shown.guarded(services().bench.change)(text=typed)

    binding.bound(st.text_area, "Raw body", "json-raw", text, write, label_visibility="collapsed")


def _converted(body: Json, dialect: str) -> tuple[bytes, str] | None:
    titles = {wire.title: wire.dialect for wire in WIRES.values() if wire.dialect != dialect}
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
