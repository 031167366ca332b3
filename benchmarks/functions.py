"""Each function of the API."""

import json
import runpy
import subprocess
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

import playground
from benchmarks import inputs
from benchmarks.timing import medians, report
from tests.support.provider import messages_stream

_PEER_REPEATS = 11


def run(baselines: Path | None) -> None:
    for size, scale in inputs.SCALES.items():
        _ours(size, scale)
    if baselines:
        for command in (["converters.py", "speed"], ["streams.py"]):
            subprocess.run([sys.executable, *command], cwd=baselines, check=True)
        # In a process of its own, because the peers' script shuts off the network.
        subprocess.run([sys.executable, "-m", __name__, baselines], check=True)


def _ours(size: str, scale: int) -> None:
    body = inputs.body(scale)
    faulty = inputs.body(scale, faulty=True)
    har = inputs.har(scale)
    conversation = playground.read_request(body)
    events = messages_stream(*["word "] * 500 * scale)
    reply = playground.read_reply(events, "anthropic")
    works = {
        "read_request": lambda: playground.read_request(body),
        "write_request": lambda: playground.write_request(conversation, "openai-responses", model="gpt-6.1-terra"),
        "convert": lambda: playground.convert(body, "openai-chat"),
        "lint": lambda: playground.lint(faulty),
        "fix": lambda: playground.fix(faulty, unsafe=True),
        "read_reply": lambda: playground.read_reply(events, "anthropic"),
        "write_reply": lambda: playground.write_reply(reply, "openai-chat"),
        "write_stream": lambda: list(playground.write_stream(reply, "openai-chat")),
    }
    report(size, medians(works))
    works = {"find_requests": lambda: playground.find_requests(har), "json.loads": lambda: json.loads(har)}
    report(f"{size} HAR", medians(works, 3))


def _beside_peers(baselines: Path) -> None:
    script = runpy.run_path(str(baselines / "converters.py"))
    converters = {name: script[name]() for name in ("playground", "litellm", "llm_rosetta", "linguafranca")}
    for to, source in script["OTHER"].items():
        bodies = {"1,001 messages": script["conversation"](source, 250, 50)}
        bodies |= {size: inputs.body(scale, source) | {"stream": False} for size, scale in inputs.SCALES.items()}
        for size, body in bodies.items():
            body = {name: value for name, value in body.items() if name not in ("reasoning_effort", "stream_options")}
            works = {name: _on_fresh_copies(convert, body, to) for name, convert in converters.items()}
            works["our lint"] = partial(playground.lint, body, source)
            report(f"{size}, to {to}", medians(works, _PEER_REPEATS))


def _on_fresh_copies(convert: Callable[[dict, str], object], body: dict, to: str) -> Callable[[], object]:
    """Return a function that converts a new copy of the body each time, since a converter may alter its input."""
    copies = [json.loads(json.dumps(body)) for _ in range(_PEER_REPEATS + 1)]
    return lambda: convert(copies.pop(), to)


if __name__ == "__main__":
    _beside_peers(Path(sys.argv[1]))
