"""The player for a part that holds audio."""

import base64
from contextlib import suppress

import streamlit as st

from playground.model import media
from playground.model.conversation import Audio


def player(audio: Audio) -> None:
    """Draw a player. Audio that has no bytes, or that is not valid base64, gets none."""
    if audio.source is None:
        return
    with suppress(ValueError):
        data = base64.b64decode(audio.source.data)
        if audio.source.media_type == "audio/pcm16":  # bare samples, which no browser plays
            st.audio(media.as_wav(data), "audio/wav")
        else:
            st.audio(data, audio.source.media_type)
