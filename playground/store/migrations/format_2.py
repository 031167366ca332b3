"""Format 2: canonical digests, typed drafts, attachments in rows of their own, and deletion that can be undone."""

import json
import re
import sqlite3
from collections.abc import Callable
from contextlib import suppress
from dataclasses import is_dataclass, replace
from functools import partial
from typing import Any

from playground.model.conversation import Conversation, Message, Thinking, digest_of, fingerprint
from playground.model.jsontext import Json
from playground.model.workspace import Thread, Workspace
from playground.runs.parsed_run import ParsedRun
from playground.runs.run import Run
from playground.store.messages import write_messages
from playground.store.records import build, dump, plain
from playground.store.runs import read_run, run_from_json

_SCHEMA = (
    "ALTER TABLE workspaces ADD COLUMN deleted REAL",
    "CREATE TABLE message_media (workspace TEXT, message TEXT, digest TEXT, PRIMARY KEY (workspace, message, digest))",
    "ALTER TABLE history ADD COLUMN is_done INTEGER DEFAULT 1",
    "UPDATE history SET is_done = 0 WHERE json_valid(entry) "
    "AND json_extract(entry, '$.state') IN ('Waiting', 'Streaming', 'Retrying')",
    "CREATE INDEX history_not_done ON history (key) WHERE NOT is_done",
)
_CALL_KEY = re.compile(r"[0-9a-f]{12}\.\d+")

_NODE = "key extra cache "
_FORMAT_1_FIELDS = {
    "Extra": "dialect fields",
    "CacheMark": "ttl field",
    "Blob": "media_type data",
    "Uploaded": "vendor id",
    "Citation": "dialect wire key title url quote span",
    "Node": _NODE,
    "Text": _NODE + "text refusal citations logprobs item kind",
    "Image": _NODE + "source detail kind",
    "Document": _NODE + "source title citable kind",
    "Audio": _NODE + "source transcript id kind",
    "ToolCall": _NODE + "id name arguments freeform kind",
    "ToolResult": _NODE + "call_id content is_error kind",
    "Thinking": _NODE + "text dialect wire model context kind",
    "Tool": _NODE + "name description parameters strict strict_by_default freeform kind",
    "VendorTool": _NODE + "name allowed_domains location context_size spelled kind",
    "Opaque": _NODE + "dialect wire stand_ins kind",
    "Message": _NODE + "role parts",
}

Contexts = dict[str, str]
"""Maps the format 1 fingerprint of each prefix of a conversation to its format 2 fingerprint."""


def upgrade_database(sql: sqlite3.Connection) -> None:
    for statement in _SCHEMA:
        sql.execute(statement)
    contexts: Contexts = {}
    for (workspace_id,) in sql.execute("SELECT id FROM workspaces").fetchall():
        with suppress(ValueError, LookupError, TypeError):  # a damaged one is left as it is, and reported when opened
            _upgrade_workspace_rows(sql, workspace_id, contexts)
    query = "SELECT key, json_extract(data, '$.context') FROM runs WHERE json_valid(data)"
    changed = [(contexts[old], key) for key, old in sql.execute(query) if old in contexts]
    sql.executemany("UPDATE runs SET data = json_set(data, '$.context', ?) WHERE key = ?", changed)


def upgrade_export(file: Json) -> Json:
    recorded = {run.key: run for run in map(run_from_json, file["runs"])}
    contexts: Contexts = {}
    workspace = _upgraded(file["workspace"], recorded.get, contexts)
    runs = [run | {"context": contexts.get(run["context"], run["context"])} for run in file["runs"]]
    return file | {"workspace": plain(workspace), "runs": runs}


