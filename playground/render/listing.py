"""The requests of a batch or a HAR, as a list."""

from markupsafe import Markup

from playground.debug.listing import Listing
from playground.debug.verdicts import Verdict
from playground.render import numbers
from playground.render.html import bold, chip, chips, join, sentence, tag


def listing_summary(verdicts: list[Verdict]) -> Markup:
    bad = sum(verdict.is_bad for verdict in verdicts)
    doubtful = sum(verdict.warnings > 0 and not verdict.is_bad for verdict in verdicts)
    edited = sum(verdict.is_edited for verdict in verdicts)
    labels = [
        chip(f"{bad:,} bad", "error") if bad else "",
        chip(f"{doubtful:,} with warnings", "warning") if doubtful else "",
    ]
    if not bad and not doubtful:
        labels.append(chip("No findings", "good"))
    if edited:
        labels.append(chip(f"{edited:,} changed", "accent"))
    return tag("div", "buttons summary-line", bold(numbers.count(len(verdicts), "request")), *labels)


def entry_row(index: int, listing: Listing, verdict: Verdict) -> Markup:
    """Render a request by its `custom_id` or else its question, with its status and its first finding."""
    entry = listing.entries[index]
    place = f"line {entry.line:,}" if listing.lines else f"#{index + 1:,}"
    name = entry.custom_id or verdict.question or verdict.model or "Unreadable"
    details = [verdict.question if entry.custom_id else "", verdict.model]
    labels = []
    if entry.status:
        labels.append(
            chip(str(entry.status), "good" if entry.input.was_accepted else "error", "The status that it got")
        )
    if verdict.errors:
        labels.append(chip(numbers.count(verdict.errors, "error"), "error"))
    if verdict.warnings:
        labels.append(chip(numbers.count(verdict.warnings, "warning"), "warning"))
    if verdict.is_edited:
        labels.append(chip("Changed", "accent"))
    finding = tag("div", "line note", sentence(verdict.first_finding)) if verdict.is_bad or verdict.warnings else ""
    title = tag("div", "title", tag("span", "note", place), " ", bold(name), chips(*labels))
    return tag("div", "entry", join(title, tag("div", "line note", " · ".join(filter(None, details))), finding))
