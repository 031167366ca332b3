"""Steps that writers share, for the parts and tools that a dialect cannot hold in full."""

from collections.abc import Callable
from dataclasses import replace

from playground.dialects.shared.caching import drop_mark
from playground.dialects.shared.write_context import WriteContext
from playground.model.conversation import (
    Audio,
    Blob,
    Citation,
    Document,
    Image,
    Part,
    Text,
    ToolResult,
    Uploaded,
    VendorTool,
)
from playground.model.jsontext import Json, step

MEDIA = frozenset({Image, Document, Audio})
_URL_CITATION_FIELDS = ("type", "url_citation", "url", "title", "start_index", "end_index")


def result_parts(result: ToolResult, parts: list[Part], context: WriteContext) -> list[Part]:
    """Return a result's content with its error flag and cache mark moved in, for dialects that have no other place."""
    if result.is_error:
        first = parts[0] if parts else None
        if isinstance(first, Text):
            parts = [replace(first, text=f"Error: {first.text}"), *parts[1:]]
        else:
            parts = [Text("Error"), *parts]
        reason = f"{context.target.title} has no error flag, so the result's text starts with `Error`."
        context.changed(result.key, reason, "is_error")
    last = parts[-1] if parts else None
    if result.cache and isinstance(last, Text) and not last.cache:
        return [*parts[:-1], replace(last, cache=result.cache, key=result.key if not last.extra else last.key)]
    drop_mark(result, context)
    return parts


def without_media(parts: list[Part], context: WriteContext) -> list[Part]:
    kept: list[Part] = []
    for part in parts:
        if type(part) in MEDIA:
            context.dropped(part.key, f"Only a user's message or a tool's result can hold this {part.kind}.")
        else:
            kept.append(part)
    return kept


def is_reachable(part: Image | Document, vendor: str, context: WriteContext) -> bool:
    """Whether the vendor can get at the part's file. Reports what is lost."""
    if isinstance(part.source, Uploaded) and part.source.vendor != vendor:
        context.dropped(
            part.key, f"Only the vendor that holds an uploaded file knows its id. Attach the {part.kind} itself."
        )
        return False
    if isinstance(part, Document) and part.citable and vendor != "anthropic":
        context.dropped(part.key, f"{context.target.title} does not cite documents.", "citable")
    return True


def file_name(document: Document, default: str, context: WriteContext) -> Json:
    """Return the `filename` field of a document, with a default where one is needed."""
    if document.title is None and not context.round_trip:
        context.added(document.key, "A file needs a name.", "title")
        return {"filename": default}
    return {} if document.title is None else {"filename": document.title}


def as_text(document: Document, text: str, context: WriteContext) -> str:
    context.changed(document.key, f"{context.target.title} takes only PDF files, so this document goes as text.")
    return f"{document.title}\n\n{text}" if document.title else text


def note_encoding(document: Document, form: str, context: WriteContext) -> None:
    is_text = isinstance(document.source, Blob) and document.source.media_type == "text/plain"
    if is_text and context.source not in (None, context.target.dialect):
        context.changed(document.key, f"{context.target.title} takes a text document as {form}.")


def citations(
    text: Text, context: WriteContext, wrap: Callable[[Json], Json] | None = None, offset: int = 0
) -> list[Json]:
    """Return a text's citations in the target's form. `wrap` makes one from a URL citation's fields."""
    written = []
    for citation in text.citations or ():
        if citation.dialect == context.target.dialect:
            written.append(citation.wire)
        elif wrap and citation.url:
            written.append(wrap(_url_citation(citation, len(text.text), offset)))
            for name in citation.wire:
                if name not in _URL_CITATION_FIELDS:
                    context.dropped(citation.key, "A citation keeps only its link and its title.", step(name))
        else:
            context.dropped(citation.key, f"{context.target.title} has no place for this citation.")
    return written


def _url_citation(citation: Citation, length: int, offset: int) -> Json:
    start, end = citation.span or (0, length)
    return {
        "url": citation.url,
        "title": citation.title or "",
        "start_index": offset + start,
        "end_index": offset + end,
    }


def drop_logprobs(text: Text, context: WriteContext) -> None:
    if text.logprobs:
        subject, path = ("logprobs_of_reply", "") if "logprobs_of_reply" in context.as_read else (text.key, "logprobs")
        context.dropped(subject, f"{context.target.title} has no place for log probabilities here.", path)


def vendor_tool_fields(tool: VendorTool, context: WriteContext, newest: Json) -> Json:
    """The fields that name a vendor's tool: the version that it came with, or else the newest."""
    if tool.spelled and tool.spelled[0] == context.target.dialect:
        return dict(tool.spelled[1])
    if tool.spelled:
        context.changed(tool.key, f"This goes as the `{tool.name}` tool of {context.target.title}, which works alike.")
    return dict(newest)
