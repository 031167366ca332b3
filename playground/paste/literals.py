"""Reading one literal: JSON, or what Python, JavaScript and people write in its place.

Python's parser takes nearly all of these, once comments are cleared away and strings are set aside.
"""

import ast
import json
import math
import re
import warnings
from collections import Counter
from contextlib import suppress
from typing import Any

from playground.model.errors import InputError
from playground.model.gaps import MARK, gap
from playground.model.jsontext import MAX_DEPTH, Json, is_shallow, strict_decoder

MAX_TOKENS = 1_000_000
STRING = r"""(?:"(?:[^"\\\n]++|\\.)*+"|'(?:[^'\\\n]++|\\.)*+')"""

_TOKEN = re.compile(
    rf"""
    (?P<space>\s+ | as\ const\b | //[^\n]* | \#[^\n]* | /\*(?s:.*?)(?:\*/|\Z) | (?:<-+|<=+|←|👈)[^\n]*)
    | (?P<string>[rRbBuUfF]{{0,2}}(?:"{{3}}(?s:.*?)"{{3}} | '{{3}}(?s:.*?)'{{3}} | {STRING}) | `(?:[^`\\]++|\\.)*+`)
    | (?P<gap><[^<>\n]{{1,200}}> | \[(?:Object|Array|Circular|Function|Getter|(?i:redacted|truncated))[^\]\n]{{0,80}}\])
    | (?P<rest>(?:\.\.\.|…)(?:\ ?\d+\ more\ \w+ | [\w.]*))
    | (?P<key>[A-Za-z_$][\w$]*(?=\s*:))
    | (?P<name>[A-Za-z_]\w*(?=\s*[,}}]))
    | (?P<open>[\[{{(]) | (?P<close>[\]}})])
    | (?P<other>[\w.]+ | [^"'`])
    """,
    re.VERBOSE,
)
_COMMENTED_GAP = re.compile(r"(//|#|/\*)\s*(\.\.\.|…)")
_ESCAPE = re.compile(r"\\[\\/]")
_IN_TEMPLATE = re.compile(r"\$\{([^{}]+)\}")
_IN_F_STRING = re.compile(r"\{\{|\}\}|\{([^{}]+)\}")
_WORDS = {"true": True, "false": False, "null": None}
_SDK_FIELDS = ("type", "role", "arguments")
_ABSENT = ("undefined", "NOT_GIVEN", "omit", "Omit()")


class Unreadable(Exception):
    """A literal cannot be read. `reached` is the offset at which reading stopped."""

    def __init__(self, reached: int) -> None:
        self.reached = reached


class Repeated(dict[str, Any]):
    """An object that gave some keys more than once. As in most parsers, the last value holds."""

    names: list[str]


def _object(pairs: list[tuple[str, Any]]) -> Json:
    fields = dict(pairs)
    if len(fields) == len(pairs):
        return fields
    repeated = Repeated(fields)
    counts = Counter(name for name, _ in pairs)
    repeated.names = [name for name, times in counts.items() if times > 1]
    return repeated


_decoder = strict_decoder(_object)


def read_json(text: str, start: int) -> tuple[Any, int]:
    """Read strict JSON from `start`, and return the value and where it ends. It raises what `json` raises."""
    value, end = _decoder.raw_decode(text, start)
    if not is_shallow(value, text[start:end]):
        raise RecursionError
    return value, end


def read_loosely(text: str, start: int) -> tuple[Any, int]:
    """Read a Python or JavaScript literal from the bracket at `start`, and return the value and where it ends.

    What stands in round brackets is read as the arguments of a call.
    """
    source, strings, end = _as_python(text, start)
    if text[start] == "(":
        source = f"call{source}"
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(source, mode="eval").body
        values = _Values(strings)
        value = values.arguments(tree) if isinstance(tree, ast.Call) else values.of(tree)
    except SyntaxError, ValueError, RecursionError, MemoryError:
        raise Unreadable(end) from None
    return value, end


def unquoted(token: str) -> str:
    """A string literal's text, with a gap for each value that it would have filled in."""
    literal = token.lstrip("rRbBuUfF")
    prefix = token.removesuffix(literal).lower()
    if not prefix and literal[0] != "`" and "\\" not in literal and not literal.startswith(literal[0] * 3):
        return literal[1:-1]
    if literal[0] == '"' and not prefix:
        with suppress(ValueError):
            return str(json.loads(literal, strict=False))
    is_template = literal[0] == "`"
    if is_template:
        literal = "'''" + literal[1:-1].replace("\\`", "`").replace("'''", r"\'\'\'") + " '''"
    if "r" not in prefix:
        literal = _ESCAPE.sub(_in_python, literal)
    with warnings.catch_warnings(action="ignore"):
        value = ast.literal_eval(prefix.replace("f", "") + literal)
    text = value.decode(errors="replace") if isinstance(value, bytes) else str(value)
    if is_template:
        return _IN_TEMPLATE.sub(lambda found: gap(found[1]), text[:-1])
    if "f" in prefix:
        return _IN_F_STRING.sub(lambda found: gap(found[1]) if found[1] else found[0][0], text)
    return text


