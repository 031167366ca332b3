"""What Responses calls things. Readers and writers both go by these tables."""

from typing import Final

from playground.dialects.shared.openai import field_map as openai_field_map
from playground.dialects.shared.reading import FieldMap
from playground.model.conversation import VendorToolName
from playground.model.jsontext import Json
from playground.model.reply import Stop

DIALECT: Final = "openai-responses"

SETTINGS: FieldMap = {
    "max_tokens": ("/max_output_tokens", (int,)),
    "effort": ("/reasoning/effort", (str,)),
    "thinking_display": ("/reasoning/summary", (str,)),
    **openai_field_map.SETTINGS,
    "verbosity": ("/text/verbosity", (str,)),
    "output_format": ("/text/format/type", (str,)),
    "output_name": ("/text/format/name", (str,)),
    "output_description": ("/text/format/description", (str,)),
    "output_strict": ("/text/format/strict", (bool,)),
    "output_schema": ("/text/format/schema", (dict,)),
}
OPENED = ("/reasoning", "/text", "/text/format", "/prompt_cache_options")
CACHE_LIFETIMES = ("30m", "12h")
LOGPROBS = "message.output_text.logprobs"
"""Log probabilities are asked for by naming this in `include`."""

COUNTED = frozenset(
    {
        *("model", "input", "instructions", "tools", "tool_choice", "parallel_tool_calls", "reasoning", "text"),
        *("conversation", "previous_response_id", "truncation"),
    }
)
FIELDS = COUNTED | {
    *("access_programs", "background", "background_options", "context_management", "image", "include"),
    *("max_output_tokens", "max_tool_calls", "metadata", "moderation", "prompt", "prompt_cache_key"),
    *("prompt_cache_options", "prompt_cache_retention", "safety_identifier", "service_tier", "storage_routing"),
    *("store", "stream", "stream_options", "temperature", "top_logprobs", "top_p", "user"),
}

VENDOR_TOOLS: dict[VendorToolName, Json] = {
    "web_search": {"type": "web_search"},
    "code_execution": {"type": "code_interpreter", "container": {"type": "auto"}},
}

PATHS = {
    "id": "/call_id",
    "is_error": "/output",
    "title": "/filename",
    "cache": "/prompt_cache_breakpoint",
    "context_size": "/search_context_size",
    "allowed_domains": "/filters/allowed_domains",
}

USAGE: FieldMap = {
    "input_tokens": ("/usage/input_tokens", (int,)),
    "output_tokens": ("/usage/output_tokens", (int,)),
    "cache_read_tokens": ("/usage/input_tokens_details/cached_tokens", (int,)),
    "cache_write_tokens": ("/usage/input_tokens_details/cache_write_tokens", (int,)),
    "reasoning_tokens": ("/usage/output_tokens_details/reasoning_tokens", (int,)),
}

INCOMPLETE: dict[str, Stop] = {"max_output_tokens": "length", "content_filter": "refusal"}

MARKS = frozenset({"input", "instructions", "max_output_tokens", "previous_response_id", "include", "prompt"})
