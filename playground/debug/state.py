"""The Debug page's state: taking in a paste, fixing with undo, and sending the body as it is."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import Any

from playground.connections.connection import SIMULATOR, Endpoint, header_value
from playground.connections.registry import ConnectionRegistry
from playground.connections.vault import Vault
from playground.debug.diagnosis import DebugInput, Diagnosis, debug_input_of
from playground.dialects.registry import DIALECTS
from playground.model.conversation import DialectName, new_key
from playground.model.errors import InputError
from playground.model.findings import Fix
from playground.model.jsontext import encode
from playground.model.secret_text import placeholder_names
from playground.model.undo import UndoStack
from playground.paste.api import Paste, read_paste
from playground.paste.found import KEY_REMOVED, Found, OtherLine, Unread
from playground.paste.places import named_in
from playground.paste.responses import MAX_ERROR_LENGTH
from playground.providers.registry import vendor_of
from playground.rules import fixing
from playground.runs.parsed_run import ParsedRun
from playground.runs.request import Request, outgoing
from playground.runs.run import Attempt, Run
from playground.runs.runner import Runner

_MAX_UNDO_STEPS = 30
_MAX_EXCHANGES = 8


def _as_run(dialect: DialectName, data: bytes) -> ParsedRun:
    request = Request("", (), b"", dialect, "", "", simulated=False, compatible=False)
    return ParsedRun(
        Run(request, origin="paste", attempts=[Attempt(status=200, chunks=[(0, data)], seconds=0)], done=True)
    )


@dataclass
class Exchanges:
    """What belongs to one request through all its edits. Undo brings it back with the request."""

    connection: str | None = None
    sent: list[str] = field(default_factory=list)
    answered: str = ""
    """The body as it stood for the last of them."""
    pasted: ParsedRun | None = None
    """A response that was pasted."""


@dataclass(eq=False)
class Listing:
    """The requests of one paste."""

    entries: list[Found | Unread] = field(default_factory=list)
    opened: dict[int, "_Snapshot"] = field(default_factory=dict, repr=False)
    """How each one that has been opened was left, by its index."""
    key: str = field(default_factory=new_key)


@dataclass(frozen=True)
class _Snapshot:
    """All that one step of Undo brings back."""

    input: DebugInput
    exchanges: Exchanges
    listing: Listing = field(default_factory=Listing)
    chosen: int = 0


@dataclass(frozen=True)
class View:
    """What a tab shows: a body with its findings, and the connection that Send goes to."""

    diagnosis: Diagnosis
    connection: str


class DebugState:
    """The request on the Debug page, with its undo steps and its replies. All tabs share one."""

    def __init__(
        self,
        debug_input: DebugInput,
        save: Callable[[DebugInput], None],
        registry: ConnectionRegistry,
        vault: Vault,
        runner: Runner,
    ) -> None:
        self._snapshot = _Snapshot(debug_input, Exchanges())
        self._diagnosis: Diagnosis | None = None
        self._save = save
        self._registry = registry
        self._vault = vault
        self._runner = runner
        self._lock = threading.RLock()
        self.steps = UndoStack(self._set, lambda: self._lock, _MAX_UNDO_STEPS)

    @property
    def input(self) -> DebugInput:
        return self._snapshot.input

    @property
    def exchanges(self) -> Exchanges:
        return self._snapshot.exchanges

    @property
    def listing(self) -> Listing:
        return self._snapshot.listing

    @property
    def chosen(self) -> int:
        """The index of the open request in the listing."""
        return self._snapshot.chosen

    @property
    def connection(self) -> str:
        """The name of the connection that Send goes to. A body for a compatible server is not offered to the vendor."""
        dialect = DIALECTS[self.input.dialect]
        chosen = self.exchanges.connection
        if chosen and chosen in self._registry.titles(dialect):
            return chosen
        try:
            return SIMULATOR if self.input.compatible else self._registry.choose(None, dialect).name
        except InputError:
            return SIMULATOR

    @property
    def diagnosis(self) -> Diagnosis:
        """The findings for the body, under the version and betas that Send would send with it."""
        debug_input = self._as_sent()
        with self._lock:
            if self._diagnosis is None or self._diagnosis.input != debug_input:
                self._diagnosis = Diagnosis(debug_input)
            return self._diagnosis

    @property
    def view(self) -> View:
        return View(self.diagnosis, self.connection)

    @property
    def is_stale(self) -> bool:
        return bool(self.exchanges.sent) and self.exchanges.answered != self.input.text

    @property
    def secrets(self) -> dict[str, str]:
        """The secrets behind the body's placeholders, by name. One that is no longer known is empty."""
        return self._vault.secrets(placeholder_names(self.input.text.encode(errors="replace")))

    def act_on(self, shown: View | None, action: Callable[[], object]) -> View:
        """Run an action, or refuse it if the page is no longer as it was shown. Returns the view that it leaves."""
        with self._lock:
            if shown != self.view:
                raise InputError("The request or its connection was changed in another tab. Look at it again.")
            action()
            return self.view

    def open_request(self, request: Request, error: str = "", run: str | None = None) -> None:
        """Open a recorded request. It is offered to the connection that it was meant for, or else to the simulator."""
        names = {connection.title: name for name, connection in self._registry.active.items()}
        exchanges = Exchanges(names.get(request.connection, SIMULATOR), [run] if run else [])
        with self._lock:
            self._step(_Snapshot(debug_input_of(request, error), exchanges))
            exchanges.answered = self.input.text

    def choose(self, listing: Listing, index: int) -> None:
        """Open one of the listed requests, as it was left."""
        with self._lock:
            if listing is not self.listing:
                raise InputError("Other requests were pasted in another tab. Choose again.")
            self._step(listing.opened.get(index) or self._first_snapshot(listing, index))

    def take_requests(self, paste: Paste) -> None:
        """List the requests of a paste. Open the first that was refused, or else the first that has a body."""
        entries = _listed(paste)
        refused = (index for index, entry in enumerate(entries) if entry.refusal)
        with_body = (index for index, entry in enumerate(entries) if isinstance(entry, Found) or entry.text)
        index = next(chain(refused, with_body), 0)
        with self._lock:
            self._step(self._first_snapshot(Listing(entries), index, paste.error or ""))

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
                self._step(replace(self._snapshot, exchanges=exchanges))
            elif self.input.text and (paste.error or named_in(text, self.diagnosis.body or {})):
                self.change(error=paste.error or text.strip()[:MAX_ERROR_LENGTH])
            else:
                what = "This is only the error" if paste.error else "There is no request or response in this"
                raise InputError(f"{what}. Paste the request's body. If your SDK does not log it, use Capture.")
        return paste.remarks

    def change(self, **fields: Any) -> None:
        with self._lock:
            is_edited = "error" not in fields and (self.input.is_edited or "text" in fields)
            debug_input = replace(self.input, is_edited=is_edited, **fields)
            if debug_input != self.input:
                self._step(replace(self._snapshot, input=debug_input))

    def apply(self, diagnosis: Diagnosis, fix: Fix | None) -> None:
        """Apply one fix of a verdict, or all its safe ones if none is given."""
        with self._lock:
            body = diagnosis.body
            if diagnosis.input.text != self.input.text or body is None:
                raise InputError("The body has changed since. Look at its findings again.")
            fixed = fixing.apply(body, [fix]) if fix else diagnosis.input.fix(body)
            if fix is None and fixed == body:
                raise InputError("Each safe fix would bring out another error. Look at them one by one.")
            self.change(text=encode(fixed, indent=2).decode())

    def endpoint(self, connection: str | None) -> Endpoint:
        """Return a connection's endpoint, with the body's own version and betas where those are known."""
        dialect = DIALECTS[self.input.dialect]
        endpoint = self._registry.endpoint(self._registry.choose(connection, dialect), dialect)
        provider = endpoint.provider
        headers = dict(endpoint.headers)
        if provider.version_header and self.input.api_version:
            headers[provider.version_header] = header_value(self.input.api_version, f"`{provider.version_header}`")
        if provider.beta_header and self.input.betas is not None:
            headers[provider.beta_header] = header_value(",".join(self.input.betas), f"`{provider.beta_header}`")
        return replace(endpoint, headers={name: value for name, value in headers.items() if value})

    def send(self, connection: str | None) -> None:
        """Send the body as it is, with no retry."""
        text = self.input.text
        dialect = DIALECTS[self.input.dialect]
        model = str((self.diagnosis.body or {}).get("model") or "")
        if "{model}" in dialect.endpoint:
            model = self.input.model or dialect.default_model
        body = text.encode(errors="backslashreplace")
        sent = outgoing(body, dialect.name, model, self.endpoint(connection), self._vault)
        run = Run(sent.request, origin="debug")
        self._runner.send(run, sent, may_retry=False)
        exchanges = self.exchanges
        exchanges.sent = [*exchanges.sent, run.key][-_MAX_EXCHANGES:]
        exchanges.answered = text
        exchanges.pasted = None

    def _as_sent(self) -> DebugInput:
        """Return the input with the version and betas of the request that Send would make."""
        debug_input = self.input
        if not vendor_of(debug_input.dialect).versions:
            return debug_input
        try:
            sent = outgoing(b"", debug_input.dialect, "", self.endpoint(self.connection), self._vault)
        except InputError:
            return debug_input  # Send says why it cannot be sent
        options = sent.request.lint_options
        return replace(debug_input, api_version=options.api_version, betas=options.betas)

    def _first_snapshot(self, listing: Listing, index: int, error: str = "") -> _Snapshot:
        """A listed request as it was pasted. One for a compatible server is not offered to where the last one went."""
        entry = listing.entries[index]
        debug_input = debug_input_of(entry, entry.refusal or error)
        return _Snapshot(
            debug_input, Exchanges(None if debug_input.compatible else self.exchanges.connection), listing, index
        )

    def _step(self, snapshot: _Snapshot) -> None:
        debug_input = snapshot.input
        text = debug_input.text if debug_input.text == self.input.text else self._vault.hide_in(debug_input.text)
        debug_input = replace(debug_input, text=text, error=self._vault.masked(debug_input.error, text))
        self.steps.push(self._set(replace(snapshot, input=debug_input)))

    def _set(self, snapshot: _Snapshot) -> _Snapshot:
        """Make a state the present one, and return the one before."""
        before = self._snapshot
        # A run loses its Stop button when it leaves the page. A captured one is its caller's to end.
        left = [key for key in self.exchanges.sent if key not in snapshot.exchanges.sent and self._runner.is_live(key)]
        runs = [parsed.run for parsed in map(self._runner.get, left) if parsed]
        self._runner.stop([run.key for run in runs if run.origin == "debug"])
        snapshot.listing.opened[snapshot.chosen] = snapshot
        self._snapshot = snapshot
        self._diagnosis = None
        self._save(snapshot.input)
        return before


def _listed(paste: Paste) -> list[Found | Unread]:
    """The requests to list. One that only looks like a request, and has no text to mend, is left to the remarks."""
    entries = (item for item in paste.items if not isinstance(item, OtherLine))
    return [entry for entry in entries if isinstance(entry, Found) or entry.text or entry.rule]
