"""Rules on images, files, audio and sheer size."""

import base64
import re
from collections.abc import Iterator
from io import BytesIO
from typing import Any

lazy from PIL import GifImagePlugin, JpegImagePlugin, PngImagePlugin

from playground.dialects.shared.body_index import Media
from playground.model import media
from playground.model.findings import Fix, safe, setting
from playground.rules.context import LintContext
from playground.rules.examples import HI, PDF, PNG, assistant, chat, messages, user
from playground.rules.rule import ALL, CHAT, MESSAGES, OPENAI, RESPONSES, Example, Violation, brief, listed, rule

DATA_URL = re.compile(r"data:([^,;]*)[^,]{0,100};base64,")
_STAND_IN = re.compile(r"<.*>|\[.*\]|.*(\.\.\.|…).*", re.DOTALL)
_HEAD = 200_000  # of base64, in which an image gives its size
_MEGABYTE = 1024 * 1024
_MAX_REQUEST_BYTES = {"anthropic": 32 * _MEGABYTE, "openai": 512 * _MEGABYTE}
_MAX_BYTES_TO_A_TOKEN = 6
MAX_IMAGE_SIDE = 8000


def _image(data: str, media_type: str = "image/png") -> dict[str, object]:
    return {"type": "image", "source": {"type": "base64", "media_type": media_type, "data": data}}


def _real(context: LintContext, kind: str) -> Iterator[Media]:
    """Return the media of a kind, without placeholders such as a bug report's `<base64>` or `iVBOR...`."""
    found = (each for each in context.index.media if each.kind == kind)
    return (each for each in found if not (len(each.text) < 400 and _STAND_IN.fullmatch(each.text.rpartition(",")[2])))


def _split(text: str) -> tuple[str | None, str]:
    """The type that a data URL declares, and its base64."""
    match = DATA_URL.match(text)
    return (match[1], text[match.end() :]) if match else (None, text)


@rule(messages(user(_image(PNG, "image/jpeg"))), CHAT + MESSAGES, RESPONSES)
def invalid_image(context: LintContext) -> Iterator[Violation]:
    """An image is JPEG, PNG, GIF or WebP. OpenAI wants a (data) URL, and Anthropic base64 of the declared type."""
    is_openai = context.dialect.name in OPENAI
    for image in _real(context, "image"):
        in_url, data = _split(image.text)
        actual = media.sniff_image(data)
        type_path = (*image.path[:-1], "media_type")
        declared = in_url if is_openai else context.get(*type_path)
        if is_openai and in_url is None:
            if not image.text.lower().startswith(("http://", "https://")):
                fix = safe("Add the prefix", setting(image.path, f"data:{actual};base64,{data}")) if actual else None
                yield Violation(image.path, "An image needs a web URL, or a data URL with its `data:` prefix.", fix)
            continue
        if in_url is not None and not is_openai:
            fix = safe("Remove the prefix", setting(image.path, data))
            yield Violation(image.path, "`data` takes bare base64, not a data URL.", fix, is_sure=False)
        if actual is None:
            flaw = f"{brief(declared)} is not taken" if declared not in media.IMAGE_TYPES else "The data is no image"
            yield Violation(image.path, f"{flaw}. An image is {listed(media.IMAGE_TYPES)}.")
        elif actual != declared and not is_openai:
            fix = safe(f"Declare `{actual}`", setting(type_path, actual))
            yield Violation(type_path, f"The data is `{actual}`, but is declared as {brief(declared)}.", fix)


@rule(chat(HI, assistant({"type": "image_url", "image_url": {"url": "https://example.com/a.png"}})), warnings=CHAT)
def image_outside_user_message(context: LintContext) -> Iterator[Violation]:
    """Only a user's message takes images. Some models answer 200 and do not see it."""
    for path, _ in context.index.parts["image_url"]:
        if context.get(*path[:2], "role") != "user":
            yield Violation(path, "Only a user's message takes an image. Move it to one that follows.")


