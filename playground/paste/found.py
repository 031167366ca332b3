"""The requests that a paste holds, readable or not, and the findings about their text."""

import re
from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass, field, replace
from typing import Any

from playground.dialects.registry import DIALECTS, detect
from playground.model.conversation import DialectName
from playground.model.findings import Finding
from playground.model.jsontext import Json, Path, pointer_to
from playground.paste.context import Context
from playground.paste.literals import Repeated, read_json
from playground.providers.registry import is_for_another_server

INVALID_JSON = "invalid-json"
INVALID_BATCH_LINE = "invalid-batch-line"
MISSING_BODY = "missing-body"
SHELL_QUOTING = "shell-quoting"
DUPLICATE_KEY = "duplicate-key"
KEY_REMOVED = "key-removed"

_FIELDS = {name for dialect in DIALECTS.values() for name in dialect.fields}
_FIRST_KEY = re.compile(r"""\s*+\{\s*+["'“]?(\w+)""")
_KEY = re.compile(r"""["'](\w++)["']\s*+:""")
_MODEL = re.compile(r"""["']model["']\s*+:\s*+["']([\w./:@-]{1,200})["']""")


@dataclass(frozen=True, slots=True)
class PastedRequest:
    """What is known of a request apart from its body."""

    dialect: DialectName
    _: KW_ONLY
    api_version: str | None = None
    betas: list[str] | None = None
    host: str | None = None
    line: int = 1
    custom_id: str | None = None
    """The name that a batch gives it."""
    is_in_har: bool = False
    findings: list[Finding] = field(default_factory=list)
    """Faults of its text, such as invalid JSON or a key that is given twice."""
    refusal: str = ""
    """The status and the error with which a HAR says that it was refused."""
    status: int | None = None
    """The status with which a HAR says that it was answered."""


@dataclass(frozen=True, slots=True)
class Found(PastedRequest):
    """A request whose body was read."""

    body: Json
    json: str | None = field(default=None, repr=False)
    """The body exactly as it was written, if that was plain JSON with no secret in it."""
    malformed: str | None = field(default=None, repr=False)
    """The body as it was written, if that had to be JSON but is not."""
    column: int | None = None
    """Where `json` starts on its line, if it stands there unquoted."""
    envelope: Json | None = field(default=None, repr=False)
    """The batch line that holds it."""

    @property
    def compatible(self) -> bool:
        return is_for_another_server(self.body, self.dialect, self.host)


@dataclass(frozen=True, slots=True)
class Unread(PastedRequest):
    """A request whose body could not be read."""

    text: str = field(repr=False)
    """The body as it was written, for the user to mend. Empty if it cannot be told from what is around it."""
    reason: str
    rule: str | None = None
    """The name of the finding, where the format says that this is a request. None if it only looks like one."""

    @property
    def compatible(self) -> bool:
        return is_for_another_server(_outline(self.text), self.dialect, self.host)


@dataclass(frozen=True, slots=True)
class OtherLine:
    """A batch line for an API that is none of the dialects, such as embeddings."""

    envelope: Json = field(repr=False)
    custom_id: str
    line: int = 1
    reason: str = "This batch line is for another API."


Item = Found | Unread | OtherLine


def found_in(body: Json, context: Context) -> Found:
    """The request for a body that was read. Its shape tells the dialect unless the context does."""
    findings = list(_repeats(body, ()))
    if findings:
        body = _plain(body)
    return Found(
        context.dialect or detect(body).name,
        body,
        api_version=context.api_version,
        betas=context.betas,
        host=context.host,
        findings=findings,
    )


def unread_in(text: str, context: Context, reason: str, rule: str | None = None) -> Unread:
    """The request for a body that could not be read. Its keys tell the dialect unless the context does."""
    return placed(Unread(detect(_outline(text)).name, text, reason, rule), context)


def placed[AnyRequest: PastedRequest](request: AnyRequest, context: Context) -> AnyRequest:
    """Fill in what a request lacks from its context. The context's dialect wins over the request's."""
    return replace(
        request,
        dialect=context.dialect or request.dialect,
        api_version=request.api_version or context.api_version,
        betas=context.betas if request.betas is None else request.betas,
        host=request.host or context.host,
    )


def with_finding[AnyRequest: PastedRequest](request: AnyRequest, finding: Finding) -> AnyRequest:
    return replace(request, findings=[*request.findings, finding])


def opens_body(text: str) -> bool:
    """Whether the text starts with an object whose first key is a field of a request."""
    key = _FIRST_KEY.match(text)
    return key is not None and key[1] in _FIELDS


def repeated_keys(text: str) -> list[Finding]:
    """Return a finding for each key that the JSON text gives more than once."""
    value, _ = read_json(text, text.index("{"))
    return list(_repeats(value, ()))


def _outline(text: str) -> Json:
    """Return the keys and the model of a body that does not parse, which is enough to detect its dialect."""
    outline: Json = dict.fromkeys(_KEY.findall(text))
    if model := _MODEL.search(text):
        outline["model"] = model[1]
    return outline


def _repeats(value: Any, path: Path) -> Iterator[Finding]:
    if type(value) is Repeated:
        for name in value.names:
            message = f"The key `{name[:60]}` is given more than once. Its last value is the one that is read."
            yield Finding(DUPLICATE_KEY, "warning", pointer_to((*path, name)), message)
    members = value.items() if isinstance(value, dict) else enumerate(value)
    for key, item in members:
        if isinstance(item, dict | list):
            yield from _repeats(item, (*path, key))


def _plain(value: Any) -> Any:
    """Copy a value, with a plain dict in place of each `Repeated`."""
    if isinstance(value, dict):
        return {name: _plain(item) for name, item in value.items()}
    return [*map(_plain, value)] if isinstance(value, list) else value
