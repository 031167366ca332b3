"""What Chat Completions refuses. The writer keeps within these constraints, and lint checks them."""

from playground.catalog import Model
from playground.dialects.shared.names import NameFormat

MAX_TOOLS = 128
MAX_STOPS = 4
IDS = NameFormat(40, r"\s\S")
STREAMED_AUDIO_FORMAT = "pcm16"


def can_stream_audio(audio_format: object) -> bool:
    return audio_format in (None, STREAMED_AUDIO_FORMAT)


def tools_need_effort_none(facts: Model, effort: object) -> bool:
    """Whether the model takes function tools only once this effort is changed to `none`. None means unset."""
    if facts.chat_tools == "with-effort-none":
        return effort != "none"
    return facts.chat_tools == "unless-asked-to-reason" and effort not in (None, "none")


def refuses_metadata(store: object) -> bool:
    """Whether `metadata` is refused with this value of `store`."""
    return not store
