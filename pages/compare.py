"""The Playground page: the conversation on the left, and the panes that answer it."""

import streamlit as st

from playground.server.services import services
from playground.ui import tab
from playground.ui.compare import editor, importing, pane_grid, settings
from playground.ui.compare.page import ComparePage
from playground.ui.widgets import actions, section, workspace_menu

app = services()
workspace = tab.workspace()
page = ComparePage(
    workspace=workspace,
    registry=app.registry,
    preparer=app.preparer,
    keyring=app.keyring,
    vault=app.vault,
    background=app.background,
    costs=app.costs,
    load_debug=lambda: app.debug,
)

with pane_grid.drawn_first(page), st.sidebar:
    workspace_menu.draw(workspace, app.workspaces, app.export_workspace, app.import_workspace)
    with st.container(key="sidebar-bar", horizontal=True, vertical_alignment="center", gap="xxsmall", wrap=False):
        chosen = section.tabs("sidebar", ["Conversation", "Settings"], is_ruled=False)
        importing.button(workspace, app.vault, page.load_debug)
        actions.workspace_undo_buttons(workspace)
    if chosen == "Settings":
        settings.draw(workspace, app.preparer, app.vault)
    else:
        editor.draw(workspace, app.background)
