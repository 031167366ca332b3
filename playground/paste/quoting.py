"""Taking off the quotes that a shell or a log put around a body."""

import re
from collections.abc import Iterator
from contextlib import suppress

from playground.model.gaps import gap
from playground.paste.literals import STRING, unquoted

_VARIABLE = r"\$(?:\w+|\{[^{}]*\}|\([^()]*\))"
_POSIX_PIECE = re.compile(rf"""'[^']*+'|\$'(?:[^'\\]++|\\.)*+'|"(?:[^"\\]++|\\.)*+"|\\.|{_VARIABLE}""", re.DOTALL)
_POSIX_ESCAPE = re.compile(rf"""\\([$`"\\])|\\\n|({_VARIABLE})""")
_HERE_ESCAPE = re.compile(rf"\\([$`\\])|\\\n|({_VARIABLE})")
_POWERSHELL_ESCAPE = re.compile(rf"""(?:`|"(?="))(["`$])|({_VARIABLE})""")
_HERE_DOCUMENT = re.compile(r"<<-? *(\w+)$")
_POWERSHELL = re.compile(r"""'((?:[^']++|'')*+)'(?![\\"$])|"((?:[^"`]++|`.|"")*+)\"""", re.DOTALL)
_CMD = re.compile(r'"((?:[^"\\]++|\\.|"")*+)"', re.DOTALL)
_CARETED = re.compile(r'\^"((?:[^^]++|\^\\\^?.|\^[^"])*+)\^"', re.DOTALL)
_WINDOWS = re.compile(r"\^\n|`\n|curl\.exe|%[A-Z_]+%|\$env:")
_ESCAPED = re.compile(r'(?:[^"\\\n]++|\\.)*+')
_ESCAPED_QUOTES = ("'\\''", "'\"'\"'")
_LITERAL = re.compile(STRING)
_DATA_OPTION = re.compile(r"(-d|--data\S*|--json)[= ]*\"$")

Unquoted = tuple[str, int]
"""A text with its quotes taken off, and the offset at which the quoted form ends."""


def unquotings(text: str, brace: int) -> Iterator[Unquoted]:
    """Yield each way to unquote the body that opens at `brace`, the likeliest first."""
    lead_start = max(brace - 40, 0)
    lead = text[lead_start:brace].rstrip()
    after = text[brace + 1 : brace + 40].lstrip()
    quote = lead_start + len(lead) - 1
    if lead.endswith('^"^'):
        yield from _careted(text, quote - 2)
    elif here := _HERE_DOCUMENT.search(lead):
        yield from _here_document(text, brace, here[1])
    elif lead.endswith("b'"):
        yield from _literal(text, quote)
    elif lead.endswith("$'"):
        yield from _posix(text, quote - 1)
    elif lead.endswith("'") and after.startswith(_ESCAPED_QUOTES):
        yield from _posix(text, quote)
    elif lead.endswith("'") and not after.startswith("'"):
        yield from _powershell(text, quote)
        yield from _posix(text, quote)
        yield from _literal(text, quote)
    elif lead.endswith('"'):
        is_windows = after.startswith('""') or _WINDOWS.search(text, max(brace - 2000, 0), brace)
        cmd = _CMD.match(text, quote) if is_windows else None
        if after.startswith('`"'):
            yield from _powershell(text, quote)
        elif cmd:
            yield _argument(cmd[1].replace("^\n", "")), cmd.end()
        elif _DATA_OPTION.search(lead):
            yield from _posix(text, quote)
        yield from _literal(text, quote)
    if after.startswith("\\"):
        yield from _escaped(text, brace)


def _careted(text: str, start: int) -> Iterator[Unquoted]:
    """Read an argument as a browser copies it for cmd, with a caret before each special character."""
    if found := _CARETED.match(text, start):
        without_carets = re.sub(r"\^(\n?)(.)", r"\2", found[1], flags=re.DOTALL)
        yield _argument(without_carets), found.end()


def _here_document(text: str, start: int, delimiter: str) -> Iterator[Unquoted]:
    """Read a here-document whose delimiter is not quoted, so that the shell expands its variables."""
    end = text.find(f"\n{delimiter}", start)
    if end > 0:
        yield _expanded(text[start:end], _HERE_ESCAPE), end


def _escaped(text: str, start: int) -> Iterator[Unquoted]:
    """Read the inside of a string whose opening quote is further back, as in a log's message."""
    if found := _ESCAPED.match(text, start):
        with suppress(SyntaxError, ValueError):
            yield unquoted(f'"{found[0]}"'), found.end()


def _expanded(text: str, escape: re.Pattern[str]) -> str:
    """Resolve a shell's escapes. Each variable becomes a gap, since its value is not in the paste."""
    return escape.sub(lambda found: gap(found[2]) if found[2] else found[1] or "", text)


def _literal(text: str, quote: int) -> Iterator[Unquoted]:
    """Read a string or bytes literal of Python or JavaScript."""
    if found := _LITERAL.match(text, quote):
        prefix = "b" if text[quote - 1 : quote + 1] == "b'" else ""
        with suppress(SyntaxError, ValueError):
            yield unquoted(prefix + found[0]), found.end()


def _posix(text: str, position: int) -> Iterator[Unquoted]:
    """Read one word of a POSIX shell. `shlex` will not do: it is slow, and knows neither `$'…'` nor variables."""
    pieces = []
    with suppress(SyntaxError, ValueError):
        while found := _POSIX_PIECE.match(text, position):
            piece = found[0]
            position = found.end()
            if piece.startswith("$'"):
                is_bytes = piece.isascii() and "\\u" not in piece  # there, `\xc3\xa9` is UTF-8
                prefix = "b" if is_bytes else ""
                pieces.append(unquoted(prefix + piece[1:].replace("\n", r"\n")))
            elif piece[0] == '"':
                pieces.append(_expanded(piece[1:-1], _POSIX_ESCAPE))
            elif piece[0] == "'":
                pieces.append(piece[1:-1])
            elif piece[0] == "\\":
                pieces.append(piece[1])
            else:
                pieces.append(gap(piece))
        if pieces:
            yield "".join(pieces), position


def _powershell(text: str, quote: int) -> Iterator[Unquoted]:
    """Read a PowerShell string, in single or double quotes."""
    if found := _POWERSHELL.match(text, quote):
        inner = found[1].replace("''", "'") if found[1] else _expanded(found[2] or "", _POWERSHELL_ESCAPE)
        if re.match(r'\s*\{\s*(\\"|"")', inner):  # its quotes are escaped once more, for the program
            inner = _argument(inner)
        yield inner, found.end()


def _argument(text: str) -> str:
    """Unescape an argument as a Windows program does: backslashes count only before a quote."""
    return re.sub(r'(?<!\\)(\\++)"|""', lambda found: "\\" * (len(found[1] or "") // 2) + '"', text)
