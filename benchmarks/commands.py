"""Each command, as a whole process."""

import json
import os
import subprocess
import sys
import tempfile
from functools import partial
from importlib.util import find_spec
from pathlib import Path

from benchmarks import inputs
from benchmarks.timing import medians, report
from playground.rules.examples import chat
from tests.support.launch import PLAYGROUND


def _call(*command: object) -> None:
    offline = os.environ | {"LITELLM_LOCAL_MODEL_COST_MAP": "True"}
    result = subprocess.run(list(map(str, command)), capture_output=True, env=offline)
    assert result.returncode in (0, 1)


def run(_: Path | None) -> None:
    texts = {"small": json.dumps(chat()[1])}
    texts |= {size: json.dumps(inputs.body(scale, faulty=True), indent=2) for size, scale in inputs.SCALES.items()}
    texts |= {f"{size} HAR": inputs.har(scale) for size, scale in inputs.SCALES.items()}
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "input.json")
        for size, text in texts.items():
            file.write_text(text, encoding="utf-8")
            works = {
                "convert": partial(_call, *PLAYGROUND, "convert", file, "--to", "openai-responses"),
                "lint": partial(_call, *PLAYGROUND, "lint", file),
            }
            if size == "small" and find_spec("litellm"):
                works["import litellm"] = partial(_call, sys.executable, "-c", "import litellm")
            report(size, medians(works, 5 if size == "small" else 1))
