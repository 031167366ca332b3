"""Checking an image file, and making its thumbnail."""

import base64
import warnings
from functools import lru_cache
from io import BytesIO

lazy from PIL import Image, ImageOps

from playground.model import media
from playground.model.conversation import Blob
from playground.model.errors import InputError

MAX_PIXELS = 64_000_000
_THUMBNAIL = (160, 160)


def read(data: bytes) -> Blob:
    """Check an image file, and return its bytes as they are. Its type comes from them, since file names often lie."""
    encoded = base64.b64encode(data).decode()
    media_type = media.sniff_image(encoded)
    if media_type is None:
        raise InputError("It is not a PNG, JPEG, GIF or WebP image. Providers take no other kind.")
    thumbnail(encoded)
    return Blob(media_type, encoded)


@lru_cache(maxsize=16)
def thumbnail(encoded: str) -> str:
    """Return a small copy of a base64 image, as a data URL."""
    too_large = InputError(f"The image has over {MAX_PIXELS // 1_000_000} million pixels. Scale it down.")
    small = BytesIO()
    try:
        with warnings.catch_warnings(action="ignore"):
            picture = Image.open(BytesIO(base64.b64decode(encoded)), formats=("PNG", "JPEG", "GIF", "WEBP"))
        if picture.width * picture.height > MAX_PIXELS:
            raise too_large
        picture.thumbnail(_THUMBNAIL)
        ImageOps.exif_transpose(picture).convert("RGBA").save(small, "PNG")
    except Image.DecompressionBombError:
        raise too_large from None
    except OSError, SyntaxError, ValueError:
        raise InputError("The image is damaged or incomplete.") from None
    return media.to_url(Blob("image/png", base64.b64encode(small.getvalue()).decode()))
