"""Read, write, convert and lint the requests and replies of OpenAI's and Anthropic's APIs."""

from importlib import import_module
from typing import TYPE_CHECKING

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

if TYPE_CHECKING:
    from playground.dialects.api import convert, read_reply, read_request, write_reply, write_request, write_stream
    from playground.model.changes import Change, Conversion
    from playground.model.conversation import Conversation
    from playground.model.errors import PlaygroundError
    from playground.model.findings import Finding
    from playground.model.reply import Reply
    from playground.paste.api import find_requests
    from playground.paste.found import Found
    from playground.rules.fixing import fix
    from playground.rules.linting import lint
else:

    def __getattr__(name: str) -> object:
        """Import a public name on its first use, so that the app can start listening before they are all loaded."""
        homes = ("model.errors", "model.changes", "dialects.api", "rules.linting", "rules.fixing", "paste.api")
        if name in __all__:
            for home in homes:
                module = import_module(f"playground.{home}")
                if hasattr(module, name):
                    globals()[name] = getattr(module, name)
                    return globals()[name]
        raise AttributeError(f"module 'playground' has no attribute {name!r}")
