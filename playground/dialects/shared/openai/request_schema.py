"""The top-level fields that both of OpenAI's APIs take."""

from playground.catalog import EFFORTS
from playground.dialects.shared.request_schema import FLAG, OBJECT, TEXT, integer, mapping, number, one_of

EFFORT = one_of(" ".join(EFFORTS))
VERBOSITY = one_of("low medium high")
DETAIL = one_of("auto low high original")
TOOL_MODE = one_of("none auto required")

COMMON = {
    **dict.fromkeys(("model", "prompt_cache_key", "safety_identifier", "user"), TEXT),
    **dict.fromkeys(("parallel_tool_calls", "store", "stream"), FLAG),
    **dict.fromkeys(("moderation", "prompt_cache_options", "stream_options"), OBJECT),
    "metadata": mapping(TEXT),
    "prompt_cache_retention": one_of("in_memory 24h"),
    "temperature": number(0, 2),
    "top_logprobs": integer(0, 20),
    "top_p": number(0, 1),
}
