"""Reading the files that a command is given, and writing to the terminal."""

import re
import sys
from pathlib import Path
from typing import Any

import click

from playground.dialects.registry import WIRES
from playground.model.errors import InputError
from playground.model.jsontext import decode, encode

DIALECT = click.Choice(list(WIRES))
FAULTY, UNUSABLE = 1, 2

_CONTROL = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def read(name: str) -> str:
    try:
        return decode(sys.stdin.buffer.read() if name == "-" else Path(name).read_bytes())
    except OSError as error:
        raise InputError(f"{error.strerror}.") from None


def _tamed(text: str) -> str:
    """A terminal would obey control characters. As escapes they mean the same in JSON."""
    return _CONTROL.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


def say(text: str, *, err: bool = False) -> None:
    click.echo(_tamed(text).encode(), err=err)


def emit(value: Any, *, indent: int | None, err: bool = False) -> None:
    say(encode(value, indent=indent).decode(), err=err)
