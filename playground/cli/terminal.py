"""Reading the files that a command is given, and writing to the terminal."""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

from playground.dialects.registry import WIRES
from playground.model.errors import InputError
from playground.model.jsontext import Json, decode, encode
from playground.paste.api import MOST_CHARACTERS, Paste, read_paste
from playground.paste.found import Found

DIALECT = click.Choice(list(WIRES))
FAULTY, UNUSABLE = 1, 2
_SUFFIXES = (".json", ".jsonl", ".har")

_CONTROL = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def with_folders_opened(_: click.Context, __: click.Parameter, names: tuple[str, ...]) -> tuple[str, ...]:
    """A folder stands for the files in and below it that may hold requests, apart from hidden ones."""
    files: list[str] = []
    for name in names:
        if name == "-" or not (folder := Path(name)).is_dir():
            files.append(name)
            continue
        below = (file for file in folder.rglob("*") if file.suffix.lower() in _SUFFIXES and file.is_file())
        shown = sorted(
            str(file) for file in below if not any(p.startswith(".") for p in file.relative_to(folder).parts)
        )
        if not shown:
            raise click.BadParameter(f"{_tamed(name)} holds no {', '.join(_SUFFIXES)} file.")
        files += shown
    return tuple(files)


def read(name: str) -> Paste:
    """Whatever keeps it from holding a request is among its troubles."""
    try:
        with click.open_file(name, "rb") as file:
            data = file.read(MOST_CHARACTERS + 1)
        if len(data) > MOST_CHARACTERS:
            raise InputError(f"The file is over the limit of {MOST_CHARACTERS // 10**6} MB.")
        paste = read_paste(decode(data), None)
    except OSError as error:
        return Paste(troubles=[f"{error.strerror}."])
    except InputError as error:
        return Paste(troubles=[str(error)])
    if not paste.requests and not paste.troubles:
        paste.troubles.append("There is no request in it.")
    return paste


def _tamed(text: str) -> str:
    """A terminal would obey control characters. As escapes they mean the same in JSON."""
    return _CONTROL.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


def numbered(requests: list[Found]) -> Iterator[tuple[int | None, Found]]:
    """A request has a number only where its line does not tell it from others, as in a HAR."""
    on_line = Counter(found.line for found in requests)
    return ((number if on_line[found.line] > 1 else None, found) for number, found in enumerate(requests, 1))


def place(entry: Json) -> str:
    where = ":".join(str(entry[name]) for name in ("file", "line", "column") if entry.get(name))
    return f"{where} (request {entry['request']})" if entry.get("request") else where


def say(text: str, *, err: bool = False) -> None:
    click.echo(_tamed(text).encode(), err=err)


def emit(value: Any, *, indent: int | None, err: bool = False) -> None:
    say(encode(value, indent=indent).decode(), err=err)
