"""JSON as coloured HTML, laid out as it is sent."""

import html
import re
from typing import Any

from markupsafe import Markup

from playground.model.conversation import new_key
from playground.model.jsontext import encode, resolve, steps
from playground.render import shorten
from playground.render.html import details, join, tag
from playground.render.shorten import FOLD_MARK

_MAX_EXCERPT_LENGTH = 1500
_MAX_COLOURED = 60_000
_MAX_SHOWN = 2_000_000

_PLACEHOLDER = new_key()
_FOLD = re.compile(rf'"{FOLD_MARK}(.*?){FOLD_MARK}"|{FOLD_MARK}(.*?){FOLD_MARK}')
_TOKEN = re.compile(r'("[^"\\]*(?:\\.[^"\\]*)*")(:)?|(?<![\w/-])(?:-?\d[\d.eE+-]*|true|false|null)')


def json_block(text: str) -> Markup:
    """Render JSON text as it is. It need not be valid."""
    return tag("pre", "json", painted(text))


def folded_json(value: Any) -> Markup:
    """Render a value with its long texts and arrays folded."""
    return json_block(folded_text(value))


def folded_text(value: Any) -> str:
    """Return a value's text with its folds marked, for `painted`."""
    return _indented(shorten.for_reading(value))


def json_excerpt(value: Any, pointer: str) -> Markup:
    """Render the way down to a place, with the place marked and all beside the way folded."""
    found, pointer = resolve(value, pointer)
    path = steps(pointer)
    outline = json_block(_indented(_outline(value, path)))
    before, _, after = outline.partition(painted(f'"{_PLACEHOLDER}"'))
    text = folded_text(found)
    if len(text) > _MAX_EXCERPT_LENGTH:
        text = _indented(shorten.for_overview(found, depth=2))
    text = text.replace("\n", "\n" + "  " * len(path))
    return join(before, tag("mark", "", painted(text)), after)


def grown_array(name: str, items: list[Any], known: int, echoed: int) -> Markup:
    """Render an array with its first `known` items folded and the rest marked as new.

    The first `echoed` of the new items are the model's own turn, and open on a click.
    """
    new_items = items[known:]
    earlier = shorten.fold(min(known, len(items)), "earlier item")
    pieces = [json_block(f'"{name}": [ "{earlier}"')]
    if echoed > 0:
        pieces.append(details("added note", "The model's last turn, sent back", _added(new_items[:echoed])))
        new_items = new_items[echoed:]
    return join(*pieces, _added(new_items), json_block("]"))


def painted(text: str) -> Markup:
    """Colour JSON text and draw its folds.

    It works on the escaped text as a whole, since a call of `tag` for each token would be several times as slow.
    """
    shown = text[:_MAX_SHOWN].replace(f'{FOLD_MARK}": null', f'{FOLD_MARK}"')
    shown = html.escape(shown, quote=False)  # the patterns need the quotes, which are harmless outside an attribute
    if len(shown) <= _MAX_COLOURED:
        shown = _TOKEN.sub(_coloured, shown)
    if len(text) > _MAX_SHOWN:
        shown += f"\n{FOLD_MARK}the rest is in the download{FOLD_MARK}"
    return Markup(_FOLD.sub(r'<i class="fold">\1\2</i>', shown))


def _coloured(token: re.Match[str]) -> str:
    string, colon = token.groups()
    if colon:
        return f'<span class="key">{string}</span>:'
    if string:
        return f'<span class="string">{string}</span>'
    return f'<span class="literal">{token[0]}</span>'


def _indented(value: Any) -> str:
    return encode(value, indent=2).decode()


def _added(items: list[Any]) -> str:
    if not items:
        return ""
    return tag("pre", "json added", painted(",\n".join(map(folded_text, items))))


def _outline(value: Any, path: list[str]) -> Any:
    """Return the value with a placeholder at the end of `path`, and all else folded."""
    if not path:
        return _PLACEHOLDER
    if isinstance(value, list):
        index = int(path[0])
        inner = _outline(value[index], path[1:])
        return [*shorten.folded_items(index), inner, *shorten.folded_items(len(value) - index - 1)]
    shown = {}
    for position, (name, item) in enumerate(value.items()):
        if name == path[0]:
            shown[name] = _outline(item, path[1:])
        elif position < shorten.FIRST_ITEMS:
            shown[name] = shorten.for_overview(item, depth=0)
    return shown | shorten.folded_fields(len(value) - len(shown))
