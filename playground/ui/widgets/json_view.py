"""JSON on the page: laid out as it is sent, with base64 and the far ends of long arrays folded."""

import re
from collections.abc import Callable, Collection
from html import escape
from typing import Any

import streamlit as st

from playground.model.conversation import new_key
from playground.model.jsontext import encode, resolve, step, steps
from playground.server.downloads import Download
from playground.ui.widgets import markup

_MAX_ARRAY_LENGTH = 24
_ITEMS_SHOWN = 8
_LAST_ITEMS = 3
_MAX_TEXT_LENGTH = 20_000
_MAX_EXCERPT_LENGTH = 1500
_MAX_COLOURED = 60_000
MAX_SHOWN = 2_000_000

_FOLD = new_key()  # no body can hold it, so a fold cannot be forged
_PLACE = new_key()
_FOLDED = re.compile(rf'"{_FOLD}(.*?){_FOLD}"|{_FOLD}(.*?){_FOLD}')
_BASE64 = re.compile(r"(data:[^,]{0,100};base64,)?[A-Za-z0-9+/]{400}")
_BEFORE_TOOLS = re.compile(r'(?<=\n)(?=  "tools": )')
_TOKEN = re.compile(r'("[^"\\]*(?:\\.[^"\\]*)*")(:)?|(?<![\w/-])(?:-?\d[\d.eE+-]*|true|false|null)')


def show(value: Any, name: str, focus: Collection[str] = ()) -> None:
    """`focus` holds JSON Pointers. A long array shows the items that they point into, or else its last ones."""
    folder = _Folder(focus, whole=st.session_state.get(f"whole-{name}", False))
    text = encode(folder.folded(value, ""), indent=2).decode()
    with st.container(gap=None):  # the tools stand apart, so that the browser leaves them alone when a message changes
        for piece in _BEFORE_TOOLS.split(text, maxsplit=1):
            markup.show(code(piece))
    if folder.has_long_array:
        st.toggle("Show every item", key=f"whole-{name}")


def folded(value: Any) -> str:
    return code(text_of(value))


def excerpt(value: Any, pointer: str) -> str:
    """The way down to a place, with the place marked and all beside the way folded."""
    found, pointer = resolve(value, pointer)
    outline = code(encode(_outline(value, steps(pointer)), indent=2).decode())
    before, _, after = outline.partition(f'<span class="string">"{_PLACE}"</span>')
    indent = "\n" + "  " * len(steps(pointer))
    inner = text_of(found)
    if len(inner) > _MAX_EXCERPT_LENGTH:
        inner = encode(glimpse(found, depth=2), indent=2).decode()
    return before + markup.tag("mark", "", painted(inner.replace("\n", indent))) + after


def added(name: str, items: list[Any], known: int, echoed: int) -> str:
    """An array with its first `known` items folded and the rest marked. The first `echoed` of those open on a click."""

    def marked(some: list[Any]) -> str:
        return markup.tag("pre", "json added", painted(",\n".join(map(text_of, some)))) if some else ""

    sent_back = f"<summary>The model's last turn, sent back</summary>{marked(items[known:][:echoed])}"
    return (
        code(f'"{name}": [ "{fold(min(known, len(items)), "earlier item")}"')
        + (markup.tag("details", "added note", sent_back) if echoed > 0 else "")
        + marked(items[known + max(echoed, 0) :])
        + code("]")
    )


def text_of(value: Any) -> str:
    """With its folds marked, for `code` to paint."""
    return encode(_Folder((), whole=False).folded(value, ""), indent=2).decode()


def _outline(value: Any, path: list[str]) -> Any:
    if not path:
        return _PLACE
    if isinstance(value, list):
        index = int(path[0])
        return [*_gap(index), _outline(value[index], path[1:]), *_gap(len(value) - index - 1)]
    beside = list(value)[:_ITEMS_SHOWN]
    shown = {
        name: _outline(item, path[1:]) if name == path[0] else glimpse(item, depth=0)
        for name, item in value.items()
        if name == path[0] or name in beside
    }
    return shown | folded_fields(len(value) - len(shown), "more field")


