"""A workspace as one JSON file. docs/storage.md describes its format."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from typing import Any

from pydantic import ValidationError

from playground.connections.connection import SIMULATOR
from playground.dialects.registry import DIALECTS
from playground.model.body_secrets import replace_in_body, replace_in_value
from playground.model.conversation import Part, ToolResult
from playground.model.errors import InputError
from playground.model.jsontext import Json, decode, encode, leaves, parse
from playground.model.secret_text import PLACEHOLDER, StandIn, new_placeholder, replace_keys
from playground.model.settings import Settings
from playground.model.workspace import MAX_PANES, Pane, Thread, Workspace
from playground.runs.redaction import Redactor
from playground.runs.run import Attempt, Run
from playground.simulator.faults import FAULTS
from playground.store.migrations import EXPORT_VERSION, upgrade_export
from playground.store.records import build, plain
from playground.store.runs import run_from_json, run_to_json

FORMAT = "llm-api-playground/workspace"

_RAW_FIELDS = {"wire", "fields", "parameters", "arguments", "settings"}
"""These hold the user's own JSON, in which a key may have any name."""
_KEY = re.compile(r"[\w-]{1,64}", re.ASCII)


@dataclass(frozen=True, slots=True)
class Shared:
    """What an exported file holds."""

    name: str
    workspace: Workspace
    runs: list[Run]


def export(shared: Shared) -> bytes:
    """Write a workspace. Any secret that is still in it, such as a key in a message, becomes a placeholder."""
    placeholders: dict[str, str] = defaultdict(new_placeholder)
    workspace = _with_runs(shared.workspace, {run.key for run in shared.runs}).without_unused_tool_data()
    fields = _without_secrets(plain(workspace), placeholders.__getitem__)
    runs = [_run_without_secrets(run, placeholders) for run in shared.runs if run.key in workspace.run_keys]
    file = {"format": FORMAT, "version": EXPORT_VERSION, "name": shared.name, "workspace": fields}
    return encode(file | {"runs": [run_to_json(run) for run in runs]}, indent=1)


def read(data: bytes, connections: Collection[str]) -> Shared:
    """Read an exported workspace.

    A file names connections but never defines one. Its placeholders get new names, so that it cannot call up a secret
    that this machine holds, and the user is asked for each.
    """
    file = parse(decode(data))
    if not isinstance(file, dict) or file.get("format") != FORMAT:
        raise InputError("This is not an exported workspace. A request body goes in the Debug page.")
    if file.get("version") not in range(1, EXPORT_VERSION + 1):
        version = str(file.get("version"))[:20]
        raise InputError(f"This file has format {version}, from a newer release. Upgrade to open it.")
    try:
        return _shared(upgrade_export(file), connections)
    except ValidationError as error:
        first = error.errors()[0]
        raise InputError(f"The file is damaged at `{'.'.join(map(str, first['loc']))}`: {first['msg']}.") from None
    except (AttributeError, LookupError, TypeError, ValueError) as error:
        raise InputError(f"The file is damaged: {error}.") from None


def _shared(file: Json, connections: Collection[str]) -> Shared:
    new_names: dict[str, str] = defaultdict(new_placeholder)
    placeholders: dict[str, str] = defaultdict(new_placeholder)

    def renamed(text: str) -> str:
        return PLACEHOLDER.sub(lambda found: new_names[found[0]], text)

    for path, value in leaves(file["workspace"]["conversation"]):
        if path[-1] == "dialect" and not _RAW_FIELDS.intersection(path):
            _check_dialect(value, ".".join(map(str, path)))
    fields = json.loads(renamed(json.dumps(file["workspace"])))
    workspace = build(Workspace, _without_secrets(fields, placeholders.__getitem__))
    runs = [_run(fields | {"request_body": renamed(fields["request_body"])}) for fields in file["runs"]]
    runs = [_run_without_secrets(run, placeholders) for run in runs]
    panes = tuple(_pane(pane, connections) for pane in workspace.panes)
    workspace = _with_runs(replace(workspace, panes=panes), {run.key for run in runs})
    _check(workspace)
    return Shared(str(file["name"])[:80], workspace, runs)


def _without_secrets(workspace: Json, stand_in: StandIn) -> Any:
    conversation = replace_in_value(workspace["conversation"], stand_in)
    panes = [replace_in_value(pane, stand_in) for pane in workspace["panes"]]
    text = json.dumps(workspace | {"conversation": conversation, "panes": panes})
    return json.loads(replace_keys(text, stand_in))


def _run_without_secrets(run: Run, placeholders: dict[str, str]) -> Run:
    """Return a run with placeholders in its request, and their secrets masked in its responses."""
    text = replace_in_body(run.request.body.decode(errors="surrogateescape"), placeholders.__getitem__)
    request = replace(run.request, body=text.encode(errors="surrogateescape"))
    attempts = [_redacted(attempt, Redactor(placeholders)) for attempt in run.attempts]
    return replace(run, request=request, attempts=attempts)


def _redacted(attempt: Attempt, redactor: Redactor) -> Attempt:
    if attempt.is_success:
        redactor.expect_reply()
    chunks = [(seconds, redactor.feed(chunk)) for seconds, chunk in attempt.chunks]
    rest = redactor.close()
    if rest:
        chunks.append((chunks[-1][0], rest))
    return replace(attempt, chunks=chunks)


def _run(fields: Json) -> Run:
    run = run_from_json(fields)
    _check_dialect(run.request.dialect, "a run's dialect")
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
        fault=pane.fault if pane.fault in FAULTS else None,
    )


def _with_runs(workspace: Workspace, keys: set[str]) -> Workspace:
    """End each thread before the first of its runs that is not among `keys`."""
    for pane in workspace.panes:
        missing = [key for key in pane.thread.run_keys if key not in keys]
        if missing:
            thread = pane.thread.before(pane.thread.turns.index(missing[0]))
            workspace = workspace.with_pane(pane.key, thread=thread if thread.run_keys else Thread())
    return workspace


def _check(workspace: Workspace) -> None:
    """Refuse a workspace that the pages could not show. They tell things apart by their keys."""
    conversation = workspace.conversation
    if not 1 <= len(workspace.panes) <= MAX_PANES or not 1 <= workspace.max_rounds <= 100:
        raise ValueError(f"it needs 1 to {MAX_PANES} panes, and a limit of 1 to 100 rounds")
    if not all(_KEY.fullmatch(pane.key) for pane in workspace.panes):
        raise ValueError("a pane has no valid key")
    for index, pane in enumerate(workspace.panes):
        _check_dialect(pane.dialect, f"panes.{index}.dialect")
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


def _check_dialect(name: object, place: str) -> None:
    if name not in DIALECTS:
        raise ValueError(f"{place} is `{str(name)[:40]}`, which this release does not know")


def _part_keys(parts: list[Part]) -> Iterator[str]:
    for part in parts:
        yield part.key
        if isinstance(part, ToolResult):
            yield from _part_keys(part.content)
