"""The Summary view, which compares the panes' threads."""

from playground.render.summary import SummaryColumn, summary_table
from playground.runs.costs import Costs
from playground.ui.widgets import markup, section, status_view
from playground.workspaces.open_workspace import OpenWorkspace


def draw(workspace: OpenWorkspace, costs: Costs) -> None:
    columns = []
    for pane in workspace.value.panes:
        runs = workspace.pane_runner.runs(pane)
        dollars = [status_view.dollars(parsed, costs) for parsed in runs]
        columns.append(SummaryColumn(pane, runs, dollars, workspace.pane_runner.is_stale(pane)))
    with section.box("summary"):
        if any(column.runs for column in columns):
            markup.show(summary_table(columns))
        else:
            markup.empty("Press Run. The panes are compared here.")
