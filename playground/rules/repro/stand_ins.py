"""Made-up values to put in the place of a body's own. None of them holds a word or a figure of the original."""

import base64
import string
from functools import cache
from io import BytesIO

lazy from PIL import Image

from playground import catalog
from playground.catalog.models import MODELS
from playground.model import gaps, media
from playground.model.jsontext import parse_object
from playground.rules.examples import PDF
from playground.rules.media import DATA_URL, MAX_IMAGE_SIDE

_ROUND_NUMBERS = (1, 0, 0.5, 1.5, 2, 2.5, 10, 100, 1024, 4096, 32_000, 1_000_000, 1_000_000_000)
_NUMBERS = (*_ROUND_NUMBERS, *(-number for number in _ROUND_NUMBERS if number))
_MEDIA_TYPES = (*media.IMAGE_TYPES, "application/pdf", "text/plain")
_PLAIN_CHARACTERS = frozenset(string.ascii_letters + string.digits + "_-")
_WITHIN_EVERY_LIMIT = 32
_TOO_MANY_PIXELS = MAX_IMAGE_SIDE + 1
_FORMS = ("{} JSON", "{}@example.com", "(?={})", "<{}>", "{}_20000101", "{}_tool_result", "{}_call")
"""What rules look for in a text: the word JSON, an address, a lookahead, left-out media, and the vendors' types."""


def for_number(number: float, *, is_setting: bool) -> list[float]:
    """Round numbers. For a setting the next one away from zero comes first, so that it stays out of range."""
    numbers = [each for each in _NUMBERS if isinstance(each, int) or isinstance(number, float)]
    if not is_setting:
        return numbers
    same_sign = [each for each in numbers if (each < 0) == (number < 0)]
    larger = [each for each in same_sign if abs(each) >= abs(number)]
    smaller = [each for each in same_sign if abs(each) < abs(number)]
    return sorted(larger, key=abs) + sorted(smaller, key=abs, reverse=True)


def for_model(model: str, name: str) -> list[str]:
    """A public model's id, or else a made-up name and then a misspelling of the public model that is meant."""
    known = catalog.find(model)
    if known:
        return [known.id]
    return [name, *(each.id.upper() for each in MODELS if catalog.is_misspelling(model, each.id))]


def for_text(text: str, name: str, *, in_detail: bool) -> list[str]:
    """Texts built on a made-up name, starting with the one that says least about the original.

    Later ones have its length or its kinds of stray character. With `in_detail`, the one that has both comes first.
    """
    if not text.strip():
        return [" " if text else ""]
    strays = sorted({_stray(character) for character in set(text) - _PLAIN_CHARACTERS})
    length = len(text) if len(text) > _WITHIN_EVERY_LIMIT else 0
    detailed = (name + "".join(strays)).ljust(length, "x")
    plain = [name, *(name + stray for stray in strays), name.ljust(length, "x"), detailed]
    if in_detail:
        plain.insert(0, detailed)
    return [*_of_the_same_kind(text, name), *plain, *(form.format(name) for form in _FORMS)]


def _stray(character: str) -> str:
    """A character of the same class."""
    if character in string.punctuation:
        return character
    if character.isspace():
        return " "
    return "\ud83c" if "\ud800" <= character <= "\udfff" else "é"


def _of_the_same_kind(text: str, name: str) -> list[str]:
    """Stand-ins for a text that is a gap, a URL, a JSON object or media."""
    if gaps.has_gap(text):
        return [gaps.gap(name)]
    if text.lower().startswith(("http://", "https://")):
        return [f"https://example.com/{name}"]
    if parse_object(text) is not None:
        return ["{}"]
    data_url = DATA_URL.match(text)
    if data_url is None:
        return _media(text)
    data = text[data_url.end() :]
    samples = _media(data) or ["AAAA", "A" * len(data)]
    return [f"data:{_media_type(data_url[1])};base64,{sample}" for sample in samples]


def _media_type(declared: str) -> str:
    if declared in _MEDIA_TYPES:
        return declared
    return "audio/wav" if declared.startswith(("audio/", "video/")) else "application/octet-stream"


def _media(data: str) -> list[str]:
    """Blank base64 of the same format: a small sample, and then large ones."""
    if data.startswith("JVBERi"):
        return [PDF, PDF.ljust(len(data), "A")]
    media_type = media.sniff_image(data)
    if media_type is None:
        return []
    small = _blank_image(media_type, 1)
    return [small, _blank_image(media_type, _TOO_MANY_PIXELS), small.rstrip("=").ljust(len(data), "A")]


@cache
def _blank_image(media_type: str, width: int) -> str:
    file = BytesIO()
    Image.new("L", (width, 1)).save(file, media_type.removeprefix("image/"))
    return base64.b64encode(file.getvalue()).decode()
