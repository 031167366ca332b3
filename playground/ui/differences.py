"""The comparison of the APIs, and the migration checklist."""

import streamlit as st

from playground.dialects.registry import WIRES
from playground.guide import checklist, exhibits
from playground.guide.topics import TOPICS, Topic
from playground.model.changes import grouped
from playground.model.conversation import Dialect
from playground.model.workspace import Pane
from playground.runs.request import Draft
from playground.server.services import services
from playground.ui import actions, choices, json_view, markup, opening, prose, section, workspaces
from playground.ui.markup import escape, tag

CHECKLIST = "Migration checklist"


def pick() -> Topic | None:
    """None stands for the checklist."""
    titles = [*(topic.title for topic in TOPICS), CHECKLIST]
    chosen = st.session_state.get("topic", titles[0])
    choices.menu_list({title: title for title in titles}, chosen, _choose)
    return next((topic for topic in TOPICS if topic.title == chosen), None)


def _choose(title: str) -> None:
    st.session_state["topic"] = title


def _try(topic: Topic) -> None:
    workspaces.load(topic.example)
    opening.go_to("compare")


def show(topic: Topic) -> None:
    following = [*(other.title for other in TOPICS), CHECKLIST][TOPICS.index(topic) + 1]
    with st.container(key="toolbar", horizontal=True, vertical_alignment="center", gap="xsmall"):
        markup.show(tag("h3", "", escape(topic.title)))
        st.button(f"Next: {following}", type="tertiary", on_click=_choose, args=(following,))
        st.button("Try it", type="primary", icon=":material/play_arrow:", on_click=actions.queued(_try, topic))
    markup.show(tag("div", "lead", markup.sentence(topic.text)))
    if topic.outdated:
        belief, today = map(markup.sentence, topic.outdated)
        markup.show(tag("div", "callout warning", f"<b>Out of date:</b> <q>{belief}</q> {today}"))
    workspace = topic.example.workspace
    with st.container(key="panes", horizontal=True, wrap=False, gap="xsmall"):
        for pane in workspace.panes:
            sent = exhibits.to_vendor(workspace.conversation, pane, services().vault)
            with st.container(key=f"pane-{pane.key}", border=True, gap=None):
                label = markup.chip("Simulated", "accent") if topic.is_simulated else ""
                markup.show(tag("div", "title heading", f"<b>{WIRES[pane.dialect].title}</b>", label))
                with section.box(f"topic-{pane.key}"):
                    markup.show(_exhibit(topic, sent))


def _exhibit(topic: Topic, sent: Draft) -> str:
    if topic.exhibit is exhibits.code:
        return tag("pre", "json", prose.highlighted(topic.exhibit(sent), "python"))
    if topic.exhibit is not exhibits.request:
        return json_view.code(topic.exhibit(sent))
    changes = [group[0] for group in grouped(sent.conversion.changes) if group[0].kind != "added"]
    notes = (
        tag("div", "note", f"<b>{change.kind.capitalize()}:</b> ", markup.sentence(change.message))
        for change in changes
    )
    return json_view.folded(topic.focus(sent)) + "".join(notes)


def show_checklist() -> None:
    workspace, titles = services().workspace.value, {wire.dialect: wire.title for wire in WIRES.values()}
    first = workspace.panes[0].dialect
    second = next(dialect for dialect in (*(pane.dialect for pane in workspace.panes), *titles) if dialect != first)
    with st.container(key="toolbar", horizontal=True, vertical_alignment="center", gap="xsmall"):
        markup.show(tag("h3", "", CHECKLIST))
        source, target = _side("From", first), _side("To", second)
        st.download_button(
            "Markdown",
            lambda: markup.printable(checklist.markdown(source, target)),
            "migration.md",
            "text/markdown",
            on_click="ignore",
            icon=":material/download:",
            type="primary",
        )
    markup.note(f"For `{services().shelf.desk.file.name}`, from {source.model} to {target.model}.")
    for problem in target.conversion.problems:
        markup.callout("warning", problem)
    heads = "".join(f"<th>{titles[sent.dialect]}</th>" for sent in (source, target))
    markup.show(tag("table", "summary", f"<tr><th></th>{heads}</tr>", *map(_item, checklist.checklist(source, target))))


def _side(label: str, usual: Dialect) -> Draft:
    workspace, titles = services().workspace.value, {wire.dialect: f"{label} {wire.title}" for wire in WIRES.values()}
    dialect = st.selectbox(
        label, list(titles), list(titles).index(usual), titles.__getitem__, label_visibility="collapsed", width=215
    )
    pane = next(
        (pane for pane in workspace.panes if pane.dialect == dialect), Pane(dialect, WIRES[dialect].default_model)
    )
    return exhibits.to_vendor(workspace.conversation, pane, services().vault)


def _item(item: checklist.Item) -> str:
    if not item.is_due:
        return f'<tr><th>{item.title}</th><td colspan="2">{markup.chip("Nothing to change", "good")}</td></tr>'
    reasons = "".join(tag("div", "note", markup.sentence(reason)) for reason in item.reasons[:4])
    before, after = (tag("pre", "", escape(text)) for text in (item.before, item.after))
    return f"<tr><th>{item.title}</th><td>{before}</td><td>{after}{reasons}</td></tr>"
