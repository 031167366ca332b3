"""Messages turns and blocks to neutral ones."""

from typing import Any

from playground.dialects.anthropic.field_map import DIALECT, source_type
from playground.dialects.shared.caching import CONTROL, take_mark
from playground.dialects.shared.reading import expected, string, take, take_objects, unread
from playground.model.conversation import (
    Blob,
    Citation,
    Document,
    Image,
    Message,
    Opaque,
    Part,
    Source,
    Text,
    Thinking,
    Tool,
    ToolCall,
    ToolResult,
    Uploaded,
)
from playground.model.jsontext import Json

_ROLES = ("user", "assistant", "system")


def read_message(message: Any, at: str, model: str | None) -> Message:
    if not isinstance(message, dict):
        raise expected("a message object", at)
    role = message.get("role")
    content = message.get("content")
    if role not in _ROLES or content is None:
        return Message("tool", [Opaque(DIALECT, message, key=at)], key=at)
    read = Message(role, read_content(content, f"{at}/content", model), key=at)
    if len(message) > 2:
        read.extra = unread(DIALECT, {name: message[name] for name in message if name not in ("role", "content")})
    return read


def read_content(content: Any, at: str, model: str | None) -> list[Part]:
    if isinstance(content, str):
        return [Text(content, key=at)]
    if isinstance(content, list):
        return [_block(block, f"{at}/{index}", model) for index, block in enumerate(content)]
    raise expected("text or an array of blocks", at)


def _block(block: Any, at: str, model: str | None) -> Part:
    if not isinstance(block, dict):
        return Opaque(DIALECT, block, key=at)
    rest = block.copy()
    kind = rest.pop("type", None)
    if kind in ("thinking", "redacted_thinking"):
        return Thinking(string(block.get("thinking")) or "", DIALECT, block, model, key=at)
    part = _part(kind, rest, at, model)
    if part is None:
        return Opaque(DIALECT, block, _stand_ins(block, at), key=at)
    if rest:
        part.cache = take_mark(rest, CONTROL)
        part.extra = unread(DIALECT, rest)
    return part


def _part(kind: Any, rest: Json, at: str, model: str | None) -> Part | None:
    """Read a block, taking its known fields out of `rest`. None for one that is unknown or malformed."""
    if kind == "text":
        return _text(rest, at)
    if kind == "tool_use":
        return _call(rest, at)
    if kind == "tool_result":
        return _result(rest, at, model)
    if kind == "image":
        source = _source(rest.pop("source", None))
        return Image(source, key=at) if source else None
    if kind == "document":
        return _document(rest, at)
    return None


def _text(rest: Json, at: str) -> Text | None:
    text = rest.pop("text", None)
    if type(text) is not str:
        return None
    return Text(text, citations=_citations(rest, at), key=at)


def _call(rest: Json, at: str) -> ToolCall | None:
    call_id = rest.pop("id", None)
    name = rest.pop("name", None)
    arguments = rest.pop("input", None)
    if type(call_id) is str and type(name) is str and type(arguments) is dict:
        return ToolCall(call_id, name, arguments, key=at)
    return None


def _result(rest: Json, at: str, model: str | None) -> ToolResult | None:
    call_id = rest.pop("tool_use_id", None)
    if type(call_id) is not str:
        return None
    given = rest.pop("content", None)
    content = [] if given is None else read_content(given, f"{at}/content", model)
    is_error = take(rest, "is_error", bool) or False
    return ToolResult(call_id, content, is_error, key=at)


def _document(rest: Json, at: str) -> Document | None:
    source = _source(rest.pop("source", None))
    if not source:
        return None
    is_switch = rest.get("citations") in ({"enabled": True}, {"enabled": False})
    citable = rest.pop("citations")["enabled"] if is_switch else None
    return Document(source, take(rest, "title", str), citable, key=at)


def _source(source: Any) -> Source | None:
    match source:
        case {"type": "url", "url": str(url), **rest} if not rest:
            return url
        case {"type": "file", "file_id": str(file_id), **rest} if not rest:
            return Uploaded("anthropic", file_id)
        case {"type": kind, "media_type": str(media_type), "data": str(data), **rest} if not rest:
            return Blob(media_type, data) if kind == source_type(media_type) else None
    return None


def _citations(rest: Json, at: str) -> list[Citation] | None:
    given = take_objects(rest, "citations")
    return [_citation(raw, f"{at}/citations/{index}") for index, raw in enumerate(given)] or None


def _citation(raw: Json, at: str) -> Citation:
    title = string(raw.get("title")) or string(raw.get("document_title"))
    number = raw.get("document_index")
    if isinstance(number, int):
        title = title or f"Document {number + 1}"
    if page := raw.get("start_page_number"):
        title = f"{title}, page {page}"
    return Citation(DIALECT, raw, at, title, string(raw.get("url")), string(raw.get("cited_text")))


def _stand_ins(block: Json, at: str) -> list[Text | Image | Tool] | None:
    """Return the plain content inside a block that only Messages has, for other dialects to send."""
    match block:
        case {"type": "search_result" | "compaction", "content": str() | list() as content}:
            inside = f"{at}/content"
        case {"type": "document", "source": {"type": "content", "content": str() | list() as content}}:
            inside = f"{at}/source/content"
        case _:
            return None
    names = [name for name in ("title", "source", "context") if isinstance(block.get(name), str)]
    parts = [*(Text(block[name], key=f"{at}/{name}") for name in names), *read_content(content, inside, None)]
    return [part for part in parts if isinstance(part, Text | Image)]
