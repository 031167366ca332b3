"""The Debug page's state: taking in a paste, fixing with undo, and sending the body as it is."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from playground.connections.connection import SIMULATOR, Endpoint, header_value
from playground.connections.registry import ConnectionRegistry
from playground.connections.vault import Vault
from playground.debug.diagnosis import DebugInput, Diagnosis, debug_input_of
from playground.debug.listing import Listing, is_listed, listing_of, remarks_beside_the_list
from playground.debug.snapshot import Exchanges, Snapshot
from playground.debug.stored import Edits, Work
from playground.debug.verdicts import Verdict, most_in_need, safely_fixed, verdict_on
from playground.dialects.registry import DIALECTS
from playground.model.conversation import DialectName
from playground.model.errors import InputError
from playground.model.findings import Fix
from playground.model.jsontext import encode
from playground.model.secret_text import placeholder_names
from playground.model.undo import UndoStack
from playground.paste.api import Paste, read_paste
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


@dataclass(frozen=True)
class View:
    """What a tab shows: a body with its findings, and the connection that Send goes to."""

    diagnosis: Diagnosis
    connection: str


class DebugState:
    """The request on the Debug page, with its undo steps and its replies. All tabs share one."""

    def __init__(
        self,
        work: Work,
        save: Callable[[Work], None],
        registry: ConnectionRegistry,
        vault: Vault,
        runner: Runner,
    ) -> None:
        self._snapshot = Snapshot(work, Exchanges())
        self.revision = 0
        """Grows whenever the request changes or is sent."""
        self._verdicts: dict[int, tuple[DebugInput, object, Verdict]] = {}
        """By the index of the request, with the input and the connection's options that they are for."""
        self._diagnosis: Diagnosis | None = None
        self._save = save
        self._registry = registry
        self._vault = vault
        self._runner = runner
        self._lock = threading.RLock()
        self.steps = UndoStack(self._set, lambda: self._lock, _MAX_UNDO_STEPS)

    @property
    def work(self) -> Work:
        return self._snapshot.work

    @property
    def input(self) -> DebugInput:
        return self._snapshot.work.input

    @property
    def exchanges(self) -> Exchanges:
        return self._snapshot.exchanges

    @property
    def listing(self) -> Listing:
        return self._snapshot.work.listing

    @property
    def chosen(self) -> int:
        """The index of the open request in the listing."""
        return self._snapshot.work.chosen

    @property
    def request_key(self) -> str:
        """Names the open request through all its edits."""
        return f"{self.listing.key}-{self.chosen}"

    @property
    def connection(self) -> str:
        """The name of the connection that Send goes to. A body for a compatible server is not offered to the vendor."""
        return self._connection_for(self.input)

    @property
    def diagnosis(self) -> Diagnosis:
        """The findings for the body, under the version and betas that Send would send with it."""
        debug_input = self._as_sent(self.input)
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
        parsed = self._runner.recorded(run) if run else None
        debug_input = replace(debug_input_of(request, error), was_accepted=bool(parsed and parsed.was_accepted))
        with self._lock:
            self._step(Snapshot(Work(debug_input), exchanges))
            exchanges.answered = self.input.text

    def verdicts(self) -> list[Verdict]:
        """Return what lint says of each listed request. Only those that have changed are linted again."""
        with self._lock:
            work = self.work
            options = (self.exchanges.connection, self._registry.active)
            verdicts = {}
            for index, entry in enumerate(work.listing.entries):
                debug_input = work.input_at(index)
                known = self._verdicts.get(index)
                if known is None or known[0] is not debug_input or known[1] != options:
                    known = (debug_input, options, verdict_on(entry, self._as_sent(debug_input)))
                verdicts[index] = known
            self._verdicts = verdicts
            return [verdict for _, _, verdict in verdicts.values()]

    def choose(self, listing: Listing, index: int) -> None:
        """Open one of the listed requests, as it was left. This is no undo step, so browsing pushes no fix out."""
        with self._lock:
            if listing is not self.listing:
                raise InputError("Other requests were pasted in another tab. Choose again.")
            if index != self.chosen:
                self._set(self._snapshot.with_open(index))

    def take_requests(self, paste: Paste) -> None:
        """List the requests of a paste. Open the first that is bad, or else the first that has a warning."""
        listing = listing_of(paste, self._vault)
        first = listing.entries[0].input
        with self._lock:
            exchanges = Exchanges(None if first.compatible else self.exchanges.connection)
            self._step(Snapshot(Work(first, listing), exchanges))
            if len(listing.entries) > 1:
                self.choose(listing, most_in_need(self.verdicts()))
            if paste.error and not self.input.error:
                self._set(self._hidden(self._snapshot.with_input(replace(self.input, error=paste.error))))

    def fix_all(self) -> None:
        """Apply the safe fixes to every listed request, as one step."""
        with self._lock:
            work = self.work
            inputs = dict(work.edits.inputs)
            fixable = [index for index, verdict in enumerate(self.verdicts()) if verdict.has_safe_fix]
            for index in fixable:
                before = work.input_at(index)
                if fixed := safely_fixed(work.listing.entries[index], Diagnosis(self._as_sent(before))):
                    inputs[index] = replace(fixed, api_version=before.api_version, betas=before.betas)
            opened = inputs.pop(work.chosen) if work.chosen in fixable else work.input
            self._step(replace(self._snapshot, work=replace(work, input=opened, edits=Edits(inputs))))

    def read(self, text: str) -> list[str]:
        """Take in a request, a provider's error or a response. Returns remarks on what was passed over or mended."""
        paste = read_paste(text, self._vault.keep)
        with self._lock:
            if any(map(is_listed, paste.items)):
                self.take_requests(paste)
                return remarks_beside_the_list(paste)
            if paste.troubles:
                raise InputError(paste.troubles[0])
            if paste.response:
                exchanges = Exchanges(self.exchanges.connection, pasted=_as_run(*paste.response))
                self._step(replace(self._snapshot, exchanges=exchanges))
            elif self.input.text and (paste.error or named_in(text, self.diagnosis.body or {})):
                self.change(error=paste.error or text.strip()[:MAX_ERROR_LENGTH])
            else:
                what = "This is only the error" if paste.error else "There is no request or response in this"
                raise InputError(f"{what}. Paste the request's body. If your SDK does not log it, use Capture.")
        return paste.remarks

    def change(self, *, typed_in: str | None = None, **fields: Any) -> None:
        """Change the open request. Typing that goes on in the field `typed_in` is one undo step."""
        with self._lock:
            is_edited = "error" not in fields and (self.input.is_edited or "text" in fields)
            debug_input = replace(self.input, is_edited=is_edited, **fields)
            if debug_input != self.input:
                self._step(self._snapshot.with_input(debug_input), typed_in)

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

    def endpoint(self, connection: str | None, debug_input: DebugInput) -> Endpoint:
        """Return a connection's endpoint, with the body's own version and betas where those are known."""
        dialect = DIALECTS[debug_input.dialect]
        endpoint = self._registry.endpoint(self._registry.choose(connection, dialect), dialect)
        provider = endpoint.provider
        headers = dict(endpoint.headers)
        if provider.version_header and debug_input.api_version:
            headers[provider.version_header] = header_value(debug_input.api_version, f"`{provider.version_header}`")
        if provider.beta_header and debug_input.betas is not None:
            headers[provider.beta_header] = header_value(",".join(debug_input.betas), f"`{provider.beta_header}`")
        return replace(endpoint, headers={name: value for name, value in headers.items() if value})

    def send(self, connection: str | None) -> None:
        """Send the body as it is, with no retry."""
        text = self.input.text
        dialect = DIALECTS[self.input.dialect]
        model = str((self.diagnosis.body or {}).get("model") or "")
        if "{model}" in dialect.endpoint:
            model = self.input.model or dialect.default_model
        body = text.encode(errors="backslashreplace")
        sent = outgoing(body, dialect.name, model, self.endpoint(connection, self.input), self._vault)
        run = Run(sent.request, origin="debug")
        self._runner.send(run, sent, may_retry=False)
        exchanges = self.exchanges
        exchanges.sent = [*exchanges.sent, run.key][-_MAX_EXCHANGES:]
        exchanges.answered = text
        exchanges.pasted = None
        self.revision += 1

    def _connection_for(self, debug_input: DebugInput) -> str:
        dialect = DIALECTS[debug_input.dialect]
        chosen = self.exchanges.connection
        if chosen and chosen in self._registry.titles(dialect):
            return chosen
        try:
            return SIMULATOR if debug_input.compatible else self._registry.choose(None, dialect).name
        except InputError:
            return SIMULATOR

    def _as_sent(self, debug_input: DebugInput) -> DebugInput:
        """Return an input with the version and betas of the request that Send would make."""
        if not vendor_of(debug_input.dialect).versions:
            return debug_input
        try:
            endpoint = self.endpoint(self._connection_for(debug_input), debug_input)
            sent = outgoing(b"", debug_input.dialect, "", endpoint, self._vault)
        except InputError:
            return debug_input  # Send says why it cannot be sent
        options = sent.request.lint_options
        return replace(debug_input, api_version=options.api_version, betas=options.betas)

    def _hidden(self, snapshot: Snapshot) -> Snapshot:
        """Return a state with no secret in its open request."""
        given = snapshot.work.input
        text = given.text if given.text == self.input.text else self._vault.hide_in(given.text)
        hidden = replace(given, text=text, error=self._vault.masked(given.error, text))
        return snapshot if hidden == given else snapshot.with_input(hidden)

    def _step(self, snapshot: Snapshot, typed_in: str | None = None) -> None:
        self.steps.push(self._set(self._hidden(snapshot)), typed_in)

    def _set(self, snapshot: Snapshot) -> Snapshot:
        """Make a state the present one, and return the one before."""
        before = self._snapshot
        # A run loses its Stop button when it leaves the page. A captured one is its caller's to end.
        left = [key for key in self.exchanges.sent if key not in snapshot.exchanges.sent and self._runner.is_live(key)]
        runs = [parsed.run for parsed in map(self._runner.get, left) if parsed]
        self._runner.stop([run.key for run in runs if run.origin == "debug"])
        self._snapshot = snapshot
        self._diagnosis = None
        self.revision += 1
        self._save(snapshot.work)
        return before
