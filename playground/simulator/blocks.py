"""The parts of a simulated reply other than text and calls: the vendor's own tools, citations and speech."""

import base64
import math
import struct

from playground.dialects.anthropic.simulate import document_citation, page_citation
from playground.dialects.shared.dialect import Dialect
from playground.model import media
from playground.model.conversation import Audio, Blob, Citation, Conversation, Document, Opaque, Part, Text, VendorTool


def vendor_work(conversation: Conversation, dialect: Dialect, question: str, seed: str) -> list[Part]:
    """Return the blocks of the tools that a vendor runs itself."""
    blocks = []
    if _has_vendor_tool(conversation, "web_search"):
        blocks += dialect.simulation.web_search(question, f"{seed}_search")
    if _has_vendor_tool(conversation, "code_execution"):
        blocks += dialect.simulation.code_execution(f"{seed}_code")
    return [Opaque(dialect.name, block) for block in blocks]


def citing_sentences(conversation: Conversation, seed: str) -> list[Part]:
    """Return a sentence for each source that the request lets a model cite.

    Citations are made in the form of Messages, which says the most. Other dialects' writers convert them.
    """
    sentence = "\n\nThis sentence cites the start of a document."
    parts: list[Part] = [Text(sentence, citations=[citation]) for citation in _document_citations(conversation, "")]
    if _has_vendor_tool(conversation, "web_search"):
        parts.append(Text("\n\nNo search was made, and this source is made up.", citations=[page_citation(seed)]))
    return parts


def citations_of(conversation: Conversation, quote: str) -> list[Citation] | None:
    """Return the citation of a scripted quote, if a document may be cited."""
    if not quote:
        return None
    return _document_citations(conversation, quote)[:1] or None


def speech(transcript: str, audio_format: str | None, seed: str) -> Audio:
    """Return half a second of a tone. It is WAV whatever was asked for, unless that is bare samples."""
    length = media.PCM_RATE // 2
    wave = [round(4000 * math.sin(n * 440 * math.tau / media.PCM_RATE)) for n in range(length)]
    data = struct.pack(f"<{length}h", *wave)
    media_type = "audio/pcm16"
    if audio_format != "pcm16":
        data = media.as_wav(data)
        media_type = "audio/wav"
    return Audio(Blob(media_type, base64.b64encode(data).decode()), transcript, f"audio_{seed}")


def _has_vendor_tool(conversation: Conversation, name: str) -> bool:
    return any(isinstance(tool, VendorTool) and tool.name == name for tool in conversation.tools)


def _document_citations(conversation: Conversation, quote: str) -> list[Citation]:
    documents = [part for message in conversation.messages for part in message.parts if isinstance(part, Document)]
    return [document_citation(document, index, quote) for index, document in enumerate(documents) if document.citable]
