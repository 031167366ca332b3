"""What Chat Completions calls things. Readers and writers both go by these tables."""

from typing import Final

from playground.dialects.shared.reading import NUMBER, Spelling
from playground.model.reply import Stop

DIALECT: Final = "openai-chat"

SETTINGS: Spelling = {
    "stream": ("/stream", (bool,)),
    "max_tokens": ("/max_completion_tokens", (int,)),
    "temperature": ("/temperature", NUMBER),
    "top_p": ("/top_p", NUMBER),
    "top_k": ("/top_k", (int,)),  # not OpenAI's, but common among compatible servers
    "frequency_penalty": ("/frequency_penalty", NUMBER),
    "presence_penalty": ("/presence_penalty", NUMBER),
    "seed": ("/seed", (int,)),
    "user_id": ("/safety_identifier", (str,)),
    "effort": ("/reasoning_effort", (str,)),
    "parallel_calls": ("/parallel_tool_calls", (bool,)),
}

OLDER_SETTINGS: Spelling = {"max_tokens": ("/max_tokens", (int,)), "user_id": ("/user", (str,))}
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
    "cache": "/prompt_cache_breakpoint",
}

REASONING_FIELDS = ("reasoning_content", "reasoning", "reasoning_details")
"""Where compatible servers put a model's thinking."""

USAGE: Spelling = {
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
