"""All that one step of Undo on the Debug page brings back."""

from dataclasses import dataclass, field, replace

from playground.debug.diagnosis import DebugInput
from playground.debug.stored import Edits, Work
from playground.runs.parsed_run import ParsedRun


@dataclass
class Exchanges:
    """What belongs to one request through all its edits. Undo brings it back with the request."""

    connection: str | None = None
    sent: list[str] = field(default_factory=list)
    answered: str = ""
    """The body as it stood for the last of them."""
    pasted: ParsedRun | None = None
    """A response that was pasted."""


@dataclass(frozen=True)
class Snapshot:
    """The requests on the page, with their exchanges."""

    work: Work
    exchanges: Exchanges
    others: dict[int, Exchanges] = field(default_factory=dict)
    """Those of the listed requests that have been open, by their index."""

    def with_input(self, debug_input: DebugInput) -> Snapshot:
        return replace(self, work=replace(self.work, input=debug_input))

    def with_open(self, index: int) -> Snapshot:
        """Return a snapshot with another listed request open.

        One for a compatible server is not offered to the connection that the last one went to.
        """
        work = self.work
        opened = work.input_at(index)
        edits = work.edits
        if work.input != (edits.inputs.get(work.chosen) or work.listing.entries[work.chosen].input):
            edits = Edits(edits.inputs | {work.chosen: work.input})
        others = self.others | {work.chosen: self.exchanges}
        exchanges = others.get(index) or Exchanges(None if opened.compatible else self.exchanges.connection)
        return Snapshot(Work(opened, work.listing, index, edits), exchanges, others)
