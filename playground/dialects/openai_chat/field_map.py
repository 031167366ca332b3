"""What Chat Completions calls things. Readers and writers both go by these tables."""

from typing import Final

from playground.dialects.shared.openai import field_map as openai_field_map
from playground.dialects.shared.reading import NUMBER, FieldMap
from playground.model.reply import Stop

DIALECT: Final = "openai-chat"

SETTINGS: FieldMap = {
    "max_tokens": ("/max_completion_tokens", (int,)),
    "effort": ("/reasoning_effort", (str,)),
    **openai_field_map.SETTINGS,
    "top_k": ("/top_k", (int,)),  # not OpenAI's, but common among compatible servers
    "frequency_penalty": ("/frequency_penalty", NUMBER),
    "presence_penalty": ("/presence_penalty", NUMBER),
    "seed": ("/seed", (int,)),
    "n": ("/n", (int,)),
    "logprobs": ("/logprobs", (bool,)),
    "verbosity": ("/verbosity", (str,)),
    "output_format": ("/response_format/type", (str,)),
    "output_name": ("/response_format/json_schema/name", (str,)),
    "output_description": ("/response_format/json_schema/description", (str,)),
    "output_strict": ("/response_format/json_schema/strict", (bool,)),
    "output_schema": ("/response_format/json_schema/schema", (dict,)),
    "voice": ("/audio/voice", (str,)),
    "audio_format": ("/audio/format", (str,)),
}
OPENED = ("/response_format", "/response_format/json_schema", "/audio", "/prompt_cache_options")
CACHE_LIFETIMES = ("30m",)

FIELDS = frozenset(
    {
        *("model", "messages", "audio", "frequency_penalty", "function_call", "functions", "logit_bias", "logprobs"),
        *("max_completion_tokens", "max_tokens", "metadata", "modalities", "moderation", "n", "parallel_tool_calls"),
        *("prediction", "presence_penalty", "prompt_cache_key", "prompt_cache_options", "prompt_cache_retention"),
        *("reasoning_effort", "response_format", "safety_identifier", "seed", "service_tier", "stop", "store"),
        *("stream", "stream_options", "temperature", "tool_choice", "tools", "top_logprobs", "top_p", "user"),
        *("verbosity", "web_search_options"),
    }
)

OLDER_SETTINGS: FieldMap = {"max_tokens": ("/max_tokens", (int,)), "user_id": ("/user", (str,))}
"""OpenAI has deprecated these names, but they are the only ones that many compatible servers know."""

PATHS = {
    "name": "/function/name",
    "arguments": "/function/arguments",
    "parameters": "/function/parameters",
    "strict": "/function/strict",
    "call_id": "/tool_call_id",
    "is_error": "/content",
    "detail": "/image_url/detail",
    "title": "/file/filename",
    "source": "",
    "freeform": "/custom/format",
    "context_size": "/search_context_size",
    "cache": "/prompt_cache_breakpoint",
}

REASONING_FIELDS = ("reasoning_content", "reasoning", "reasoning_details")
"""Where compatible servers put a model's thinking."""

USAGE: FieldMap = {
    "input_tokens": ("/usage/prompt_tokens", (int,)),
    "output_tokens": ("/usage/completion_tokens", (int,)),
    "cache_read_tokens": ("/usage/prompt_tokens_details/cached_tokens", (int,)),
    "cache_write_tokens": ("/usage/prompt_tokens_details/cache_write_tokens", (int,)),
    "reasoning_tokens": ("/usage/completion_tokens_details/reasoning_tokens", (int,)),
}

STOPS: dict[str, Stop] = {"stop": "end", "length": "length", "tool_calls": "tool_calls", "content_filter": "refusal"}

MARKS = frozenset(
    {
        *("max_completion_tokens", "n", "stop", "seed", "stream_options", "response_format", "reasoning_effort"),
        *("frequency_penalty", "presence_penalty", "parallel_tool_calls", "logprobs", "user", "model=gpt"),
        *("role=system", "role=developer", "role=tool", "message.tool_calls", "message.tool_call_id"),
        *("part=image_url", "part=file", "part=input_audio", "tool.function"),
    }
)