@rule(chat(user({"type": "file", "file": {"filename": "a.pdf", "file_data": PDF}})), OPENAI + MESSAGES)
def invalid_file(context: LintContext) -> Iterator[Violation]:
    """OpenAI takes a file as a base64 data URL with a name: a PDF on Chat Completions, and never audio or video."""
    dialect = context.dialect.name
    fix: Fix | None
    for file in _real(context, "file"):
        declared, data = _split(file.text)
        name = (*file.path[:-1], "filename")
        if dialect in MESSAGES:
            if declared and context.get(*file.path[:-1], "type") == "base64":
                fix = safe("Remove the prefix", setting(file.path, data))
                yield Violation(file.path, "`data` takes bare base64, not a data URL.", fix, is_sure=False)
        elif declared is None:
            as_url = setting(file.path, f"data:application/pdf;base64,{data}")
            fix = safe("Add the prefix", as_url) if data.startswith("JVBERi") else None
            yield Violation(file.path, "`file_data` must be a base64 data URL, not a link or bare base64.", fix)
        elif declared != "application/pdf" and (dialect in CHAT or declared.startswith(("audio/", "video/"))):
            yield Violation(file.path, f"{context.dialect.title} takes no {brief(declared)} as a file.")
        elif context.get(*name) is None and declared == "application/pdf":
            yield Violation(
                file.path[:-1], "A file needs a `filename`.", safe("Name it", setting(name, "file.pdf")), False
            )


@rule(chat(user({"type": "input_audio", "input_audio": {"data": "UklGRg==", "format": "wav"}})), CHAT, RESPONSES)
def unsupported_audio(context: LintContext) -> Iterator[Violation]:
    """Only audio models take audio."""
    if context.facts and context.facts.audio_input_api != context.dialect.name:
        for path, _ in context.index.parts["input_audio"]:
            yield Violation(path, f"{context.model} takes no audio on {context.dialect.title}.")


def _many_images() -> Example:
    return messages(user(*[_image(PNG)] * 101))


@rule(_many_images, CHAT + MESSAGES, RESPONSES)
def media_too_large(context: LintContext) -> Iterator[Violation]:
    """Anthropic takes 600 images (100 on Claude 4.5) of 10 MB and 8,000 pixels; OpenAI 1,500, and 50 MB of files."""
    index = context.index
    is_openai = context.dialect.name in OPENAI
    images = [part for kind in ("image", "image_url", "input_image") for part in index.parts[kind]]
    most = _max_images(context)
    if len(images) > most:
        yield Violation(images[most][0], f"There are {len(images):,} images, and the limit is {most:,}.")
    files = [file for file in index.media if file.kind == "file"]
    if is_openai and sum(len(file.text) for file in files) * 3 / 4 > 50 * _MEGABYTE:
        yield Violation(files[-1].path, "The files come to over 50 MB.")
    if is_openai:
        return
    longest = 2000 if len(images) > 20 else MAX_IMAGE_SIDE
    for image in _real(context, "image"):
        size = len(image.text) / _MEGABYTE
        if size > 5:
            message = f"This image is {size:.1f} MB as base64. The limit is 10 MB, and was once 5."
            yield Violation(image.path, message, is_sure=size > 10)
        side = _longest_side(image.text)
        if side > longest:
            yield Violation(image.path, f"This image is {side:,} pixels on a side, and the limit here is {longest:,}.")


def _max_images(context: LintContext) -> int:
    if context.dialect.name in OPENAI:
        return 1500
    return 100 if context.facts and context.facts.context == 200_000 else 600


def _longest_side(data: str) -> int:
    """Return an image's longer side in pixels, or 0 if it cannot be read. Only the header is decoded."""
    readers: dict[str, Any] = {
        "image/png": PngImagePlugin.PngImageFile,
        "image/jpeg": JpegImagePlugin.JpegImageFile,
        "image/gif": GifImagePlugin.GifImageFile,
    }
    try:
        read = readers[media.sniff_image(data) or ""]
        header = BytesIO(base64.b64decode(data[:_HEAD]))
        return int(max(read(header).size))
    except Exception:  # damaged images fail in many ways, and none of them is a matter of size
        return 0


def _long_text() -> Example:
    return messages(user("tide " * 250_000))


@rule(_long_text, ALL)
def request_too_large(context: LintContext) -> Iterator[Violation]:
    """A body may have 32 MB for Anthropic and 512 MB for OpenAI. Text far past the context window gets a warning."""
    size = len(context.encoded) + sum(len(each.text) for each in context.index.large_media)
    most = _MAX_REQUEST_BYTES.get(context.dialect.vendor)
    window = context.facts and context.facts.context
    if most and size > most:
        yield Violation((), f"The body is {size / _MEGABYTE:,.0f} MB, and the limit is {most // _MEGABYTE} MB.")
    elif window and size - sum(len(each.text) for each in context.index.media) > window * _MAX_BYTES_TO_A_TOKEN:
        yield Violation(
            (), f"The text is most likely over the {window:,} tokens that {context.model} reads.", None, False
        )
