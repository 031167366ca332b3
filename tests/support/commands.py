"""Running the `playground` command in this process."""

import json

from click.testing import CliRunner

from playground.cli import main


def run(*arguments, given=None):
    """Return the exit status, standard output as bytes, and standard error. `given` is standard input."""
    result = CliRunner().invoke(main, list(map(str, arguments)), input=given, catch_exceptions=False)
    return result.exit_code, result.stdout_bytes, result.stderr


def lines(data):
    """Parse JSON Lines."""
    return [json.loads(line) for line in data.splitlines()]
