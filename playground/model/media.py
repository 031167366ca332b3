"""Media types and data URLs."""

import base64
import binascii
import re
import wave
from io import BytesIO

from playground.model.conversation import Blob

_DATA_URL = re.compile(r"data:([^,]*?);base64,")
_AUDIO = {
    "audio/wav": re.compile(rb"RIFF....WAVE", re.DOTALL),
    "audio/mpeg": re.compile(rb"ID3|\xff[\xe2\xe3\xf2\xf3\xfa\xfb]"),
    "audio/aac": re.compile(rb"\xff[\xf1\xf9]"),
    "audio/flac": re.compile(rb"fLaC"),
    "audio/ogg": re.compile(rb"OggS"),
}
_IMAGES = {
    "image/png": re.compile(rb"\x89PNG"),
    "image/jpeg": re.compile(rb"\xff\xd8\xff"),
    "image/gif": re.compile(rb"GIF8[79]a"),
    "image/webp": re.compile(rb"RIFF....WEBP", re.DOTALL),
}
IMAGE_TYPES = tuple(_IMAGES)
PCM_RATE = 24_000
IN_JSON = re.compile(rb'(?<=[",])([A-Za-z0-9+/]{4096}[^"]*+)')
"""Base64 of 4 KB or more, in a body's bytes."""


def sniff_image(data: str) -> str | None:
    """The type of a base64 image, among those that providers take, going by its first bytes."""
    return _sniff(data, _IMAGES)


def _sniff(data: str, signatures: dict[str, re.Pattern[bytes]]) -> str | None:
    try:
        head = base64.b64decode(data[:16])
    except binascii.Error, ValueError:
        return None
    return next((media_type for media_type, signature in signatures.items() if signature.match(head)), None)


def audio_type(audio_format: str) -> str:
    return "audio/mpeg" if audio_format == "mp3" else f"audio/{audio_format}"


def audio_format(media_type: str) -> str:
    return "mp3" if media_type == "audio/mpeg" else media_type.removeprefix("audio/")


def sniff_audio(data: str) -> str | None:
    """The type of base64 audio, going by its first bytes."""
    return _sniff(data, _AUDIO)


def as_wav(samples: bytes) -> bytes:
    """Wrap `pcm16` samples in a WAV header, without which no player can tell their rate."""
    file = BytesIO()
    with wave.open(file, "wb") as writer:
        writer.setparams((1, 2, PCM_RATE, 0, "NONE", ""))
        writer.writeframes(samples)
    return file.getvalue()


def from_url(url: str) -> Blob | str:
    """Return the content of a base64 data URL. Any other URL is returned as it is."""
    match = _DATA_URL.match(url)
    if match is None:
        return url
    media_type = match[1]
    data = url[match.end() :]
    if media_type != "text/plain":
        return Blob(media_type, data)
    try:
        return Blob(media_type, base64.b64decode(data, validate=True).decode())
    except ValueError:
        return url


def to_url(source: Blob | str) -> str:
    return source if isinstance(source, str) else source.url
