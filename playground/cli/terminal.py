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
EXIT_FAULTY = 1
EXIT_UNUSABLE = 2
LEFT_OUT = "It is left out of the output."
MENDED = "The output has it as plain JSON."
_SUFFIXES = (".json", ".jsonl", ".har")

_CONTROL = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def with_folders_opened(_: click.Context, __: click.Parameter, names: tuple[str, ...]) -> tuple[str, ...]:
    """Replace each folder among a command's arguments with its files."""
    files: list[str] = []
    for name in names:
        if name != "-" and Path(name).is_dir():
            files += _files_in(name)
        else:
            files.append(name)
    return tuple(files)


def _files_in(folder: str) -> list[str]:
    """List the files in and below a folder that may hold requests, apart from hidden ones."""
    files = []
    for file in Path(folder).rglob("*"):
        is_hidden = any(part.startswith(".") for part in file.relative_to(folder).parts)
        if file.suffix.lower() in _SUFFIXES and file.is_file() and not is_hidden:
            files.append(str(file))
    if not files:
        raise click.BadParameter(f"{_escaped(folder)} holds no {', '.join(_SUFFIXES)} file.")
    return sorted(files)


def read(name: str) -> Paste:
    """Read the requests in a file. If it cannot be read or holds none, the result's `failure` says why."""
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


def _escaped(text: str) -> str:
    """Escape the control characters that a terminal would obey. In JSON, the escapes mean the same."""
    return _CONTROL.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


def located(name: str, paste: Paste) -> Iterator[tuple[Json, Item]]:
    """Yield each item with the report's fields for its place. It gets a number in a HAR, or if it shares its line."""
    on_line = Counter(item.line for item in paste.items)
    for number, item in enumerate(paste.items, 1):
        is_in_har = not isinstance(item, OtherLine) and item.is_in_har and len(paste.items) > 1
        is_numbered = is_in_har or on_line[item.line] > 1
        where = {"file": name, "line": item.line, "request": number if is_numbered else None}
        yield where | {"custom_id": item.custom_id}, item


def place(row: Json) -> str:
    """Format the place of a report's row, such as `log.txt:3:14 (request 2)`."""
    where = ":".join(str(row[name]) for name in ("file", "line", "column") if row.get(name))
    return f"{where} (request {row['request']})" if row.get("request") else where


def batch_name(row: Json) -> str:
    """Format the `custom_id` of a report's row, to go after its message. Empty if it has none."""
    if row.get("custom_id") is None:
        return ""
    return f" (custom_id {encode(row['custom_id']).decode()})"


def say(text: str, *, err: bool = False) -> None:
    """Print a line of text."""
    click.echo(_escaped(text).encode(), err=err)


def emit(value: Any, *, indent: int | None, err: bool = False) -> None:
    """Print a value as JSON."""
    say(encode(value, indent=indent).decode(), err=err)
