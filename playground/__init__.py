"""Read, write, convert and lint the requests and replies of OpenAI's and Anthropic's APIs."""

from playground.dialects.api import convert, read_reply, read_request, write_reply, write_request, write_stream
from playground.model.changes import Change, Conversion
from playground.model.conversation import Conversation
from playground.model.errors import PlaygroundError
from playground.model.findings import Finding
from playground.model.reply import Reply
from playground.paste.api import find_requests
from playground.paste.found import Found
from playground.rules.api import fix, lint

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
