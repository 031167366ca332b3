"""The comparison of the APIs, and the migration checklist."""

import streamlit as st

from playground.connections.vault import Vault
from playground.dialects.registry import DIALECTS
from playground.guide import exhibits
from playground.guide.checklist import Checklist, checklist
from playground.guide.markdown import as_markdown
from playground.guide.topics import TOPICS, Topic
from playground.model.conversation import DialectName
from playground.model.workspace import Pane
from playground.render.checklist import checklist_changes, checklist_table
from playground.render.html import printable, sentence, tag
from playground.render.topics import exhibit_heading, outdated_belief, topic_exhibit
from playground.runs.prepared import PreparedRequest
from playground.ui import navigation
from playground.ui.widgets import actions, choices, markup, section, workspace_menu
from playground.workspaces.manager import WorkspaceManager
from playground.workspaces.open_workspace import OpenWorkspace

CHECKLIST = "Migration checklist"

_TITLES = [*(topic.title for topic in TOPICS), CHECKLIST]


def pick() -> Topic | None:
    """Draw the list of topics and return the chosen one. None stands for the checklist."""
    chosen = st.session_state.get("topic", _TITLES[0])
    choices.menu_list({title: title for title in _TITLES}, chosen, _choose)
    return next((topic for topic in TOPICS if topic.title == chosen), None)


def _choose(title: str) -> None:
    st.session_state["topic"] = title


def _try(manager: WorkspaceManager, topic: Topic) -> None:
    workspace_menu.load(manager, topic.example)
    navigation.go_to("compare")


def show(topic: Topic, manager: WorkspaceManager, vault: Vault) -> None:
    following = _TITLES[_TITLES.index(topic.title) + 1]
    with st.container(key="toolbar", horizontal=True, vertical_alignment="center", gap="xsmall"):
        markup.heading(topic.title)
        st.button(f"Next: {following}", type="tertiary", on_click=_choose, args=(following,))
        st.button("Try it", type="primary", icon=":material/play_arrow:", on_click=actions.queued(_try, manager, topic))
    markup.show(tag("div", "lead", sentence(topic.text)))
    if topic.outdated:
        markup.show(outdated_belief(*topic.outdated))
    workspace = topic.example.workspace
    with st.container(key="panes", horizontal=True, wrap=False, gap="xsmall"):
        for pane in workspace.panes:
            prepared = exhibits.to_vendor(workspace.conversation, pane, vault)
            with st.container(key=f"pane-{pane.key}", border=True, gap=None):
                markup.show(exhibit_heading(topic, pane.dialect))
                with section.box(f"topic-{pane.key}"):
                    markup.show(topic_exhibit(topic, prepared))


def show_checklist(workspace: OpenWorkspace, manager: WorkspaceManager, vault: Vault) -> None:
    value = workspace.value
    dialects = [pane.dialect for pane in value.panes] + list(DIALECTS)
    first = dialects[0]
    other = next(dialect for dialect in dialects if dialect != first)
    toolbar = st.container(key="toolbar", horizontal=True, vertical_alignment="center", gap="xsmall")
    with st.container(horizontal=True, gap="xsmall"):
        workspace_menu.select(workspace, manager)
        source = _side("From", first, workspace, vault)
        target = _side("To", other, workspace, vault)
    migration = checklist(printable(workspace.name), source, target)
    with toolbar:
        markup.heading(CHECKLIST)
        st.download_button(
            "Markdown",
            lambda: printable(as_markdown(migration)),
            "migration.md",
            "text/markdown",
            on_click="ignore",
            icon=":material/download:",
            type="primary",
        )
    _show_items(migration, source.dialect, target.dialect)


def _side(label: str, usual: DialectName, workspace: OpenWorkspace, vault: Vault) -> PreparedRequest:
    """Let the user choose an API, and write the workspace's request for it."""
    dialect = st.selectbox(label, list(DIALECTS), list(DIALECTS).index(usual), lambda dialect: DIALECTS[dialect].title)
    panes = [pane for pane in workspace.value.panes if pane.dialect == dialect]
    pane = panes[0] if panes else Pane(dialect, DIALECTS[dialect].default_model)
    return exhibits.to_vendor(workspace.offered, pane, vault)


def _show_items(migration: Checklist, source: DialectName, target: DialectName) -> None:
    markup.note(migration.summary)
    for problem in migration.problems:
        markup.callout("warning", f"To resolve: {problem}")
    if migration.items:
        markup.show(checklist_table(migration.items, source, target))
    else:
        markup.empty("Nothing to change.")
    if migration.changes:
        markup.show(checklist_changes(migration.changes))
