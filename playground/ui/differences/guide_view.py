"""The comparison of the APIs, and the migration checklist."""

import streamlit as st

from playground.connections.vault import Vault
from playground.dialects.registry import DIALECTS
from playground.guide import exhibits
from playground.guide.checklist import Checklist, Item, checklist
from playground.guide.markdown import as_markdown
from playground.guide.topics import TOPICS, Topic
from playground.model.changes import grouped
from playground.model.conversation import DialectName
from playground.model.workspace import Pane, Workspace
from playground.runs.prepared import PreparedRequest
from playground.server.services import services
from playground.ui import navigation
from playground.ui.widgets import actions, choices, json_view, markdown, markup, section, workspace_menu
from playground.ui.widgets.markup import escape, tag
from playground.workspaces.open_workspace import OpenWorkspace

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
    workspace_menu.load(topic.example)
    navigation.go_to("compare")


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
                markup.show(tag("div", "title heading", f"<b>{DIALECTS[pane.dialect].title}</b>", label))
                with section.box(f"topic-{pane.key}"):
                    markup.show(_exhibit(topic, sent))


def _exhibit(topic: Topic, sent: PreparedRequest) -> str:
    if topic.exhibit is exhibits.code:
        return tag("pre", "json", markdown.highlighted(topic.exhibit(sent), "python"))
    if topic.exhibit is not exhibits.request:
        return json_view.code(topic.exhibit(sent))
    changes = [group[0] for group in grouped(sent.conversion.changes) if group[0].kind != "added"]
    notes = (
        tag("div", "note", f"<b>{change.kind.capitalize()}:</b> ", markup.sentence(change.message))
        for change in changes
    )
    return json_view.folded(topic.focus(sent)) + "".join(notes)


def show_checklist(opened: OpenWorkspace) -> None:
    app = services()
    workspace = opened.value
    dialects = [*dict.fromkeys(pane.dialect for pane in workspace.panes), *DIALECTS]
    other = next(dialect for dialect in dialects if dialect != dialects[0])
    toolbar = st.container(key="toolbar", horizontal=True, vertical_alignment="center", gap="xsmall")
    with st.container(horizontal=True, gap="xsmall"):
        workspace_menu.select(opened)
        source = _side("From", dialects[0], workspace, app.vault)
        target = _side("To", other, workspace, app.vault)
    made = checklist(markup.printable(opened.name), source, target)
    with toolbar:
        markup.show(tag("h3", "", CHECKLIST))
        st.download_button(
            "Markdown",
            lambda: markup.printable(as_markdown(made)),
            "migration.md",
            "text/markdown",
            on_click="ignore",
            icon=":material/download:",
            type="primary",
        )
    _show_items(made, source, target)


def _side(label: str, usual: DialectName, workspace: Workspace, vault: Vault) -> PreparedRequest:
    """Let the user choose an API, and write the workspace's request for it."""
    dialect = st.selectbox(label, list(DIALECTS), list(DIALECTS).index(usual), lambda dialect: DIALECTS[dialect].title)
    panes = [pane for pane in workspace.panes if pane.dialect == dialect]
    pane = panes[0] if panes else Pane(dialect, DIALECTS[dialect].default_model)
    return exhibits.to_vendor(workspace.conversation, pane, vault)


def _show_items(made: Checklist, source: PreparedRequest, target: PreparedRequest) -> None:
    markup.note(made.summary)
    for problem in made.problems:
        markup.callout("warning", f"To resolve: {problem}")
    if made.items:
        heads = "".join(f"<th>{DIALECTS[sent.dialect].title}</th>" for sent in (source, target))
        markup.show(tag("table", "summary", f"<tr><th></th>{heads}</tr>", *map(_item, made.items)))
    else:
        markup.empty("Nothing to change.")
    if made.changes:
        markup.show("<b>Changes to the request</b>", *_notes(made.changes))


def _item(item: Item) -> str:
    reasons = "".join(_notes(item.reasons))
    return f"<tr><th>{item.title}</th><td>{_cell(item.before)}</td><td>{_cell(item.after)}{reasons}</td></tr>"


def _cell(text: str) -> str:
    return tag("pre", "", escape(text)) if text else tag("div", "note", "Not sent")


def _notes(sentences: list[str]) -> list[str]:
    return [tag("div", "note", markup.sentence(sentence)) for sentence in sentences]
