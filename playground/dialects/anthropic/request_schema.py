"""What Messages takes, from the SDK's types. Beta fields are among them."""

import re

from playground.dialects.anthropic.constraints import MAX_TEMPERATURE, MIN_BUDGET
from playground.dialects.anthropic.field_map import CACHE_LIFETIMES, SERVICE_TIERS
from playground.dialects.shared.request_schema import (
    ANY,
    FLAG,
    OBJECT,
    TEXT,
    RequestSchema,
    array,
    integer,
    loose,
    number,
    one_of,
    record,
    tagged,
)
from playground.model.jsontext import Json

BETAS = {
    "billing_policy": "user-profiles-billing-2026-10-01",
    "compaction": "compact-2026-09-04",
    "context_management": "context-management-2025-06-27",
    "fallback_credit_token": "fallback-credit-2026-07-01",
    "fallbacks": "server-side-fallback-2026-07-01",
    "mcp_servers": "mcp-client-2026-11-21",
    "output_format": "structured-outputs-2025-11-13",
    "resumption": "resumption-2026-10-08",
    "server_timeout_minutes": None,
    "thread": "message-threads-2026-08-12",
}
"""Top-level fields that need a beta header, and the newest header that is known to bring each."""

_VENDORS_OWN = re.compile(r".*_\d{8}|tool_search_tool_\w+|mcp_toolset")
_MARK = tagged("type", {"ephemeral": loose(ttl=one_of(" ".join(CACHE_LIFETIMES)))})


def _block(required: str, **fields: RequestSchema) -> RequestSchema:
    return record(required, cache_control=_MARK, **fields)


def _source(variants: dict[str, RequestSchema]) -> RequestSchema:
    return tagged("type", variants | {"url": record("url", url=TEXT), "file": record("file_id", file_id=TEXT)})


def _inline(media_type: RequestSchema) -> RequestSchema:
    return record("media_type data", media_type=media_type, data=TEXT)


_TEXT = {"text": _block("text", text=TEXT, citations=array(OBJECT))}
_DOCUMENT = {"base64": _inline(one_of("application/pdf")), "text": _inline(one_of("text/plain")), "content": OBJECT}
_CONTENT = _TEXT | {
    "image": _block("source", source=_source({"base64": _inline(TEXT)}), transformations=OBJECT),
    "document": _block("source", source=_source(_DOCUMENT), title=TEXT, context=TEXT, citations=OBJECT),
    "search_result": _block(
        "source title content", source=TEXT, title=TEXT, content=array(tagged("type", _TEXT)), citations=OBJECT
    ),
}
_SPOKEN = _CONTENT | {
    "thinking": _block("thinking", thinking=TEXT, signature=TEXT),
    "redacted_thinking": _block("data", data=TEXT),
    "tool_use": _block("id name input", id=TEXT, name=TEXT, input=OBJECT, caller=OBJECT, toolset_name=TEXT),
    "tool_result": _block(
        "tool_use_id",
        tool_use_id=TEXT,
        content=TEXT | array(tagged("type", _CONTENT | {"tool_reference browser_state": OBJECT})),
        is_error=FLAG,
        status=one_of("running completed failed"),
        toolset_name=TEXT,
    ),
    "server_tool_use mcp_tool_use container_upload compaction fallback mcp_tool_listing": OBJECT,
    "tool_addition tool_removal": OBJECT,
}
_BLOCKS = TEXT | array(tagged("type", _SPOKEN, lambda block: OBJECT if _is_vendors_result(block) else None))
_MESSAGE = tagged(
    "role",
    {
        "user assistant": record("content", content=_BLOCKS),
        "system": record(content=_BLOCKS, clear_at=TEXT, output_config=OBJECT),
    },
)
_TOOL = _block(
    "name input_schema",
    **dict.fromkeys(("name", "description", "type"), TEXT),
    **dict.fromkeys(("strict", "defer_loading", "eager_input_streaming"), FLAG),
    input_schema=OBJECT,
    input_examples=array(OBJECT),
    allowed_callers=array(TEXT),
)
_SHOWN = {"display": one_of("summarized omitted updates titles"), "block_binding": OBJECT}


def _is_vendors_result(block: Json) -> bool:
    return str(block.get("type")).endswith("_tool_result")


def _other_tool(tool: Json) -> RequestSchema | None:
    if tool.get("type") is None:
        return _TOOL
    return OBJECT if _VENDORS_OWN.fullmatch(str(tool["type"])) else None


REQUEST_SCHEMA = record(
    "model max_tokens messages",
    **dict.fromkeys(BETAS, ANY),
    model=TEXT,
    max_tokens=integer(0),
    messages=array(_MESSAGE, least=1, most=100_000),
    cache_control=_MARK,
    container=TEXT | OBJECT,
    diagnostics=OBJECT,
    inference_geo=TEXT,
    metadata=record(user_id=TEXT),
    output_config=record(
        effort=one_of("low medium high xhigh max"),
        format=tagged("type", {"json_schema": record("schema", schema=OBJECT)}),
        task_budget=OBJECT,
    ),
    service_tier=one_of(" ".join(SERVICE_TIERS)),
    speed=one_of("standard fast"),
    stop_sequences=array(TEXT),
    stream=FLAG,
    system=TEXT | array(tagged("type", _TEXT)),
    temperature=number(0, MAX_TEMPERATURE),
    thinking=tagged(
        "type",
        {
            "enabled": record("budget_tokens", budget_tokens=integer(MIN_BUDGET), **_SHOWN),
            "adaptive": record(**_SHOWN),
            "disabled between_tools": record(),
        },
    ),
    tool_choice=tagged(
        "type",
        {
            "auto any": record(disable_parallel_tool_use=FLAG),
            "tool": record("name", name=TEXT, disable_parallel_tool_use=FLAG),
            "none": record(),
        },
    ),
    tools=array(tagged("type", {"custom": _TOOL}, _other_tool)),
    top_k=integer(0),
    top_p=number(0, 1),
)
