"""The Debug page's state: taking in a paste, fixing with undo, and sending the body as it is."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import Any

from playground.dialects.registry import WIRES
from playground.model.conversation import Dialect, new_key
from playground.model.errors import InputError
from playground.model.findings import Fix
from playground.model.jsontext import encode
from playground.model.secret_text import placeholder_names
from playground.model.undo import UndoStack
from playground.paste.api import Paste, read_paste
from playground.paste.found import KEY_REMOVED, Found, OtherLine, Unread
from playground.paste.places import named_in
from playground.paste.responses import LONGEST_ERROR
from playground.rules import fixing
from playground.runs.case import Case, Verdict, case_of
from playground.runs.connections import SIMULATOR, header_value
from playground.runs.directory import Directory, Endpoint
from playground.runs.progress import Progress
from playground.runs.request import Request, outgoing
from playground.runs.run import Attempt, Run
from playground.runs.runner import Runner
from playground.runs.vault import Vault

_UNDO_STEPS = 30


def _as_run(dialect: Dialect, data: bytes) -> Progress:
    request = Request("", (), b"", dialect, "", "", simulated=False, compatible=False)
    return Progress(
        Run(request, origin="paste", attempts=[Attempt(status=200, chunks=[(0, data)], seconds=0)], done=True)
    )


@dataclass
class Exchanges:
    """What belongs to one request through all its edits. Undo brings it back with the request."""

    connection: str | None = None
    sent: list[str] = field(default_factory=list)
    answered: str = ""
    """The body as it stood for the last of them."""
    pasted: Progress | None = None
    """A response that was pasted."""


@dataclass(eq=False)
class Listing:
    """The requests of one paste."""

    entries: list[Found | Unread] = field(default_factory=list)
    opened: dict[int, "_State"] = field(default_factory=dict, repr=False)
    """How each one that has been opened was left, by its index."""
    key: str = field(default_factory=new_key)


@dataclass(frozen=True)
class _State:
    """All that one step of Undo brings back."""

    case: Case
    exchanges: Exchanges
    listing: Listing = field(default_factory=Listing)
    chosen: int = 0


@dataclass(frozen=True)
class View:
    """What a tab shows: a body with its findings, and the connection that Send goes to."""

    verdict: Verdict
    connection: str


class Bench:
    def __init__(
        self, case: Case, save: Callable[[Case], None], directory: Directory, vault: Vault, runner: Runner
    ) -> None:
        self._state = _State(case, Exchanges())
        self._verdict: Verdict | None = None
        self._save = save
        self._directory = directory
        self._vault = vault
        self._runner = runner
        self._lock = threading.RLock()
        self.steps = UndoStack(self._set, lambda: self._lock, _UNDO_STEPS)

    @property
    def case(self) -> Case:
        return self._state.case

    @property
    def exchanges(self) -> Exchanges:
        return self._state.exchanges

    @property
    def listing(self) -> Listing:
        return self._state.listing

    @property
    def chosen(self) -> int:
        """The index of the open request in the listing."""
        return self._state.chosen

    @property
    def connection(self) -> str:
        """The name of the connection that Send goes to. A body for a compatible server is not offered to the vendor."""
        wire = WIRES[self.case.dialect]
        chosen = self.exchanges.connection
        if chosen and chosen in self._directory.titles(wire):
            return chosen
        try:
            return SIMULATOR if self.case.compatible else self._directory.choose(None, wire).name
        except InputError:
            return SIMULATOR

    @property
    def verdict(self) -> Verdict:
        """The findings for the body, under the version and betas that Send would send with it."""
        case = self._as_sent()
        with self._lock:
            if self._verdict is None or self._verdict.case != case:
                self._verdict = Verdict(case)
            return self._verdict

    @property
    def view(self) -> View:
        return View(self.verdict, self.connection)

    @property
    def is_stale(self) -> bool:
        return bool(self.exchanges.sent) and self.exchanges.answered != self.case.text

    @property
    def secrets(self) -> dict[str, str]:
        """The secrets behind the body's placeholders, by name. One that is no longer known is empty."""
        return self._vault.secrets(placeholder_names(self.case.text.encode(errors="replace")))

    def act_on(self, shown: View | None, action: Callable[[], object]) -> View:
        """Run an action, or refuse it if the page is no longer as it was shown. Returns the view that it leaves."""
        with self._lock:
            if shown != self.view:
                raise InputError("The request or its connection was changed in another tab. Look at it again.")
            action()
            return self.view

    def open_request(self, request: Request, error: str = "", run: str | None = None) -> None:
        """Open a recorded request. It is offered to the connection that it was meant for, or else to the simulator."""
        names = {connection.title: name for name, connection in self._directory.connections.items()}
        exchanges = Exchanges(names.get(request.connection, SIMULATOR), [run] if run else [])
        with self._lock:
            self._step(_State(case_of(request, error), exchanges))
            exchanges.answered = self.case.text

    def choose(self, listing: Listing, index: int) -> None:
        """Open one of the listed requests, as it was left."""
        with self._lock:
            if listing is not self.listing:
                raise InputError("Other requests were pasted in another tab. Choose again.")
            self._step(listing.opened.get(index) or self._first_state(listing, index))

    def take_requests(self, paste: Paste) -> None:
        """List the requests of a paste. Open the first that was refused, or else the first that has a body."""
        entries = _listed(paste)
        refused = (index for index, entry in enumerate(entries) if entry.refusal)
        with_body = (index for index, entry in enumerate(entries) if isinstance(entry, Found) or entry.text)
        index = next(chain(refused, with_body), 0)
        with self._lock:
            self._step(self._first_state(Listing(entries), index, paste.error or ""))

    def read(self, text: str) -> list[str]:
        """Take in a request, a provider's error or a response. Returns remarks on what was passed over or mended."""
        paste = read_paste(text, self._vault.keep)
        with self._lock:
            if _listed(paste):
                self.take_requests(paste)
                if len(paste.items) == 1 and not paste.failure:  # the page shows the faults of the open request
                    return [each.message for each in self.listing.entries[0].findings if each.rule == KEY_REMOVED]
            elif paste.troubles:
                raise InputError(paste.troubles[0])
            elif paste.response:
                exchanges = Exchanges(self.exchanges.connection, pasted=_as_run(*paste.response))
                self._step(replace(self._state, exchanges=exchanges))
            elif self.case.text and (paste.error or named_in(text, self.verdict.body or {})):
                self.change(error=paste.error or text.strip()[:LONGEST_ERROR])
            else:
                what = "This is only the error" if paste.error else "There is no request or response in this"
                raise InputError(f"{what}. Paste the request's body. If your SDK does not log it, use Capture.")
        return paste.remarks

    def change(self, **fields: Any) -> None:
        with self._lock:
            is_edited = "error" not in fields and (self.case.is_edited or "text" in fields)
            case = replace(self.case, is_edited=is_edited, **fields)
            if case != self.case:
                self._step(replace(self._state, case=case))

    def apply(self, verdict: Verdict, fix: Fix | None) -> None:
        """Apply one fix of a verdict, or all its safe ones if none is given."""
        with self._lock:
            body = verdict.body
            if verdict.case.text != self.case.text or body is None:
                raise InputError("The body has changed since. Look at its findings again.")
            fixed = fixing.apply(body, [fix]) if fix else verdict.case.fix(body)
            if fix is None and fixed == body:
                raise InputError("Each safe fix would bring out another error. Look at them one by one.")
            self.change(text=encode(fixed, indent=2).decode())

    def endpoint(self, connection: str | None) -> Endpoint:
        """A connection's endpoint, with the body's own version and betas where those are known."""
        case = self.case
        wire = WIRES[case.dialect]
        endpoint = self._directory.endpoint(self._directory.choose(connection, wire), wire)
        if wire.vendor != "anthropic":
            return endpoint
        given = dict(endpoint.headers)
        if case.api_version:
            given["anthropic-version"] = header_value(case.api_version, "`anthropic-version`")
        if case.betas is not None:
            given["anthropic-beta"] = header_value(",".join(case.betas), "`anthropic-beta`")
        return replace(endpoint, headers={name: value for name, value in given.items() if value})

    def send(self, connection: str | None) -> None:
        case, model = self.case, str((self.verdict.body or {}).get("model") or "")
        body = case.text.encode(errors="backslashreplace")
        sent = outgoing(body, case.dialect, model, self.endpoint(connection), self._vault)
        self._runner.send(run := Run(sent.request, origin="debug"), sent, may_retry=False)
        exchanges = self.exchanges
        exchanges.sent, exchanges.answered, exchanges.pasted = [*exchanges.sent[-7:], run.key], case.text, None

    def _as_sent(self) -> Case:
        """The case with the version and betas of the request that Send would make."""
        case = self.case
        if WIRES[case.dialect].vendor != "anthropic":
            return case
        try:
            sent = outgoing(b"", case.dialect, "", self.endpoint(self.connection), self._vault).request.audience
        except InputError:
            return case  # Send says why it cannot be sent
        return replace(case, api_version=sent.api_version, betas=sent.betas)

    def _first_state(self, listing: Listing, index: int, error: str = "") -> _State:
        """A listed request as it was pasted. One for a compatible server is not offered to where the last one went."""
        entry = listing.entries[index]
        case = case_of(entry, entry.refusal or error)
        return _State(case, Exchanges(None if case.compatible else self.exchanges.connection), listing, index)

    def _step(self, state: _State) -> None:
        case = state.case
        text = case.text if case.text == self.case.text else self._vault.hide_in(case.text)
        case = replace(case, text=text, error=self._vault.masked(case.error, text))
        self.steps.push(self._set(replace(state, case=case)))

    def _set(self, state: _State) -> _State:
        """Make a state the present one, and return the one before."""
        before = self._state
        # A run loses its Stop button when it leaves the page. A captured one is its caller's to end.
        left = [key for key in self.exchanges.sent if key not in state.exchanges.sent and self._runner.is_live(key)]
        self._runner.stop([key for key in left if (found := self._runner.get(key)) and found.run.origin == "debug"])
        state.listing.opened[state.chosen] = state
        self._state = state
        self._verdict = None
        self._save(state.case)
        return before


def _listed(paste: Paste) -> list[Found | Unread]:
    """The requests to list. One that only looks like a request, and has no text to mend, is left to the remarks."""
    entries = (item for item in paste.items if not isinstance(item, OtherLine))
    return [entry for entry in entries if isinstance(entry, Found) or entry.text or entry.rule]
