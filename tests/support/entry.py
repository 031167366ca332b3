"""The pages without the server around them, for AppTest."""

from pathlib import Path

from playground.ui import shell

shell.draw(Path(__file__).parents[2] / "pages")
