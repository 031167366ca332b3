"""Media types and data URLs."""

import base64
import binascii
import re

from playground.model.conversation import Blob

_DATA_URL = re.compile(r"data:([^,]*?);base64,")
_SIGNATURES = {
    "image/png": re.compile(rb"\x89PNG"),
    "image/jpeg": re.compile(rb"\xff\xd8\xff"),
    "image/gif": re.compile(rb"GIF8[79]a"),
    "image/webp": re.compile(rb"RIFF....WEBP", re.DOTALL),
}


def sniff_image(data: str) -> str | None:
    """The type of a base64 image, among those that providers take, going by its first bytes."""
    try:
        head = base64.b64decode(data[:16])
    except (binascii.Error, ValueError):
        return None
    return next((media_type for media_type, signature in _SIGNATURES.items() if signature.match(head)), None)


def from_url(url: str) -> Blob | str:
    match = _DATA_URL.match(url)
    return Blob(match[1], url[match.end() :]) if match else url


def to_url(source: Blob | str) -> str:
    return source if isinstance(source, str) else f"data:{source.media_type};base64,{source.data}"
