"""What the Debug page keeps through a restart."""

from dataclasses import dataclass, field

from playground.debug.diagnosis import DebugInput
from playground.debug.listing import Listing
from playground.store.database import Database
from playground.store.state import load_state, save_states


@dataclass(frozen=True, slots=True)
class Edits:
    """The listed requests that have been changed, as they were left, by their index."""

    inputs: dict[int, DebugInput] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Work:
    """The open request, and the others that were pasted with it."""

    input: DebugInput = field(default_factory=DebugInput)
    listing: Listing = field(default_factory=Listing)
    chosen: int = 0
    """The index of the open request in the listing."""
    edits: Edits = field(default_factory=Edits)

    def input_at(self, index: int) -> DebugInput:
        """Return a listed request as it is now."""
        if index == self.chosen:
            return self.input
        return self.edits.inputs.get(index) or self.listing.entries[index].input


class WorkFile:
    """Saves only the parts of the work that have changed, since a listing can be large."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._saved: dict[str, object] = {}

    def load(self) -> Work:
        work = Work(
            load_state(self._database, "debug", DebugInput()),
            load_state(self._database, "debug listing", Listing()),
            load_state(self._database, "debug chosen", 0),
            load_state(self._database, "debug edits", Edits()),
        )
        self._saved = _parts(work)
        return work

    def save(self, work: Work) -> None:
        parts = _parts(work)
        save_states(self._database, {name: part for name, part in parts.items() if part is not self._saved.get(name)})
        self._saved = parts


def _parts(work: Work) -> dict[str, object]:
    return {"debug": work.input, "debug listing": work.listing, "debug chosen": work.chosen, "debug edits": work.edits}
