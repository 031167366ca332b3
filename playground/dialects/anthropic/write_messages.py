"""Neutral messages to Messages turns and blocks."""

from typing import Any

from playground.dialects.anthropic.field_map import CACHE_LIFETIMES, DIALECT, source_type
from playground.dialects.shared import parts as shared
from playground.dialects.shared.caching import CONTROL, write_mark
from playground.dialects.shared.write_context import WriteContext
from playground.model import media
from playground.model.conversation import (
    Audio,
    Blob,
    Document,
    Image,
    Message,
    Node,
    Opaque,
    Part,
    Source,
    Text,
    Thinking,
    ToolCall,
    ToolResult,
    Uploaded,
)
from playground.model.jsontext import Json, present

_ROLES = {"user": "user", "tool": "user", "assistant": "assistant", "system": "system", "developer": "system"}
_NOT_IN: dict[str, tuple[type, ...]] = {
    "user": (ToolCall,),
    "assistant": (Image, Document, ToolResult),
    "system": (Image, Document, ToolCall, ToolResult),
}


class Writer:
    """Writes turns and blocks, and keeps track of those with a cache breakpoint."""

    def __init__(self, context: WriteContext) -> None:
        self.context = context
        self.marked: list[tuple[Node, Json]] = []
        """What has a cache breakpoint, in the order that it was written."""

    def place(self, node: Node, raw: Json, at: str) -> Json:
        if node.cache:
            write_mark(node, raw, CONTROL, CACHE_LIFETIMES, self.context)
            self.marked.append((node, raw))
        return self.context.place(node, raw, at)

    def system(self, prompt: list[Message]) -> str | list[Any]:
        for message in prompt:
            self.context.places[message.key] = "/system"
            self.context.discard(message.extra, message.key)
        return self._content([part for message in prompt for part in message.parts], "/system", "system")

    def messages(self, messages: list[Message]) -> list[Any]:
        """Write the turns. Tool results that follow one another share one user turn."""
        context = self.context
        written: list[Any] = []
        results: list[Any] | None = None  # the blocks of the user turn that is gathering tool results
        for message in messages:
            parts = message.parts
            role = _ROLES[message.role]
            first = parts[0] if parts else None
            if type(first) is Opaque and message.role == "tool":
                context.opaque(first, "item", written, "/messages")
                continue
            if results is not None and type(first) is ToolResult:
                at = f"/messages/{len(written) - 1}"
                context.places[message.key] = at
                context.discard(message.extra, message.key)
                self.blocks(parts, results, f"{at}/content", role)
                continue
            at = f"/messages/{len(written)}"
            content = self._content(parts, f"{at}/content", role)
            if not content and not context.round_trip:
                context.leave_out(message)
                continue
            written.append(context.place(message, {"role": role, "content": content}, at))
            results = None
            if type(first) is ToolResult and isinstance(content, list) and self._takes_more_results(message):
                results = content
        return written

    def _takes_more_results(self, message: Message) -> bool:
        stays_as_read = self.context.round_trip and message.role == "user"
        return type(message.parts[-1]) is ToolResult and not stays_as_read

    def _content(self, parts: list[Part], at: str, role: str) -> str | list[Any]:
        """Write content as a string if that can hold it, or else as blocks."""
        only = parts[0] if len(parts) == 1 else None
        if type(only) is Text:
            is_plain = not (only.extra or only.cache or only.refusal or only.citations or only.logprobs)
            if is_plain and (only.text.strip() or self.context.round_trip):
                self.context.places[only.key] = at
                return only.text
        return self.blocks(parts, [], at, role)

    def blocks(self, parts: list[Part], written: list[Any], at: str, role: str) -> list[Any]:
        for part in parts:
            if type(part) is Opaque:
                self.context.opaque(part, "part", written, at)
            elif type(part) in _NOT_IN[role] and not self.context.round_trip:
                self.context.dropped(part.key, f"A message of role `{role}` cannot hold this {part.kind}.")
            else:
                place = f"{at}/{len(written)}"
                if raw := self._block(part, place):
                    written.append(self.place(part, raw, place))
        return written

    def _block(self, part: Part, at: str) -> Json | None:
        context = self.context
        if type(part) is ToolCall:
            return {"type": "tool_use", "id": part.id, "name": part.name, "input": _input(part, context)}
        if type(part) is ToolResult:
            return self._result(part, at)
        if type(part) is Text and (part.text.strip() or context.round_trip):
            return text_block(part, context)
        match part:
            case Text():
                context.dropped(part.key, "Messages refuses blank text.")
            case Image() | Document() if not shared.is_reachable(part, "anthropic", context):
                pass
            case Image():
                return _image(part, context)
            case Document():
                return _document(part, context)
            case Thinking() if part.dialect == DIALECT:
                return dict(part.wire)
            case Audio(transcript=str(transcript)) if transcript.strip():
                context.changed(part.key, "Messages has no audio, so its transcript is sent.")
                return {"type": "text", "text": transcript}
            case Audio():
                context.dropped(part.key, "Messages has no audio.")
            case _:
                context.dropped(part.key, "Messages takes only thinking that Anthropic has signed.")
        return None

    def _result(self, result: ToolResult, at: str) -> Json:
        raw: Json = {"type": "tool_result", "tool_use_id": result.call_id}
        if content := self._content(result.content, f"{at}/content", "user"):
            raw["content"] = content
        if result.is_error:
            raw["is_error"] = True
            if not content or not all(type(part) is Text for part in result.content):
                self.context.problem("A tool result that is marked as an error must hold text, and only text.")
        return raw


