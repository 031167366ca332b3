"""Reading the files that a command is given, and writing to the terminal."""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

from playground.dialects.registry import DIALECTS
from playground.model.errors import InputError
from playground.model.jsontext import Json, decode, encode
from playground.paste.api import MAX_CHARACTERS, Paste, read_paste
from playground.paste.found import Item, OtherLine

DIALECT = click.Choice(list(DIALECTS))
FAULTY, UNUSABLE = 1, 2
LEFT_OUT = "It is left out of the output."
MENDED = "The output has it as plain JSON."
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
    """Read a file. Whatever keeps it from holding a request is its failure."""
    try:
        with click.open_file(name, "rb") as file:
            data = file.read(MAX_CHARACTERS + 1)
        if len(data) > MAX_CHARACTERS:
            raise InputError(f"The file is over the limit of {MAX_CHARACTERS // 10**6} MB.")
        paste = read_paste(decode(data), None)
    except OSError as error:
        return Paste(failure=f"{error.strerror}.")
    except InputError as error:
        return Paste(failure=str(error))
    if not paste.requests and not paste.troubles:
        paste.failure = "There is no request in it."
    return paste


def _tamed(text: str) -> str:
    """A terminal would obey control characters. As escapes they mean the same in JSON."""
    return _CONTROL.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


def located(name: str, paste: Paste) -> Iterator[tuple[Json, Item]]:
    """Each item with the fields that place it in a report. It has a number in a HAR, or if it shares its line."""
    on_line = Counter(item.line for item in paste.items)
    for number, item in enumerate(paste.items, 1):
        is_in_har = not isinstance(item, OtherLine) and item.is_in_har and len(paste.items) > 1
        is_numbered = is_in_har or on_line[item.line] > 1
        where = {"file": name, "line": item.line, "request": number if is_numbered else None}
        yield where | {"custom_id": item.custom_id}, item


def place(entry: Json) -> str:
    where = ":".join(str(entry[name]) for name in ("file", "line", "column") if entry.get(name))
    return f"{where} (request {entry['request']})" if entry.get("request") else where


def batch_name(entry: Json) -> str:
    """What goes after a message to name its batch line."""
    if entry.get("custom_id") is None:
        return ""
    return f" (custom_id {encode(entry['custom_id']).decode()})"


def say(text: str, *, err: bool = False) -> None:
    click.echo(_tamed(text).encode(), err=err)


def emit(value: Any, *, indent: int | None, err: bool = False) -> None:
    say(encode(value, indent=indent).decode(), err=err)
