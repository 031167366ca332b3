"""Each function of the API."""

import json
import runpy
import subprocess
import sys
from pathlib import Path

import playground
from benchmarks import inputs
from benchmarks.timing import medians, report
from tests.support.provider import messages_stream


def run(baselines: Path | None) -> None:
    for size, scale in inputs.SCALES.items():
        _ours(size, scale)
    if baselines:
        for command in (["converters.py", "speed"], ["streams.py"]):
            subprocess.run([sys.executable, *command], cwd=baselines, check=True)
        subprocess.run(
            [sys.executable, "-m", __name__, baselines], check=True
        )  # the peers' script shuts off the network


def _ours(size: str, scale: int) -> None:
    body, faulty, har = inputs.body(scale), inputs.body(scale, faulty=True), inputs.har(scale)
    conversation, events = playground.read_request(body), messages_stream(*["word "] * 500 * scale)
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
    report(
        f"{size} HAR",
        medians({"find_requests": lambda: playground.find_requests(har), "json.loads": lambda: json.loads(har)}, 3),
    )


def _beside_peers(baselines: Path) -> None:
    script = runpy.run_path(str(baselines / "converters.py"))
    converters = {name: script[name]() for name in ("playground", "litellm", "llm_rosetta", "linguafranca")}
    for to, source in script["OTHER"].items():
        bodies = {"1,001 messages": script["conversation"](source, 250, 50)}
        bodies |= {size: inputs.body(scale, source) | {"stream": False} for size, scale in inputs.SCALES.items()}
        for size, body in bodies.items():
            body = {name: value for name, value in body.items() if name not in ("reasoning_effort", "stream_options")}
            copies = {name: [json.loads(json.dumps(body)) for _ in range(12)] for name in converters}
            works = {name: lambda f=f, left=copies[name], to=to: f(left.pop(), to) for name, f in converters.items()}
            works["our lint"] = lambda body=body, source=source: playground.lint(body, source)
            report(f"{size}, to {to}", medians(works, 11))


if __name__ == "__main__":
    _beside_peers(Path(sys.argv[1]))
