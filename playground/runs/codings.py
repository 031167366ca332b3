"""Unpacking a compressed request body."""

import gzip
import zlib
from compression import zstd
from io import BytesIO

from playground.model.errors import InputError


def unpacked(body: bytes, coding: str, max_bytes: int) -> bytes:
    """Return a body without its `content-encoding`."""
    try:
        data = _unpacked(body, coding.strip().lower(), max_bytes + 1)
    except OSError, EOFError, zlib.error, zstd.ZstdError:
        raise InputError("it cannot be unpacked") from None
    if len(data) > max_bytes:
        raise InputError(f"it unpacks to over {max_bytes // 10**6} MB")
    return data


def _unpacked(body: bytes, coding: str, size: int) -> bytes:
    match coding:
        case "" | "identity":
            return body
        case "gzip":
            return gzip.GzipFile(fileobj=BytesIO(body)).read(size)
        case "deflate":
            return zlib.decompressobj().decompress(body, size)
        case "zstd":
            return zstd.ZstdFile(BytesIO(body)).read(size)
    raise InputError("its coding is not gzip, deflate or zstd")
