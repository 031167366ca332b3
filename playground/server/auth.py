"""Telling the person who started the app how to get in."""

import os
import threading
import webbrowser
from functools import cache

from playground.server.guard import Tokens

TOKENS = Tokens()


@cache
def announce(port: int) -> None:
    """Only the first call does anything."""
    link = f"http://127.0.0.1:{port}/?token="
    print(f"\n  LLM API Playground: {link}{TOKENS.token}\n  Press Ctrl+C to stop.\n", flush=True)
    if not os.environ.get("PLAYGROUND_NO_BROWSER"):
        threading.Thread(target=webbrowser.open, args=(link + TOKENS.issue_ticket(),), daemon=True).start()
