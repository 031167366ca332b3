"""The requests of a batch or a HAR on the Debug page: how each stands, fixing them all, and the mended file."""

from functools import partial

from playground.debug.mended_file import file_name, mended_file
from playground.debug.state import DebugState
from playground.render import controls, numbers
from playground.render.listing import entry_row, listing_summary
from playground.ui.debug import seen
from playground.ui.widgets import actions, html_view, markup, rows, section

_ROWS = 50
_WITH_FINDINGS = "With findings"
_WHY_LOST = "A line that is not plainly a request may hold a secret, so it is not stored. Open the file again."


def draw(debug: DebugState) -> None:
    listing = debug.listing
    verdicts = debug.verdicts()
    fixable = sum(verdict.has_safe_fix for verdict in verdicts)
    url = html_view.download_url("mended", lambda: mended_file(debug.listing, debug.work.changed_inputs))
    buttons = [controls.download_button("Download all", url, file_name(listing))]
    fix_all = seen.button_key("fix-every-request")
    if fixable:
        hint = f"Apply the safe fixes to {numbers.count(fixable, 'request')}. Undo takes them back."
        buttons.insert(0, controls.button(f"Fix all ({fixable:,})", fix_all, "build", hint))
    fixes = {fix_all: actions.queued(seen.guarded(debug, debug.fix_all))}
    html_view.draw("listing-head", listing_summary(verdicts), controls.buttons(*buttons), actions=fixes)
    if undecided := sum(verdict.is_bad and not verdict.has_safe_fix for verdict in verdicts):
        markup.note(f"No safe fix for {numbers.count(undecided, 'bad request')}. Open each to decide.")
    if lost := listing.lost_lines:
        count = numbers.count(len(lost), "line")
        markup.callout("warning", f"The download lacks {count}, first line {lost[0]:,}. {_WHY_LOST}")
    if debug.work.has_placeholders:
        markup.note("The download has a `$PLAYGROUND_SECRET_…` in place of each secret.")
    # One that has been mended stays in the list, or it would vanish under the user's hands.
    notable = [index for index, each in enumerate(verdicts) if each.is_bad or each.warnings or each.is_edited]
    indexes = list(range(len(verdicts)))
    if 0 < len(notable) < len(verdicts) and section.tabs(f"listing-{listing.key}", [_WITH_FINDINGS, "All"]) != "All":
        indexes = notable
    position = indexes.index(debug.chosen) if debug.chosen in indexes else 0
    shown = [indexes[number] for number in rows.page(f"listing-{listing.key}", len(indexes), _ROWS, position)]
    entries = [
        controls.row(str(index), entry_row(index, listing, verdicts[index]), is_open=index == debug.chosen)
        for index in shown
    ]
    choose = partial(actions.queued, debug.choose, listing)
    choices = {str(index): choose(index) for index in shown}
    html_view.draw(f"listing-{listing.key}", *entries, actions=choices, revealed=".open")
