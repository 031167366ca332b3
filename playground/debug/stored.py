"""What the Debug page keeps through a restart."""

from dataclasses import dataclass, field, replace

from playground.debug.diagnosis import DebugInput
from playground.debug.listing import Listing
from playground.model.secret_text import PLACEHOLDER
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

    @property
    def changed_inputs(self) -> dict[int, DebugInput]:
        """The listed requests whose text or envelope is no longer as it was pasted, by their index."""
        inputs = self.edits.inputs | {self.chosen: self.input}
        return {index: each for index, each in inputs.items() if self.listing.entries[index].differs_from(each)}

    @property
    def has_placeholders(self) -> bool:
        """Whether the mended file has a placeholder for a secret."""
        listing = self.listing
        bodies = [self.input_at(index).text for index in range(len(listing.entries))]
        return any(map(PLACEHOLDER.search, [*bodies, *listing.unstored_lines.values(), *listing.other_lines]))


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
        changed = {name: part for name, part in parts.items() if part is not self._saved.get(name)}
        if "debug listing" in changed:
            changed["debug listing"] = replace(work.listing, unstored_lines={})
        save_states(self._database, changed)
        self._saved = parts


def _parts(work: Work) -> dict[str, object]:
    return {"debug": work.input, "debug listing": work.listing, "debug chosen": work.chosen, "debug edits": work.edits}
