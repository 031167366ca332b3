"""Time every interface, on usual and tenfold inputs, beside its baseline in the same run.

python -m benchmarks [GROUP ...] [--baselines FOLDER]
"""

import argparse
from pathlib import Path

from benchmarks import commands, functions, pages, process, release, streaming

GROUPS = {
    "functions": functions.run,
    "commands": commands.run,
    "pages": pages.run,
    "streaming": streaming.run,
    "process": process.run,
    "release": release.run,
}

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("groups", nargs="*", metavar="GROUP", help=", ".join(GROUPS))
parser.add_argument("--baselines", type=Path, help="the folder with converters.py, streams.py and naive_app.py")
arguments = parser.parse_args()
baselines = arguments.baselines.resolve() if arguments.baselines else None
for name in arguments.groups or GROUPS:
    print(f"\n## {name}", flush=True)
    GROUPS[name](baselines)