def _in_python(escape: re.Match[str]) -> str:
    """Rewrite an escape for Python, which lacks the escaped slash of JavaScript and JSON."""
    return "/" if escape[0] == "\\/" else escape[0]


def _as_python(text: str, start: int) -> tuple[str, list[str], int]:
    """Rewrite a literal as Python source. Return the source, its strings, and where the literal ends.

    In the source, each string is replaced by a name such as `_s0_`, which gives its index in the list.
    """
    source: list[str] = []
    strings: list[str] = []
    brackets: list[str] = []
    position = start
    previous_kind = ""
    is_python = False

    def name_for(string: str) -> str:
        strings.append(string)
        return f"_s{len(strings) - 1}_"

    while token := _TOKEN.match(text, position):
        kind = token.lastgroup
        written = token[0]
        position = token.end()
        if kind == "space" and not _COMMENTED_GAP.match(written):
            continue
        if previous_kind == "rest" and written not in (",", "]", "}", ")"):
            source.append(",")
        if kind == "string":
            try:
                string = unquoted(written)
            except SyntaxError, ValueError:
                break
            # Python joins neighbouring strings. In JSON's quotes that would hide a missing comma.
            if written[0] != '"':
                is_python = True
            is_joined = previous_kind == "string" and (is_python or brackets[-1] == "(")
            plus = "+" if is_joined else ""
            source.append(plus + name_for(string))
        elif kind == "gap":
            source.append(name_for(written if written.startswith(MARK) else gap(written)))
        elif kind in ("rest", "space"):
            is_value = source[-1] in (":", "=")
            if kind == "space" and is_value:
                continue
            lead = "" if is_value or source[-1] in ",[{(" else ","
            spread = "" if is_value or brackets[-1] == "[" else "**"  # among fields, it stands for more fields
            source.append(lead + spread + name_for(gap(written.strip("/#* "))))
            kind = "rest"
        elif kind == "name" and brackets[-1] == "{" and source[-1] in "{," and written not in _WORDS:
            source.append(f"{name_for(written)}: {name_for(gap(written))}")  # JavaScript's `{ model, messages }`
        else:
            source.append(name_for(written) if kind == "key" else written)
        previous_kind = kind or ""
        if kind == "open":
            brackets.append(written)
        elif kind == "close":
            brackets.pop()
        if not brackets:
            return " ".join(source).replace("* *", "**"), strings, position
        if len(brackets) > MAX_DEPTH:
            break
        if len(source) > MAX_TOKENS:
            raise InputError(f"A body that is not plain JSON may have {MAX_TOKENS:,} words and signs. Give it as JSON.")
    raise Unreadable(position)


class _Values:
    """Turns the syntax tree of a literal into a JSON value, with a gap for whatever would have to be run."""

    def __init__(self, strings: list[str]) -> None:
        self._strings = strings

    def of(self, node: ast.expr) -> Any:
        match node:
            case ast.Name(id=name) if re.fullmatch(r"_s\d+_", name) and int(name[2:-1]) < len(self._strings):
                return self._strings[int(name[2:-1])]
            case ast.Name(id=name) if name in _WORDS:
                return _WORDS[name]
            case ast.Constant(value=None | int() | float() as value) if value != math.inf:
                return value
            case ast.UnaryOp(op=ast.USub(), operand=ast.Constant(value=int() | float() as value)) if value != math.inf:
                return -value
            case ast.List(elts=items) | ast.Tuple(elts=items):
                return [self.of(item) for item in items]
            case ast.Dict(keys=keys, values=items):
                names = [None if key is None else str(self.of(key)) for key in keys]
                return self._fields(list(zip(names, items, strict=True)))
            case ast.Call(func=ast.Name(), args=[], keywords=named) if any(each.arg in _SDK_FIELDS for each in named):
                # An SDK's own object, such as `TextBlock(text='Hi', type='text')`, is sent as its fields.
                return {name: value for name, value in self.arguments(node)[-1].items() if value is not None}
            case ast.BinOp(op=ast.Add()):
                pieces = [self.of(piece) for piece in _summands(node)]
                if all(isinstance(piece, str) for piece in pieces):
                    return "".join(pieces)
        return gap(re.sub(r"_s\d+_", "…", ast.unparse(node)))

    def arguments(self, call: ast.Call) -> Any:
        """Return a call's positional arguments, followed by one object of its keyword arguments."""
        named = self._fields([(keyword.arg, keyword.value) for keyword in call.keywords])
        return [*map(self.of, call.args), named]

    def _fields(self, pairs: list[tuple[str | None, ast.expr]]) -> Json:
        """Make an object, without the fields that an SDK would not send. A name of None stands for `**more`."""
        absent = [gap(word) for word in _ABSENT]
        fields: list[tuple[str, Any]] = []
        for name, node in pairs:
            value = self.of(node)
            if value in absent:
                continue
            if name is None:
                fields.append((str(value), None))
            else:
                fields.append((name, value))
        return _object(fields)


def _summands(node: ast.expr) -> list[ast.expr]:
    """List the operands of `a + b + c`, from left to right."""
    pieces = []
    while isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add):
        pieces.append(node.right)
        node = node.left
    return [node, *reversed(pieces)]
