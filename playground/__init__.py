"""Read, write and convert the requests and replies of OpenAI's and Anthropic's APIs."""

from playground.dialects.api import convert, read_reply, read_request, write_reply, write_request, write_stream
from playground.model.changes import Change, Conversion
from playground.model.conversation import Conversation
from playground.model.errors import PlaygroundError
from playground.model.reply import Reply

__all__ = [
    "Change",
    "Conversation",
    "Conversion",
    "PlaygroundError",
    "Reply",
    "convert",
    "read_reply",
    "read_request",
    "write_reply",
    "write_request",
    "write_stream",
]