def glimpse(value: Any, depth: int) -> Any:
    if isinstance(value, dict) and value:
        if not depth:
            return fold(len(value), "field")
        fields = {name: glimpse(item, depth - 1) for name, item in list(value.items())[:_MAX_ARRAY_LENGTH]}
        return fields | folded_fields(len(value) - len(fields), "more field")
    if isinstance(value, list) and value:
        shown = [glimpse(item, depth - 1) for item in value[:_ITEMS_SHOWN]] if depth else []
        return [*shown, *_gap(len(value) - len(shown))] if depth else fold(len(value), "item")
    return f"{value[:60]}{_FOLD}{_FOLD}" if isinstance(value, str) and len(value) > 70 else value


def fold(number: int, noun: str) -> str:
    return f"{_FOLD}{markup.count(number, noun)}{_FOLD}"


def folded_fields(number: int, noun: str) -> dict[str, Any]:
    """An entry that stands for those left out of an object."""
    return {fold(number, noun): None} if number else {}


def code(text: str) -> str:
    return markup.tag("pre", "json", painted(text))


def painted(text: str) -> str:
    shown = escape(text[:MAX_SHOWN].replace(f'{_FOLD}": null', f'{_FOLD}"'), quote=False)
    if len(shown) <= _MAX_COLOURED:
        shown = _TOKEN.sub(_coloured, shown)
    if len(text) > MAX_SHOWN:
        shown += f"\n{_FOLD}the rest is in the download{_FOLD}"
    return _FOLDED.sub(lambda found: markup.tag("i", "fold", found[1] or found[2] or ""), shown)


def _coloured(token: re.Match[str]) -> str:
    style = "key" if token[2] else "string" if token[1] else "literal"
    return f'<span class="{style}">{token[1] or token[0]}</span>{token[2] or ""}'


class _Folder:
    def __init__(self, focus: Collection[str], *, whole: bool) -> None:
        self.has_long_array = False
        self._focus = focus
        self._whole = whole

    def folded(self, value: Any, at: str) -> Any:
        if isinstance(value, dict):
            return {key: self.folded(item, at + step(key)) for key, item in value.items()}
        if isinstance(value, list):
            shown = self._window(len(value), at)
            before, after = (_gap(number) for number in (shown.start, len(value) - shown.stop))
            return [*before, *(self.folded(value[index], f"{at}/{index}") for index in shown), *after]
        return _folded_text(value) if isinstance(value, str) and len(value) > 400 else value

    def _window(self, length: int, at: str) -> range:
        self.has_long_array |= length > _MAX_ARRAY_LENGTH
        if length <= _MAX_ARRAY_LENGTH or self._whole:
            return range(length)
        steps = (
            pointer.removeprefix(f"{at}/").partition("/")[0] for pointer in self._focus if pointer.startswith(f"{at}/")
        )
        if indexes := [int(index) for index in steps if index.isdigit()]:
            return range(min(indexes), min(max(indexes) + 1, min(indexes) + _MAX_ARRAY_LENGTH, length))
        return range(length - _LAST_ITEMS, length)


def _gap(number: int) -> list[str]:
    return [fold(number, "more item")] if number else []


def _folded_text(text: str) -> str:
    if encoded := _BASE64.match(text):
        kept = len(encoded[1] or "") + 24
        return f"{text[:kept]}{_FOLD}{markup.size(len(text) - kept)} more base64{_FOLD}"
    if len(text) > _MAX_TEXT_LENGTH:
        return f"{text[:_MAX_TEXT_LENGTH]}{_FOLD}{len(text) - _MAX_TEXT_LENGTH:,} more characters{_FOLD}"
    return text


def offer(data: bytes | Callable[[], bytes], name: str, file_name: str) -> None:
    """Copy and download buttons for the exact bytes, whatever the display has folded."""
    if f"offer {name}" not in st.session_state:
        st.session_state[f"offer {name}"] = Download(data)
    offered = st.session_state[f"offer {name}"]
    offered.data = data
    markup.show(
        markup.tag(
            "div",
            "offer",
            f'<button data-copy="{offered.url}" aria-label="Copy" title="Copy the exact bytes">content_copy</button>',
            f'<a href="{offered.url}" download="{file_name}" aria-label="Download" title="Download">download</a>',
        ),
        width="content",
    )
