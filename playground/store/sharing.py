"""A workspace as one JSON file. docs/storage.md describes its format."""

import json
import re
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace

from pydantic import ValidationError

from playground.model import body_secrets
from playground.model.conversation import Part, ToolResult
from playground.model.errors import InputError
from playground.model.jsontext import Json, decode, encode, parse
from playground.model.settings import Settings
from playground.model.workspace import MOST_PANES, Pane, Thread, Workspace
from playground.runs.connections import SIMULATOR
from playground.runs.run import Run
from playground.simulator.faults import FAULTS
from playground.store.database import build, plain
from playground.store.runs import put_together, taken_apart

FORMAT, VERSION = "llm-api-playground/workspace", 1

_SECRET = re.compile(r"\$PLAYGROUND_SECRET_[0-9A-F]{12}")
_NO_SECRET = "$PLAYGROUND_SECRET_000000000000"
_KEY = re.compile(r"[\w-]{1,64}", re.ASCII)


@dataclass(frozen=True, slots=True)
class Shared:
    name: str
    workspace: Workspace
    runs: list[Run]


def export(shared: Shared) -> bytes:
    runs = []
    for run in shared.runs:
        fields, responses = taken_apart(run)
        # Bytes that are not UTF-8 become lone surrogates, and come back as they were.
        bodies = {"request_body": run.request.body, "responses": responses}
        runs.append(fields | {name: data.decode(errors="surrogateescape") for name, data in bodies.items()})
    workspace = plain(_with_runs(shared.workspace, {run.key for run in shared.runs}))
    return encode(
        {"format": FORMAT, "version": VERSION, "name": shared.name, "workspace": workspace, "runs": runs}, indent=1
    )


def read(data: bytes, connections: Collection[str]) -> Shared:
    """A file names connections but never defines one, and cannot call up a secret that this machine holds."""
    file = parse(decode(data))
    if not isinstance(file, dict) or file.get("format") != FORMAT:
        raise InputError("This is not an exported workspace. A request body goes in the Debug page.")
    if file.get("version") != VERSION:
        raise InputError(
            f"This file has format {str(file.get('version'))[:20]}, from a newer release. Upgrade to open it."
        )
    try:
        conversation = body_secrets.masked(file["workspace"]["conversation"])
        cleared = _SECRET.sub(_NO_SECRET, json.dumps(file["workspace"] | {"conversation": conversation}))
        workspace, runs = build(Workspace, json.loads(cleared)), [_run(fields) for fields in file["runs"]]
        panes = tuple(_pane(pane, connections) for pane in workspace.panes)
        workspace = _with_runs(replace(workspace, panes=panes), {run.key for run in runs})
        _check(workspace)
        return Shared(str(file["name"])[:80], workspace, runs)
    except ValidationError as error:
        first = error.errors()[0]
        raise InputError(f"The file is damaged at `{'.'.join(map(str, first['loc']))}`: {first['msg']}.") from None
    except (AttributeError, LookupError, TypeError, ValueError) as error:
        raise InputError(f"The file is damaged: {error}.") from None


def _run(fields: Json) -> Run:
    request, responses = (fields[name].encode(errors="surrogateescape") for name in ("request_body", "responses"))
    request = body_secrets.masked_body(request, [])
    run = put_together(fields, _SECRET.sub(_NO_SECRET, request.decode("latin-1")).encode("latin-1"), responses)
    times = [time for each in run.attempts for time in (each.started, each.seconds or 0, *(c[0] for c in each.chunks))]
    if not times or not all(0 <= time < 1e11 for time in times) or not _KEY.fullmatch(run.key):
        raise ValueError("a run has no valid key or times")
    if not run.done or run.attempt.seconds is None:
        run.end_abruptly()
    return replace(run, origin="import", retry_at=None)


def _pane(pane: Pane, connections: Collection[str]) -> Pane:
    settings = build(Settings, pane.overrides)
    return replace(
        pane,
        connection=pane.connection if pane.connection in (None, *connections) else SIMULATOR,
        overrides={name: getattr(settings, name) for name in pane.overrides},
        extra_body=body_secrets.masked(pane.extra_body),
        fault=pane.fault if pane.fault in FAULTS else None,
    )


def _with_runs(workspace: Workspace, keys: set[str]) -> Workspace:
    panes = (pane if keys >= set(pane.thread.run_keys) else replace(pane, thread=Thread()) for pane in workspace.panes)
    return replace(workspace, panes=tuple(panes))


def _check(workspace: Workspace) -> None:
    """Pages and edits tell things apart by their keys."""
    conversation = workspace.conversation
    if not 1 <= len(workspace.panes) <= MOST_PANES or not 1 <= workspace.most_rounds <= 100:
        raise ValueError(f"it needs 1 to {MOST_PANES} panes, and a limit of 1 to 100 rounds")
    if not all(_KEY.fullmatch(pane.key) for pane in workspace.panes):
        raise ValueError("a pane has no valid key")
    groups = (
        [pane.key for pane in workspace.panes],
        [key for pane in workspace.panes for key in pane.thread.run_keys],
        [tool.key for tool in conversation.tools],
        [message.key for message in conversation.messages],
        [key for message in conversation.messages for key in _part_keys(message.parts)],
        [mock.key for mocks in workspace.mocks.values() for mock in mocks],
    )
    for keys in groups:
        for key, uses in Counter(keys).most_common(1):
            if uses > 1:
                raise ValueError(f"the key `{key[:40]}` is used twice")


def _part_keys(parts: list[Part]) -> Iterator[str]:
    for part in parts:
        yield part.key
        yield from _part_keys(part.content) if isinstance(part, ToolResult) else ()
