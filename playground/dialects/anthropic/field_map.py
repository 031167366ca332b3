"""What Messages calls things. Readers and writers both go by these tables."""

from typing import Final, Literal

from playground.dialects.shared.reading import NUMBER, FieldMap
from playground.model.conversation import VendorToolName
from playground.model.reply import Stop

DIALECT: Final = "anthropic"

SETTINGS: FieldMap = {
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
    "output_format": ("/output_config/format/type", (str,)),
    "output_schema": ("/output_config/format/schema", (dict,)),
    "cache_ttl": ("/cache_control/ttl", (str,)),
}
OPENED = ("/metadata", "/output_config", "/output_config/format", "/thinking", "/tool_choice", "/cache_control")
SAMPLING = ("temperature", "top_p", "top_k")
THINKING_ON = ("adaptive", "enabled")
THINKING_OFF = ("disabled", "between_tools")
CACHE_LIFETIMES = ("5m", "1h")
SERVICE_TIERS = {"auto": "auto", "standard_only": "default"}

COUNTED = frozenset(
    {"model", "messages", "system", "tools", "tool_choice", "thinking", "output_config", "cache_control", "speed"}
)
FIELDS = COUNTED | {
    *("max_tokens", "container", "diagnostics", "inference_geo", "metadata", "service_tier"),
    *("stop_sequences", "stream"),
}

VENDOR_TOOLS: dict[VendorToolName, dict[str, str]] = {
    "web_search": {"type": "web_search_20260318", "name": "web_search"},
    "code_execution": {"type": "code_execution_20260521", "name": "code_execution"},
    "text_editor": {"type": "text_editor_20250728", "name": "str_replace_based_edit_tool"},
}

TOOL_CHOICES: dict[str, Literal["auto", "required", "none"]] = {"auto": "auto", "any": "required", "none": "none"}
SERIAL_CALLS = "/tool_choice/disable_parallel_tool_use"

PATHS = {
    "arguments": "/input",
    "parameters": "/input_schema",
    "call_id": "/tool_use_id",
    "cache": "/cache_control",
    "citable": "/citations",
}

USAGE: FieldMap = {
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
    "pause_turn": "paused",
}

MARKS = frozenset(
    {
        *("system", "stop_sequences", "output_config", "cache_control", "model=claude", "tool.input_schema"),
        *("part=tool_use", "part=tool_result", "part=image", "part=document", "part=thinking", "tool.name"),
        "anthropic_version",
    }
)


def source_type(media_type: str) -> str:
    return "text" if media_type == "text/plain" else "base64"
