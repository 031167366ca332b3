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


def unquotings(text: str, brace: int) -> Iterator[tuple[str, int]]:
    """What the text from a brace on may stand for, the likeliest first, each with where it ends."""
    lead, after = text[max(brace - 40, 0) : brace].rstrip(), text[brace + 1 : brace + 40].lstrip()
    quote = max(brace - 40, 0) + len(lead) - 1
    if lead.endswith('^"^') and (found := _CARETED.match(text, quote - 2)):
        yield _argument(re.sub(r"\^(\n?)(.)", r"\2", found[1], flags=re.DOTALL)), found.end()
    elif (found := _HERE_DOCUMENT.search(lead)) and (end := text.find(f"\n{found[1]}", brace)) > 0:
        yield _expanded(text[brace:end], _HERE_ESCAPE), end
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
        if after.startswith('`"'):
            yield from _powershell(text, quote)
        elif is_windows and (found := _CMD.match(text, quote)):
            yield _argument(found[1].replace("^\n", "")), found.end()
        elif re.search(r"(-d|--data\S*|--json)[= ]*\"$", lead):
            yield from _posix(text, quote)
        yield from _literal(text, quote)
    if after.startswith("\\") and (found := _ESCAPED.match(text, brace)):
        with suppress(SyntaxError, ValueError):
            yield unquoted(f'"{found[0]}"'), found.end()


def _expanded(text: str, escape: re.Pattern[str]) -> str:
    """A variable's value is not in the paste."""
    return escape.sub(lambda found: gap(found[2]) if found[2] else found[1] or "", text)


def _literal(text: str, quote: int) -> Iterator[tuple[str, int]]:
    if found := _LITERAL.match(text, quote):
        with suppress(SyntaxError, ValueError):
            yield unquoted("b" * (text[quote - 1 : quote + 1] == "b'") + found[0]), found.end()


def _posix(text: str, position: int) -> Iterator[tuple[str, int]]:
    """`shlex` knows neither `$'…'` nor variables, and reads a character at a time."""
    pieces = []
    with suppress(SyntaxError, ValueError):
        while found := _POSIX_PIECE.match(text, position):
            piece, position = found[0], found.end()
            if piece.startswith("$'"):
                is_bytes = piece.isascii() and "\\u" not in piece  # there, `\xc3\xa9` is UTF-8
                pieces.append(unquoted("b" * is_bytes + piece[1:].replace("\n", r"\n")))
            elif piece[0] == '"':
                pieces.append(_expanded(piece[1:-1], _POSIX_ESCAPE))
            elif piece[0] == "'":
                pieces.append(piece[1:-1])
            else:
                pieces.append(piece[1] if piece[0] == "\\" else gap(piece))
        if pieces:
            yield "".join(pieces), position


def _powershell(text: str, quote: int) -> Iterator[tuple[str, int]]:
    if found := _POWERSHELL.match(text, quote):
        inner = found[1].replace("''", "'") if found[1] else _expanded(found[2] or "", _POWERSHELL_ESCAPE)
        yield _argument(inner) if re.match(r'\s*\{\s*(\\"|"")', inner) else inner, found.end()


def _argument(text: str) -> str:
    """As a Windows program reads its command line: backslashes count only before a quote."""
    return re.sub(r'(?<!\\)(\\++)"|""', lambda found: "\\" * (len(found[1] or "") // 2) + '"', text)
