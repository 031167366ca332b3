"""The record of one exchange. The worker only appends to it, so pages can read it at any time."""

import time
from dataclasses import dataclass, field
from typing import Literal

from playground.model.changes import Change
from playground.model.conversation import Message, new_key
from playground.model.jsontext import Json
from playground.model.reply import ProviderError
from playground.runs.request import Headers, Request

RunOrigin = Literal["pane", "debug", "capture", "import", "paste"]


@dataclass
class Attempt:
    """One sending of a request, and the response as far as it has come."""

    started: float = field(default_factory=time.time)
    status: int | None = None
    headers: Headers = ()
    chunks: list[tuple[float, bytes]] = field(default_factory=list)
    """Each with the seconds since the attempt started."""
    failure: ProviderError | None = None
    """What went wrong below HTTP."""
    seconds: float | None = None
    """How long it took, once it is over."""

    def header(self, name: str) -> str | None:
        return next((value for found, value in self.headers if found == name), None)

    @property
    def is_success(self) -> bool:
        return self.status is not None and 200 <= self.status < 300

    @property
    def body(self) -> bytes:
        return b"".join(chunk for _, chunk in self.chunks)

    @property
    def text(self) -> str:
        return self.body.decode(errors="replace")

    @property
    def request_id(self) -> str | None:
        return self.header("x-request-id") or self.header("request-id")


@dataclass
class Run:
    """One exchange: a request, and each attempt to get its response."""

    request: Request
    changes: list[Change] = field(default_factory=list)
    basis: str = ""
    """The digest of the pane's request for the shared conversation alone, by which a later edit is noticed."""
    context: str = ""
    """The fingerprint of the conversation that was sent, to which the reply's thinking is bound."""
    output_schema: Json | None = None
    """What the reply's text should fit. It is empty where any JSON will do."""
    origin: RunOrigin = "pane"
    follows: str | None = None
    """The key of the run before it in its thread."""
    group: str = ""
    """Names the press of Run that led to it, which the other panes' runs and the later rounds share."""
    said: tuple[Message, ...] = ()
    """The tool results and follow-ups that came since that one."""
    tool_keys: dict[str, str] = field(default_factory=dict)
    """The key of each tool, by the name that it was sent under. A call finds its tool by it after a rename."""
    result_remarks: dict[str, str] = field(default_factory=dict)
    """Which mock gave each of the results in `said`, by the id of its call."""
    attempts: list[Attempt] = field(default_factory=lambda: [Attempt()])
    retry_at: float | None = None
    stopped: bool = False
    done: bool = False
    key: str = field(default_factory=new_key)

    @property
    def attempt(self) -> Attempt:
        return self.attempts[-1]

    def end_abruptly(self) -> None:
        """End a run that was stored in flight, by a process that is gone."""
        attempt = self.attempt
        self.done = True
        self.retry_at = None
        if attempt.seconds is None:
            attempt.seconds = attempt.chunks[-1][0] if attempt.chunks else 0
            attempt.failure = ProviderError("The app ended before this response did.", "interrupted")
