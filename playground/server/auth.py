"""Telling the person who started the app how to get in."""

import os
import threading
import webbrowser

from playground.server.guard import Tokens

TOKENS = Tokens()


def announce(port: int) -> None:
    """Print the link that lets a browser in, and open it."""
    link = f"http://127.0.0.1:{port}/?token="
    print(f"\n  LLM API Playground: {link}{TOKENS.token}\n  Press Ctrl+C to stop.\n", flush=True)
    if not os.environ.get("PLAYGROUND_NO_BROWSER"):
        threading.Thread(target=webbrowser.open, args=(link + TOKENS.issue_ticket(),), daemon=True).start()
