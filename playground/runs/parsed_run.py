"""What a run's bytes mean so far. It is derived from the record alone, so a stored run reads as a live one did."""

import threading
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from http import HTTPStatus
from typing import Literal

from playground.dialects.api import reply_reader
from playground.dialects.shared.schema_check import SchemaCheck, check
from playground.model.conversation import Message, Part, Text, Thinking, ToolCall
from playground.model.edits import rekeyed
from playground.model.reply import ProviderError, Reply
from playground.runs.request_summary import RequestSummary, summarize_request
from playground.runs.run import Attempt, Run

Flaw = Literal["cut off", "refused", "unfinished", "malformed call", "does not fit"]


class ParsedAttempt:
    """One attempt, read as far as it has come."""

    def __init__(self, attempt: Attempt, dialect: str) -> None:
        self.attempt = attempt
        self.events: list[tuple[float, str]] = []
        self.first_output: float | None = None
        self.reply = Reply(outcome="truncated")
        self._reader = reply_reader(dialect)
        self._chunks_read = 0
        self._is_over = False

    @property
    def is_stream(self) -> bool:
        return bool(self._reader.is_stream) and self.attempt.is_success

    @property
    def tokens_per_second(self) -> float | None:
        """The rate of output: from the first token to the last byte for a stream, and else over the whole wait."""
        tokens = self.reply.usage.output_tokens
        if not tokens or self.reply.outcome != "complete":
            return None
        seconds = self.attempt.chunks[-1][0] - (self.first_output or 0)
        return tokens / seconds if seconds > 0.001 else None

    def catch_up(self) -> None:
        """Read the chunks that have come since the last call."""
        is_over = self.attempt.seconds is not None  # read before the chunks, or the last of them could be missed
        chunks = self.attempt.chunks[self._chunks_read :]
        if not chunks and is_over == self._is_over:
            return
        self._chunks_read += len(chunks)
        self._is_over = is_over
        for seconds, chunk in chunks:
            self.events += [(seconds, event) for event in self._reader.feed(chunk)]
            if self.first_output is None and self._reader.has_output:
                self.first_output = seconds
        if is_over:
            self.events += [(self.attempt.chunks[-1][0], event) for event in self._reader.close()]
            self.reply = self._with_http_error(self._reply_so_far())
        elif self.is_stream:
            self.reply = replace(self._reply_so_far(), error=None)

    def _reply_so_far(self) -> Reply:
        """Read the reply. Until a stream has given its stop reason, its count of output tokens is a placeholder."""
        reply = self._reader.reply()
        if reply.outcome == "complete" or not self.is_stream or any(choice.stop for choice in reply.choices):
            return reply
        return replace(reply, usage=replace(reply.usage, output_tokens=None))

    def _with_http_error(self, reply: Reply) -> Reply:
        """Return the reply as an error if the status or the connection makes it one."""
        attempt = self.attempt
        error = reply.error
        if attempt.status is not None and not attempt.is_success:
            phrase = next((status.phrase for status in HTTPStatus if status == attempt.status), "Error")
            error = error if error and error.message else ProviderError(phrase)
        elif attempt.failure and reply.outcome != "complete" and (error is None or attempt.failure.type == "too_long"):
            error = attempt.failure
        if error is None:
            return reply
        return replace(reply, outcome="error", error=replace(error, request_id=error.request_id or attempt.request_id))


class ParsedRun:
    """A run with the reply that its bytes hold. Several tabs may ask at once."""

    def __init__(self, run: Run, replay: Callable[[], None] | None = None) -> None:
        """`replay` brings a run that is being replayed up to the present moment."""
        self.run = run
        self.is_replay = replay is not None
        self._replay = replay
        self._parsed_attempts: list[ParsedAttempt] = []
        self._lock = threading.Lock()

    def parsed_attempts(self) -> list[ParsedAttempt]:
        with self._lock:
            if self._replay:
                self._replay()
            dialect = self.run.request.dialect
            self._parsed_attempts += [
                ParsedAttempt(attempt, dialect) for attempt in self.run.attempts[len(self._parsed_attempts) :]
            ]
            for parsed_attempt in self._parsed_attempts:
                parsed_attempt.catch_up()
            return list(self._parsed_attempts)

    @property
    def reply(self) -> Reply:
        return self.parsed_attempts()[-1].reply

    @property
    def is_paused(self) -> bool:
        return any(choice.stop == "paused" for choice in self.reply.choices)

    @property
    def is_complete(self) -> bool:
        return self.run.done and self.reply.outcome == "complete"

    @property
    def was_accepted(self) -> bool:
        """Whether a real server took the request, which outranks whatever lint says of it."""
        return self.run.attempt.is_success and not self.reply.error and not self.is_simulated

    @property
    def is_simulated(self) -> bool:
        return self.run.request.simulated or self.run.attempt.header("x-simulated") == "true"

    @property
    def flaw(self) -> Flaw | None:
        """What is wrong with a reply that arrived whole."""
        if not self.is_complete:
            return None
        reply = self.reply
        stops = {choice.stop for choice in reply.choices}
        parts = [part for choice in reply.choices for part in choice.message.parts]
        if "length" in stops:
            return "cut off"
        if "refusal" in stops or any(isinstance(part, Text) and part.refusal for part in parts):
            return "refused"
        if stops & {"paused", "other"}:
            return "unfinished"
        if any(call.input is None for call in reply.tool_calls):
            return "malformed call"
        return "does not fit" if self.schema_check and self.schema_check.faults else None

    @property
    def is_right(self) -> bool:
        """Whether the reply arrived whole and has no flaw. Only then is it shown in green."""
        return self.is_complete and self.flaw is None

    @cached_property
    def request_summary(self) -> RequestSummary:
        return summarize_request(self.run)

    @property
    def message(self) -> Message | None:
        """The reply as a turn to send back, once the run has ended, and if it said anything."""
        return self._message if self.run.done else None

    @cached_property
    def _message(self) -> Message | None:
        choices = self.reply.choices
        if not choices or not choices[0].finished_parts:
            return None
        parts = [self._for_sending_back(part) for part in choices[0].finished_parts]
        return rekeyed(replace(choices[0].message, parts=parts), self.run.key)

    @property
    def calls(self) -> list[ToolCall]:
        """The calls that a complete reply asks the client to answer. Their keys differ from those of any other run."""
        if not self.is_complete or self.message is None:
            return []
        return [part for part in self.message.parts if isinstance(part, ToolCall)]

    @cached_property
    def schema_check(self) -> SchemaCheck | None:
        """The finished run's answers, checked against its output schema. None if there is nothing to check."""
        schema = self.run.output_schema
        choices = self.reply.choices
        said = (
            choice.message.parts for choice in choices if choice.stop not in ("tool_calls", "paused", "refusal", None)
        )
        texts = ["".join(part.text for part in parts if isinstance(part, Text) and not part.refusal) for parts in said]
        if schema is None or not any(texts):
            return None
        checks = [check(text, schema) for text in texts if text]
        return SchemaCheck(
            faults=[fault for each in checks for fault in each.faults],
            skipped=sorted({part for each in checks for part in each.skipped}),
            failure=next((each.failure for each in checks if each.failure), None),
        )

    def _for_sending_back(self, part: Part) -> Part:
        """Bind thinking to the model and the conversation that it came from, and drop log probabilities."""
        if isinstance(part, Thinking):
            return replace(part, model=self.run.request.model, context=self.run.context)
        return replace(part, logprobs=None) if isinstance(part, Text) else part
