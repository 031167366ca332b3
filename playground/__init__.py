"""Read, write, convert and lint the requests and replies of OpenAI's and Anthropic's APIs."""

# Lazy, so that the app can start listening before they are all loaded.
lazy from playground.dialects.api import convert, read_reply, read_request, write_reply, write_request, write_stream
lazy from playground.model.changes import Change, Conversion
lazy from playground.model.conversation import Conversation
lazy from playground.model.errors import PlaygroundError
lazy from playground.model.findings import Finding
lazy from playground.model.reply import Reply
lazy from playground.paste.api import find_requests
lazy from playground.paste.found import Found
lazy from playground.rules.fixing import fix
lazy from playground.rules.linting import lint

__all__ = [
    "Change",
    "Conversation",
    "Conversion",
    "Finding",
    "Found",
    "PlaygroundError",
    "Reply",
    "convert",
    "find_requests",
    "fix",
    "lint",
    "read_reply",
    "read_request",
    "write_reply",
    "write_request",
    "write_stream",
]