def _upgrade_workspace_rows(sql: sqlite3.Connection, workspace_id: str, contexts: Contexts) -> None:
    data, digests = sql.execute("SELECT data, digests FROM workspaces WHERE id = ?", (workspace_id,)).fetchone()
    rows = dict(sql.execute("SELECT digest, data FROM messages WHERE workspace = ?", (workspace_id,)))
    fields = json.loads(data)
    fields["conversation"]["messages"] = [json.loads(rows[digest]) for digest in digests.split()]
    workspace = _upgraded(fields, partial(_readable_run, sql), contexts)
    messages = workspace.conversation.messages
    data = dump(replace(workspace, conversation=workspace.conversation.replace(messages=[])))
    digests = " ".join(message.digest for message in messages)
    write_messages(sql, workspace_id, messages, set(rows))
    sql.execute("UPDATE workspaces SET data = ?, digests = ? WHERE id = ?", (data, digests, workspace_id))


def _readable_run(sql: sqlite3.Connection, key: str) -> Run | None:
    try:
        return read_run(sql, key)
    except ValueError, LookupError, TypeError:
        return None


def _upgraded(fields: Json, recorded: Callable[[str], Run | None], contexts: Contexts) -> Workspace:
    """Return the workspace in format 2, and add the fingerprints of its conversation and threads to `contexts`."""
    new_fields = _typed_drafts(fields["drafts"]) | {"max_rounds": fields["most_rounds"]}
    workspace = build(Workspace, fields | new_fields)
    conversation = workspace.conversation
    for pane in workspace.panes:
        _rebound(_with_thread(conversation, pane.thread, recorded), contexts)
    return replace(workspace, conversation=_rebound(conversation, contexts))


def _typed_drafts(drafts: dict[str, str]) -> Json:
    """Sort format 1's drafts, which stood under names such as `schema/KEY`, into their fields."""
    typed: Json = {"schema_drafts": {}, "result_drafts": {}, "last_results": {}}
    for name, text in drafts.items():
        kind, _, key = name.partition("/")
        if kind == "schema":
            typed["schema_drafts"][key] = text
        elif kind == "failed":
            typed["result_drafts"].setdefault(key, {})["is_error"] = text == "yes"
        elif _CALL_KEY.fullmatch(key):
            typed["result_drafts"].setdefault(key, {})["text"] = text
        else:
            typed["last_results"][key] = text
    return typed


def _with_thread(conversation: Conversation, thread: Thread, recorded: Callable[[str], Run | None]) -> Conversation:
    """Return the conversation as a pane's thread went on from it."""
    keys = [message.key for message in conversation.messages]
    end = keys.index(thread.after) + 1 if thread.after in keys else len(keys)
    messages = conversation.messages[:end]
    for turn in thread.turns:
        if isinstance(turn, Message):
            messages.append(turn)
            continue
        run = recorded(turn)
        reply = ParsedRun(run).message if run else None
        if reply:
            messages.append(reply)
    return conversation.replace(messages=messages)


def _rebound(conversation: Conversation, contexts: Contexts) -> Conversation:
    """Bind each thinking part to the new fingerprint of what came before it. Edited ones stay edited."""
    old = _format_1_digest(conversation.tools)
    contexts[old] = digest_of(conversation.tools)
    messages = []
    for message in conversation.messages:
        parts = [
            replace(part, context=contexts.get(part.context, part.context))
            if isinstance(part, Thinking) and part.context
            else part
            for part in message.parts
        ]
        rebound = replace(message, parts=parts)
        messages.append(rebound)
        new = rebound.context_after(contexts[old])
        old = fingerprint((old + _format_1_digest(message)).encode())
        contexts[old] = new
    return conversation.replace(messages=messages)


def _format_1_digest(value: object) -> str:
    return fingerprint(_format_1_repr(value).encode())


def _format_1_repr(value: Any) -> str:
    """Return what `repr` gave in format 1, whatever fields the classes have gained since."""
    if isinstance(value, list):
        return f"[{', '.join(map(_format_1_repr, value))}]"
    if not is_dataclass(value):
        return repr(value)
    kind = type(value).__name__
    fields = [f"{name}={_format_1_repr(getattr(value, name))}" for name in _FORMAT_1_FIELDS[kind].split()]
    return f"{kind}({', '.join(fields)})"
