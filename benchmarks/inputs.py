"""Seeded inputs. Scale 1 is the usual size, and scale 10 is tenfold."""

import base64
import json
import random
from io import BytesIO
from pathlib import Path

from PIL import Image as Picture

from playground import write_request
from playground.model.conversation import Blob, Conversation, Image, Message, Text, Tool, ToolCall, ToolResult
from playground.model.settings import Settings
from playground.model.workspace import Pane, Workspace
from playground.runs.parsed_run import ParsedRun
from playground.runs.request import Request
from playground.runs.run import Attempt, Run
from playground.store.database import Database
from playground.store.history import History
from playground.store.workspaces import WorkspaceFile
from tests.support.provider import chat_stream

PANES = (("openai-chat", "gpt-6-luna"), ("anthropic", "claude-haiku-5-5"))
SCALES = {"usual": 1, "tenfold": 10}

_SENTENCE = "the harbour ferry leaves at dawn, and gulls follow its wake past 灯台 to a quiet café"


def prose(chance: random.Random, words: int) -> str:
    return " ".join(chance.choices(_SENTENCE.split(), k=words))


def conversation(scale: int, *, images: bool = False) -> Conversation:
    """Return a conversation of 200 messages, 20 tools and, if sent, 2 MB of images, times the scale."""
    chance = random.Random(scale)
    messages = []
    fields = {"query": {"type": "string", "description": "What to look for."}, "limit": {"type": "integer"}}
    schema = {"type": "object", "properties": fields, "required": ["query"]}
    tools = [Tool(f"tool_{n}", prose(chance, 25), schema) for n in range(20 * scale)]
    for n in range(50 * scale):
        call = ToolCall(f"call_{n}", chance.choice(tools).name, {"query": prose(chance, 5)})
        attached = [picture(chance)] if images and n % 25 == 0 else []
        messages += [
            Message("user", [*attached, Text(prose(chance, 30))]),
            Message("assistant", [Text(prose(chance, 10)), call]),
            Message("tool", [ToolResult(call.id, [Text(prose(chance, 120))])]),
            Message("assistant", [Text(prose(chance, 70))]),
        ]
    return Conversation(
        messages=[*messages, Message("user", [Text("Go on.")])], tools=tools, settings=Settings(stream=True)
    )


def picture(chance: random.Random) -> Image:
    file = BytesIO()
    Picture.frombytes("L", (1000, 1000), chance.randbytes(10**6)).save(file, "PNG")
    return Image(Blob("image/png", base64.b64encode(file.getvalue()).decode()))


def body(scale: int, dialect: str = "anthropic", *, faulty: bool = False) -> dict:
    """Return the conversation as a request body. A faulty one lacks a tool call, which orphans its result."""
    written = write_request(conversation(scale), dialect, model=dict(PANES)[dialect]).body
    if faulty:
        middle_round = len(written["messages"]) // 8
        del written["messages"][middle_round * 4 + 1]
    return written


def har(scale: int) -> str:
    """Return a HAR of 5 MB times the scale. Scale 0 gives one request."""
    request = {
        "method": "POST",
        "url": "https://api.anthropic.com/v1/messages",
        "postData": {"text": json.dumps(body(1))},
    }
    entry = {"request": request, "response": {"status": 200, "content": {"text": "x" * 20_000}}}
    count = max(5_000_000 * scale // len(json.dumps(entry)), 1)
    return json.dumps({"log": {"entries": [entry] * count}})


def fill_home(home: Path, shared: Conversation, *, panes: int = 2, runs: int = 0) -> None:
    """Save a workspace and a history of runs in a data folder."""
    database = Database(home)
    chance = random.Random(0)
    WorkspaceFile(database).save(Workspace(shared, tuple(Pane(*PANES[n % 2]) for n in range(panes))))
    for n in range(runs):
        sent = {"model": "gpt-6-luna", "messages": [{"role": "user", "content": f"{prose(chance, 60)} run{n}x"}]}
        request = Request(
            "https://example.com", (), json.dumps(sent).encode(), "openai-chat", "gpt-6-luna", "OpenAI", False, False
        )
        attempt = Attempt(1.79e9 + n, 200, (), [(0.1, b"".join(chat_stream(prose(chance, 120))))], seconds=0.1)
        History(database).save(ParsedRun(Run(request, attempts=[attempt], done=True)))
