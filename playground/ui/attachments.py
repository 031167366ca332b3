"""Adding images to a message, and showing them."""

from contextlib import suppress
from urllib.parse import urljoin, urlsplit

import streamlit as st

from playground.model import edits, media
from playground.model.conversation import Image, Message
from playground.model.errors import InputError, NetworkError
from playground.runs.redaction import Redactor
from playground.server.services import services
from playground.ui import actions, markup, pictures

_FETCH_SECONDS = 4
_MOST_REDIRECTS = 3

_previews: dict[str, str] = {}
"""Thumbnails of the URLs that the user has added or asked to see. Nothing else is ever fetched."""


def open_form(message: Message) -> None:
    st.session_state["attaching to"] = message.key


def _close_form() -> None:
    st.session_state.pop("attaching to", None)


def form(message: Message) -> None:
    if st.session_state.get("attaching to") != message.key:
        return
    with st.container(border=True, gap="xsmall"):
        upload, link = actions.queued(_add_uploads, message), actions.queued(_add_url, message)
        st.file_uploader("Upload images", accept_multiple_files=True, key="image-files", on_change=upload)
        st.text_input("Or give an image's URL", key="image-url", placeholder="https://…", on_change=link)
        st.button("Cancel", type="tertiary", size="small", on_click=_close_form)


def _add_uploads(message: Message) -> None:
    files = st.session_state.get("image-files") or []
    _close_form()
    for file in files:
        try:
            actions.edit(edits.add_part, message.key, Image(pictures.read(file.getvalue())))
        except InputError as error:
            actions.complain(f"{file.name} was not added. {error}")


def _add_url(message: Message) -> None:
    if not (url := st.session_state.get("image-url", "").strip()):
        return
    source = media.from_url(url)
    if not isinstance(source, str):
        pictures.thumbnail(source.data)
    elif not url.lower().startswith(("http://", "https://")):
        raise InputError("An image's URL starts with https://, http:// or data:.")
    actions.edit(edits.add_part, message.key, Image(source))
    _close_form()
    if isinstance(source, str):
        _fetch_preview(source)


def _fetch_preview(url: str) -> None:
    address = url
    try:
        for _ in range(_MOST_REDIRECTS + 1):
            headers = (("host", urlsplit(address).netloc), ("user-agent", "llm-api-playground"))
            attempt = services().client.get(address, headers, Redactor([]), _FETCH_SECONDS)
            if attempt.is_success or not (location := attempt.header("location")):
                break
            address = urljoin(address, location)
        if attempt.failure or not attempt.is_success:
            raise NetworkError(attempt.failure.message if attempt.failure else f"It answered {attempt.status}.")
        _previews[url] = pictures.thumbnail(pictures.read(attempt.body).data)
    except (InputError, NetworkError, ValueError) as error:
        raise NetworkError(f"The URL is sent as it is, but it has no preview. {error}") from None


def thumbnail(image: Image) -> None:
    source = image.source
    preview = None
    with suppress(InputError):
        preview = _previews.get(source) if isinstance(source, str) else pictures.thumbnail(source.data)
    if preview:
        markup.show(f'<img class="thumbnail" alt="Thumbnail" src="{preview}">', width="content")
    elif isinstance(source, str):
        fetch = actions.queued(_fetch_preview, source)
        st.button("Preview", f"preview-{image.key}", help="Fetch the image", size="small", on_click=fetch)


def caption(image: Image) -> str:
    source = image.source
    return source[:200] if isinstance(source, str) else f"{source.media_type}, {markup.size(len(source.data) * 3 // 4)}"
