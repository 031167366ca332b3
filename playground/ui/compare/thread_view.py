"""A pane's response: its thread, and the wire behind each reply."""

from collections.abc import Collection
from dataclasses import replace

from playground.model.workspace import Pane
from playground.render import controls
from playground.render.html import bold, tag
from playground.render.turns import user_turn
from playground.runs.costs import Costs
from playground.runs.parsed_run import ParsedRun
from playground.ui.compare import results_form
from playground.ui.widgets import actions, html_view, markup, run_view, section, status_view, turns_view
from playground.workspaces.open_workspace import OpenWorkspace


def draw(workspace: OpenWorkspace, costs: Costs, pane: Pane, live: Collection[str]) -> None:
    name = f"response-{pane.key}"
    runs = workspace.pane_runner.runs(pane)
    is_live = bool(runs) and runs[-1].run.key in live
    with section.tabbed(name, run_view.TABS) as bar:
        tab = bar.tab
        is_idle = not runs and not pane.thread.unsent
        box_name = f"{name}-idle" if is_idle else f"{name}-{tab}"
        with section.box(box_name, follow=tab == "Response" or (is_live and tab in ("Events", "Raw"))):
            if not runs:
                _nothing_sent(workspace, pane)
                return
            shown = runs[-1] if tab == "Response" or is_live else run_view.choose(runs, name)
            if tab == "Response":
                _thread(workspace, pane, name, shown if is_live else None)
            else:
                run_view.show(shown, tab, name, is_live=is_live)
        if not is_live:
            run_view.add_downloads(bar, shown, name)
    is_stale = workspace.pane_runner.is_stale(pane)
    buttons, clicks = _buttons(workspace, pane) if tab == "Response" else ("", {})
    status_view.draw(shown, name, costs, is_live=is_live, is_stale=is_stale, buttons=buttons, actions=clicks)


def how_to_run(workspace: OpenWorkspace, classes: str = "") -> None:
    """Say what Run and First step do, in a pane that has sent nothing."""
    if not workspace.offered.tools:
        markup.show(tag("div", f"empty {classes}", "Press ", bold("Run"), " to send this request."))
        return
    run = tag("div", None, bold("Run"), " goes on to the answer, with mocks as the tools' results.")
    step = tag("div", None, bold("First step"), " sends one request, and pauses.")
    markup.show(tag("div", f"empty {classes}", run, step))


def open_end(workspace: OpenWorkspace, pane: Pane) -> None:
    """Draw what the thread needs in order to go on: results for its calls, or a click on Continue."""
    pane_runner = workspace.pane_runner
    results = workspace.tool_loops.results(pane)
    runs = pane_runner.runs(pane)
    if results:
        results_form.draw(workspace, pane, results)
        unsent(pane, "It goes with the tool's result, which the API needs first.")
        return
    unsent(pane, "Press Continue to send it.")
    if pane.thread.unsent or (runs and runs[-1].is_paused):
        send_rest = actions.if_unchanged(workspace, pane_runner.send_rest, pane.key)
        html_view.draw(f"continue-{pane.key}", controls.button("Continue", "continue"), actions={"continue": send_rest})


def unsent(pane: Pane, reason: str) -> None:
    """Draw the follow-ups that wait, with the reason."""
    for message in pane.thread.unsent:
        markup.show(user_turn(message, reason))


def _nothing_sent(workspace: OpenWorkspace, pane: Pane) -> None:
    if pane.thread.unsent and not pane.thread.run_keys:
        open_end(workspace, pane)
    else:
        how_to_run(workspace, "idle")


def _thread(workspace: OpenWorkspace, pane: Pane, name: str, streaming: ParsedRun | None) -> None:
    turns = workspace.pane_runner.turns(replace(pane, thread=pane.thread.sent))
    if streaming in turns:
        turns = turns[: turns.index(streaming)]
    turns_view.turns(turns, name)
    if streaming:
        turns_view.reply(streaming, name, is_live=True)
        unsent(pane, "It goes when this reply has ended.")
    else:
        open_end(workspace, pane)


def _buttons(workspace: OpenWorkspace, pane: Pane) -> tuple[str, html_view.Actions]:
    """Return the buttons that act on the last reply, and their actions."""
    pane_runner = workspace.pane_runner
    buttons = [controls.button("Ask again", "retry", "refresh", "Replace this reply with a new one")]
    if pane_runner.runs(pane)[-1].message and not pane_runner.is_superseded(pane):
        hint = "Move this pane's replies into the sidebar, so that every pane is sent them"
        buttons.append(controls.button("Add to conversation", "keep", "playlist_add", hint))
    clicks = {
        "retry": actions.if_unchanged(workspace, pane_runner.retry, pane.key),
        "keep": actions.if_unchanged(workspace, pane_runner.keep, pane.key),
    }
    return controls.buttons(*buttons), clicks
