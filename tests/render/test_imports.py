"""The renderer works where there is no page."""

import subprocess
import sys

from tests.support.launch import ROOT

_IMPORT_ALL = """
import importlib, pkgutil, sys
import playground.render

for module in pkgutil.iter_modules(playground.render.__path__):
    importlib.import_module(f"playground.render.{module.name}")
print(*sys.modules)
"""


def test_importing_render_loads_no_streamlit():
    result = subprocess.run([sys.executable, "-c", _IMPORT_ALL], cwd=ROOT, capture_output=True, text=True, check=True)
    loaded = result.stdout.split()
    assert "playground.render.summary" in loaded
    assert "streamlit" not in loaded