def text_block(text: Text, context: WriteContext) -> Json:
    if text.refusal:
        context.changed(text.key, "Messages has no refusal field, so this goes as text.")
    if text.item:
        context.discard(text.item.extra, text.item.key)
    shared.drop_logprobs(text, context)
    block: Json = {"type": "text", "text": text.text}
    if text.citations:
        block |= present(citations=shared.citations(text, context) or None)
    return block


def _input(call: ToolCall, context: WriteContext) -> Json:
    if call.freeform:
        context.changed(call.key, "Messages has no plain-text calls, so the text goes under `input`.")
    arguments = call.input
    if arguments is not None:
        return arguments
    reason = "Messages takes only an object as a call's input, so malformed arguments go under `invalid_json`."
    context.changed(call.key, reason, "arguments")
    return {"invalid_json": call.arguments}


def _image(image: Image, context: WriteContext) -> Json | None:
    source = image.source
    if isinstance(source, Blob) and not context.round_trip:
        real_type = media.sniff_image(source.data) or source.media_type
        if real_type not in media.IMAGE_TYPES:
            context.dropped(image.key, f"Messages takes no {real_type} image. Convert it to PNG or JPEG.")
            return None
        if real_type != source.media_type:
            context.changed(image.key, f"The image is labelled {source.media_type} but holds {real_type}.")
            source = Blob(real_type, source.data)
    if image.detail:
        context.dropped(image.key, "Messages has no image `detail`.", "detail")
    return {"type": "image", "source": _source(source)}


def _document(document: Document, context: WriteContext) -> Json | None:
    source = document.source
    if (
        isinstance(source, Blob)
        and source.media_type not in ("application/pdf", "text/plain")
        and not context.round_trip
    ):
        context.dropped(document.key, f"Messages takes no {source.media_type} document. Convert it to PDF or text.")
        return None
    shared.note_encoding(document, "plain text", context)
    citations = None if document.citable is None else {"enabled": document.citable}
    return present(type="document", source=_source(source), title=document.title, citations=citations)


def _source(source: Source) -> Json:
    if isinstance(source, str):
        return {"type": "url", "url": source}
    if isinstance(source, Uploaded):
        return {"type": "file", "file_id": source.id}
    return {"type": source_type(source.media_type), "media_type": source.media_type, "data": source.data}
