"""Starting the app."""

import os
from pathlib import Path

import click

from playground.model.errors import NetworkError
lazy from playground.server.launch import serve


def _app_folder() -> Path:
    """Return the folder with the entry file and pages: inside the package in a wheel, and beside it in a checkout."""
    package = Path(__file__).resolve().parents[1]
    return package / "_app" if (package / "_app" / "app.py").exists() else package.parent


def start(port: int | None, no_browser: bool) -> None:
    if home := os.environ.get("PLAYGROUND_HOME"):
        os.environ["PLAYGROUND_HOME"] = str(Path(home).expanduser().resolve())
    if no_browser:
        os.environ["PLAYGROUND_NO_BROWSER"] = "1"
    os.chdir(_app_folder())  # or a .streamlit folder where the command was typed would add its settings to ours
    try:
        serve(Path("app.py").resolve(), port)
    except NetworkError as error:
        raise click.ClickException(str(error)) from None
    except KeyboardInterrupt:
        click.echo("Stopped.")
