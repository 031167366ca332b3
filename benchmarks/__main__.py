"""Time every interface, on usual and tenfold inputs, beside its baseline in the same run.

python -m benchmarks [GROUP ...] [--baselines FOLDER]
"""

import argparse
from pathlib import Path

from benchmarks import commands, functions, pages, process, streaming

GROUPS = {module.__name__.rpartition(".")[2]: module.run for module in (functions, commands, pages, streaming, process)}

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("groups", nargs="*", metavar="GROUP", help=", ".join(GROUPS))
parser.add_argument("--baselines", type=Path, help="the folder with converters.py, streams.py and naive_app.py")
arguments = parser.parse_args()
for name in arguments.groups or GROUPS:
    print(f"\n## {name}", flush=True)
    GROUPS[name](arguments.baselines and arguments.baselines.resolve())
