"""The parts of a simulated reply that each dialect spells in its own way."""

import base64
import math
import struct

from playground.model import media
from playground.model.conversation import (
    Audio,
    Blob,
    Citation,
    Conversation,
    DialectName,
    Document,
    Opaque,
    Part,
    Text,
    Thinking,
    VendorTool,
)
from playground.model.jsontext import Json

_PAGE = {"url": "https://example.com/", "title": "A simulated page"}
_CODE, _OUTPUT = "print('Simulated: no code was run.')", "Simulated: no code was run.\n"


def thinking(conversation: Conversation, dialect: DialectName, text: str, seed: str) -> list[Part]:
    settings = conversation.settings
    if dialect == "anthropic" and settings.thinking in ("adaptive", "enabled"):
        text = "" if settings.thinking_display == "omitted" else text
        return [Thinking(text, dialect, {"type": "thinking", "thinking": text, "signature": seed})]
    if dialect == "openai-responses" and (settings.effort or settings.thinking_display) not in (None, "none"):
        summary = [{"type": "summary_text", "text": text}] if settings.thinking_display else []
        item = {"id": f"rs_{seed}", "type": "reasoning", "summary": summary, "encrypted_content": seed}
        return [Thinking(text, dialect, item)]
    return []


def vendor_work(conversation: Conversation, dialect: DialectName, question: str, seed: str) -> list[Part]:
    """The blocks of the tools that a vendor runs itself."""
    names = {tool.name for tool in conversation.tools if isinstance(tool, VendorTool)}
    blocks = _search(dialect, question, f"{seed}_search") if "web_search" in names else []
    blocks += _code(dialect, f"{seed}_code") if "code_execution" in names else []
    return [Opaque(dialect, block) for block in blocks]


def _search(dialect: DialectName, query: str, seed: str) -> list[Json]:
    if dialect == "anthropic":
        found = [{"type": "web_search_result", "encrypted_content": seed, **_PAGE}]
        return _server_use("web_search", {"query": query}, found, seed)
    call = {"id": f"ws_{seed}", "type": "web_search_call", "status": "completed"}
    return [call | {"action": {"type": "search", "query": query}}] if dialect == "openai-responses" else []


def _code(dialect: DialectName, seed: str) -> list[Json]:
    if dialect == "anthropic":
        ran = {"type": "code_execution_result", "stdout": _OUTPUT, "stderr": "", "return_code": 0, "content": []}
        return _server_use("code_execution", {"code": _CODE}, ran, seed)
    call = {"id": f"ci_{seed}", "type": "code_interpreter_call", "status": "completed", "container_id": seed}
    return [call | {"code": _CODE, "outputs": [{"type": "logs", "logs": _OUTPUT}]}]


def _server_use(name: str, arguments: Json, result: object, seed: str) -> list[Json]:
    return [
        {"type": "server_tool_use", "id": f"srvtoolu_{seed}", "name": name, "input": arguments},
        {"type": f"{name}_tool_result", "tool_use_id": f"srvtoolu_{seed}", "content": result},
    ]


def cited(conversation: Conversation, dialect: DialectName, seed: str) -> list[Part]:
    """A sentence for each source that the request lets a model cite."""
    sentence = "\n\nThis sentence cites the start of a document."
    said: list[Part] = [Text(sentence, citations=[citation]) for citation in _citations(conversation, "")]
    if any(isinstance(tool, VendorTool) and tool.name == "web_search" for tool in conversation.tools):
        wire = {"type": "web_search_result_location", "cited_text": "Simulated.", "encrypted_index": seed, **_PAGE}
        citation = Citation("anthropic", wire, seed, _PAGE["title"], _PAGE["url"])
        said.append(Text("\n\nNo search was made, and this source is made up.", citations=[citation]))
    return said


def quoted(conversation: Conversation, quote: str) -> list[Citation] | None:
    citations = _citations(conversation, quote) if quote else []
    return citations[:1] or None


def _citations(conversation: Conversation, quote: str) -> list[Citation]:
    parts = (part for message in conversation.messages for part in message.parts)
    citations = []
    for index, document in enumerate(part for part in parts if isinstance(part, Document)):
        place: Json = {"type": "page_location", "start_page_number": 1, "end_page_number": 2}
        cited = quote or "Simulated: it was not read."
        if isinstance(document.source, Blob) and document.source.media_type == "text/plain":
            cited = document.source.data[:80]
            place = {"type": "char_location", "start_char_index": 0, "end_char_index": len(cited)}
        wire = place | {"cited_text": cited, "document_index": index, "document_title": document.title}
        citations += [Citation("anthropic", wire, document.key)] if document.citable else []
    return citations


def speech(transcript: str, audio_format: str | None, seed: str) -> Audio:
    """Half a second of a tone. It is WAV whatever was asked for, unless that is bare samples."""
    wave = (round(4000 * math.sin(n * 440 * math.tau / media.PCM_RATE)) for n in range(media.PCM_RATE // 2))
    samples = struct.pack(f"<{media.PCM_RATE // 2}h", *wave)
    kind, data = ("audio/pcm16", samples) if audio_format == "pcm16" else ("audio/wav", media.as_wav(samples))
    return Audio(Blob(kind, base64.b64encode(data).decode()), transcript, f"audio_{seed}")
