"""What Messages calls things. Readers and writers both go by these tables."""

from typing import Final, Literal

from playground.dialects.shared.reading import NUMBER, Spelling
from playground.model.reply import Stop

DIALECT: Final = "anthropic"

SETTINGS: Spelling = {
    "stream": ("/stream", (bool,)),
    "max_tokens": ("/max_tokens", (int,)),
    "temperature": ("/temperature", NUMBER),
    "top_p": ("/top_p", NUMBER),
    "top_k": ("/top_k", (int,)),
    "user_id": ("/metadata/user_id", (str,)),
    "effort": ("/output_config/effort", (str,)),
    "thinking": ("/thinking/type", (str,)),
    "thinking_budget": ("/thinking/budget_tokens", (int,)),
    "thinking_display": ("/thinking/display", (str,)),
}

TOOL_CHOICES: dict[str, Literal["auto", "required", "none"]] = {"auto": "auto", "any": "required", "none": "none"}
SERIAL_CALLS = "/tool_choice/disable_parallel_tool_use"

PATHS = {"arguments": "/input", "parameters": "/input_schema", "call_id": "/tool_use_id", "cache": "/cache_control"}

USAGE: Spelling = {
    "input_tokens": ("/usage/input_tokens", (int,)),
    "output_tokens": ("/usage/output_tokens", (int,)),
    "cache_read_tokens": ("/usage/cache_read_input_tokens", (int,)),
    "cache_write_tokens": ("/usage/cache_creation_input_tokens", (int,)),
    "reasoning_tokens": ("/usage/output_tokens_details/thinking_tokens", (int,)),
}

STOPS: dict[str, Stop] = {
    "model_context_window_exceeded": "length",
    "max_tokens": "length",  # the last reason for a stop is the one that is written
    "end_turn": "end",
    "stop_sequence": "stop_sequence",
    "tool_use": "tool_calls",
    "refusal": "refusal",
}

MARKS = frozenset(
    {
        *("system", "stop_sequences", "output_config", "cache_control", "model=claude", "tool.input_schema"),
        *("part=tool_use", "part=tool_result", "part=image", "part=document", "part=thinking", "tool.name"),
    }
)
