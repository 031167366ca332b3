"""Adding images, documents and audio to a message, and showing them."""

import base64
from contextlib import suppress
from urllib.parse import urljoin, urlsplit

import streamlit as st

from playground.model import edits, media
from playground.model.conversation import Audio, Blob, Document, Image, Message, Part, Source, Uploaded
from playground.model.errors import InputError, NetworkError
from playground.model.jsontext import decode
from playground.render import numbers
from playground.render.html import tag
from playground.runs.background_loop import BackgroundLoop
from playground.runs.redaction import Redactor
from playground.ui import tab
from playground.ui.compare import pictures
from playground.ui.widgets import actions, markup
from playground.workspaces.open_workspace import OpenWorkspace

KINDS = {"Image": "PNG, JPEG, GIF or WebP", "Document": "PDF or text", "Audio": "WAV or MP3"}

MAX_BYTES = 32_000_000
_FETCH_SECONDS = 4
_MAX_REDIRECTS = 3

_previews: dict[str, str] = {}
"""Thumbnails of the URLs that the user has added or asked to see. Nothing else is ever fetched."""


def open_form(message: Message, kind: str) -> None:
    tab.state()["attaching"] = message.key, kind


def _close_form() -> None:
    tab.state().pop("attaching", None)


def form(workspace: OpenWorkspace, background: BackgroundLoop, message: Message) -> None:
    """Draw the form that attaches a file or a URL, if it is open for this message."""
    key, kind = tab.state().get("attaching", (None, ""))
    if key != message.key:
        return
    with st.container(border=True, gap="xsmall"):
        st.file_uploader(
            f"Upload {KINDS[kind]}",
            accept_multiple_files=True,
            key="attached-files",
            on_change=actions.queued(_add_uploads, workspace, message, kind),
            max_upload_size=MAX_BYTES // 10**6,
        )
        if kind != "Audio":
            label = "Or give an image's URL" if kind == "Image" else "Or give a PDF's URL"
            add = actions.queued(_add_url, workspace, background, message, kind)
            st.text_input(label, key="attached-url", placeholder="https://…", on_change=add)
        st.button("Cancel", type="tertiary", size="small", on_click=_close_form)


def _add_uploads(workspace: OpenWorkspace, message: Message, kind: str) -> None:
    files = st.session_state.get("attached-files") or []
    _close_form()
    for file in files:
        try:
            workspace.edit(edits.add_part, message.key, _read(kind, file.name, file.getvalue()))
        except InputError as error:
            actions.complain(f"{file.name} was not added. {error}")


def _read(kind: str, name: str, data: bytes) -> Part:
    """Make a part of an uploaded file. Its type comes from the bytes, since file names often lie."""
    if len(data) > MAX_BYTES:
        raise InputError(f"It is over the limit of {MAX_BYTES // 10**6} MB.")
    if kind == "Image":
        return Image(pictures.read(data))
    encoded = base64.b64encode(data).decode()
    if kind == "Audio":
        media_type = media.sniff_audio(encoded)
        if media_type not in ("audio/wav", "audio/mpeg"):
            raise InputError("It is not WAV or MP3 audio. Providers take no other kind.")
        return Audio(Blob(str(media_type), encoded))
    if b"%PDF-" in data[:1024]:
        return Document(Blob("application/pdf", encoded), name)
    with suppress(InputError):
        text = decode(data).replace("\r\n", "\n")
        if text.strip() and "\0" not in text:
            return Document(Blob("text/plain", text), name)
    raise InputError("It is neither a PDF nor UTF-8 text. Save it as one of those.")


def _add_url(workspace: OpenWorkspace, background: BackgroundLoop, message: Message, kind: str) -> None:
    url = st.session_state.get("attached-url", "").strip()
    if not url:
        return
    source = media.from_url(url)
    if isinstance(source, str) and not url.lower().startswith(("http://", "https://")):
        raise InputError("The URL must start with https://, http:// or data:.")
    if kind == "Image" and isinstance(source, Blob):
        pictures.thumbnail(source.data)  # it refuses a damaged image
    workspace.edit(edits.add_part, message.key, Image(source) if kind == "Image" else Document(source))
    _close_form()
    if kind == "Image" and isinstance(source, str):
        _fetch_preview(background, source)


def _fetch_preview(background: BackgroundLoop, url: str) -> None:
    address = url
    try:
        for _ in range(_MAX_REDIRECTS + 1):
            headers = (("host", urlsplit(address).netloc), ("user-agent", "llm-api-playground"))
            attempt = background.fetch(address, headers, None, Redactor([]), _FETCH_SECONDS)
            location = attempt.header("location")
            if attempt.is_success or not location:
                break
            address = urljoin(address, location)
        if attempt.failure or not attempt.is_success:
            raise NetworkError(attempt.failure.message if attempt.failure else f"It answered {attempt.status}.")
        _previews[url] = pictures.thumbnail(pictures.read(attempt.body).data)
    except (InputError, NetworkError, ValueError) as error:
        raise NetworkError(f"The URL is sent as it is, but it has no preview. {error}") from None


def thumbnail(image: Image, background: BackgroundLoop) -> None:
    """Draw an image's thumbnail, or the button that fetches it."""
    source = image.source
    if preview := _preview(source):
        markup.show(tag("img", "thumbnail", alt="Thumbnail", src=preview), width="content")
    elif isinstance(source, str):
        fetch = actions.queued(_fetch_preview, background, source)
        st.button("Preview", f"preview-{image.key}", help="Fetch the image", size="small", on_click=fetch)


def _preview(source: Source) -> str | None:
    """Return the data URL of a thumbnail, if one can be had without fetching."""
    if isinstance(source, str):
        return _previews.get(source)
    if isinstance(source, Blob):
        with suppress(InputError):
            return pictures.thumbnail(source.data)
    return None


def caption(source: Source) -> str:
    if isinstance(source, Uploaded):
        return f"The uploaded file `{source.id}`"
    if isinstance(source, str):
        return source[:200]
    length = len(source.data) if source.media_type == "text/plain" else len(source.data) * 3 // 4
    return f"{source.media_type}, {numbers.size(length)}"
