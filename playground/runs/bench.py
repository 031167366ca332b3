"""The Debug page's state: taking in a paste, fixing with undo, and sending the body as it is."""

import re
import threading
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

from playground.dialects.registry import WIRES, detect
from playground.model.body_secrets import masked_text
from playground.model.conversation import Dialect
from playground.model.errors import InputError
from playground.model.findings import Fix
from playground.model.jsontext import encode
from playground.paste.api import Paste, read_paste
from playground.paste.found import Found
from playground.paste.places import named_in
from playground.rules import fixing
from playground.runs.case import Case, Verdict, case_of
from playground.runs.connections import SIMULATOR, header_value
from playground.runs.directory import Directory, Endpoint
from playground.runs.progress import Progress
from playground.runs.request import Request, outgoing
from playground.runs.run import Attempt, Run
from playground.runs.runner import Runner
from playground.runs.undo import UndoStack
from playground.runs.vault import Vault

_UNDO_STEPS = 30
_LONGEST_ERROR = 5000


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


class Bench:
    def __init__(
        self, case: Case, save: Callable[[Case], None], directory: Directory, vault: Vault, runner: Runner
    ) -> None:
        self.verdict = Verdict(case)
        self.found: list[Found] = []
        """All that the last paste held."""
        self.chosen = 0
        self.exchanges = Exchanges()
        self._save = save
        self._directory = directory
        self._vault = vault
        self._runner = runner
        self._lock = threading.RLock()
        self.steps = UndoStack(self._set, self._lock, _UNDO_STEPS)

    @property
    def case(self) -> Case:
        return self.verdict.case

    @property
    def is_stale(self) -> bool:
        return bool(self.exchanges.sent) and self.exchanges.answered != self.case.text

    def open(self, case: Case) -> None:
        """A body for a compatible server is not offered to wherever the last one went."""
        with self._lock:
            self._step(case, Exchanges(None if case.compatible else self.exchanges.connection))

    def open_request(self, request: Request, error: str = "", run: str | None = None) -> None:
        """It is offered to the connection that it was meant for, or else to the simulator."""
        names = {connection.title: name for name, connection in self._directory.connections.items()}
        exchanges = Exchanges(names.get(request.connection, SIMULATOR), [run] if run else [])
        with self._lock:
            self.found = []
            self._step(case_of(request, error), exchanges)
            exchanges.answered = self.case.text

    def choose(self, index: int, error: str | None = None) -> None:
        """Open one of the requests that were found."""
        with self._lock:
            if index < len(self.found):  # another tab may have pasted since
                self.chosen = index
                self.open(case_of(self.found[index], self.found[index].refusal or error or ""))

    def take_requests(self, paste: Paste) -> None:
        """List them, and open the first that was refused, or else the first."""
        with self._lock:
            self.found = paste.requests
            self.choose(next((n for n, found in enumerate(self.found) if found.refusal), 0), paste.error)

    def read(self, text: str) -> list[str]:
        """Take in a request, a provider's error or a response. Returns remarks on what was passed over."""
        paste = read_paste(text, self._vault.hide)
        with self._lock:
            if paste.requests:
                self.take_requests(paste)
            elif paste.broken:
                self.found, words = [], set(re.findall(r'"(\w+)"\s*:', paste.broken))
                self.open(Case(detect(dict.fromkeys(words)).dialect, text=paste.broken))
                return []
            elif paste.troubles:
                raise InputError(paste.troubles[0])
            elif paste.response:
                self._step(self.case, Exchanges(self.exchanges.connection, pasted=_as_run(*paste.response)))
            elif self.case.text and (paste.error or named_in(text, self.verdict.body or {})):
                self.change(error=paste.error or text.strip()[:_LONGEST_ERROR])
            else:
                what = "This is only the error" if paste.error else "There is no request or response in this"
                raise InputError(f"{what}. Paste the request's body. If your SDK does not log it, use Capture.")
        return paste.remarks

    def change(self, **fields: Any) -> None:
        with self._lock:
            is_edited = "error" not in fields and (self.case.is_edited or "text" in fields)
            if (case := replace(self.case, is_edited=is_edited, **fields)) != self.case:
                self._step(case, self.exchanges)

    def apply(self, verdict: Verdict, fix: Fix | None) -> None:
        """With no fix given, it applies all the safe ones."""
        with self._lock:
            case, body = verdict.case, verdict.body
            if case.text != self.case.text or body is None:
                raise InputError("The body has changed since. Look at its findings again.")
            if fix:
                fixed = fixing.apply(body, [fix])
            elif (fixed := case.fix(body)) == body:
                raise InputError("Each safe fix would bring out another error. Look at them one by one.")
            self.change(text=encode(fixed, indent=2).decode())

    def endpoint(self, connection: str | None) -> Endpoint:
        """The version and betas that the body was linted for go in place of the connection's."""
        case, wire = self.case, WIRES[self.case.dialect]
        endpoint = self._directory.endpoint(self._directory.choose(connection, wire), wire)
        if wire.vendor != "anthropic":
            return endpoint
        given = {"anthropic-version": case.api_version, "anthropic-beta": ",".join(case.betas or ())}
        checked = {name: header_value(value, f"`{name}`") for name, value in given.items() if value}
        return replace(endpoint, headers=endpoint.headers | checked)

    def send(self, connection: str | None) -> None:
        case, model = self.case, str((self.verdict.body or {}).get("model") or "")
        body = case.text.encode(errors="backslashreplace")
        sent = outgoing(body, case.dialect, model, self.endpoint(connection), self._vault)
        self._runner.send(run := Run(sent.request, origin="debug"), sent, may_retry=False)
        exchanges = self.exchanges
        exchanges.sent, exchanges.answered, exchanges.pasted = [*exchanges.sent[-7:], run.key], case.text, None

    def _step(self, case: Case, exchanges: Exchanges) -> None:
        text = case.text if case.text == self.case.text else self._vault.hide_in(case.text)
        case = replace(case, text=text, error=masked_text(case.error))
        self.steps.take((self.case, self.exchanges), (case, exchanges))

    def _set(self, state: tuple[Case, Exchanges]) -> None:
        case, exchanges = state
        # A run loses its Stop button when it leaves the page. A captured one is its caller's to end.
        left = [key for key in self.exchanges.sent if key not in exchanges.sent and self._runner.is_live(key)]
        self._runner.stop([key for key in left if (found := self._runner.get(key)) and found.run.origin == "debug"])
        self.verdict, self.exchanges = Verdict(case), exchanges
        self._save(case)
