"""What Responses takes, from the SDK's types. The items and tools that OpenAI runs itself are not looked into."""

from playground.dialects.openai_responses.constraints import MIN_TOKENS
from playground.dialects.shared.openai.request_schema import COMMON, DETAIL, EFFORT, TOOL_MODE, VERBOSITY
from playground.dialects.shared.request_schema import (
    ANY,
    FLAG,
    OBJECT,
    TEXT,
    RequestSchema,
    array,
    integer,
    loose,
    one_of,
    record,
    tagged,
)
from playground.model.jsontext import Json

_GIVEN = TEXT | array(
    tagged(
        "type",
        {
            "input_text": loose("text", text=TEXT, prompt_cache_breakpoint=OBJECT),
            "input_image": loose(image_url=TEXT, file_id=TEXT, detail=DETAIL),
            "input_file": loose(file_data=TEXT, file_id=TEXT, file_url=TEXT, filename=TEXT),
            "input_audio input_video_reference": OBJECT,
        },
    )
)
_SAID = TEXT | array(
    tagged(
        "type",
        {"output_text": loose("text", text=TEXT, annotations=array(OBJECT)), "refusal": loose("refusal", refusal=TEXT)},
    )
)
_BOOKKEEPING = dict.fromkeys(("type", "id", "status", "phase"), TEXT)
_MESSAGE = tagged(
    "role",
    {
        "user system developer": loose("content", content=_GIVEN, **_BOOKKEEPING),
        "assistant": loose("content", content=_SAID, **_BOOKKEEPING),
    },
)


def _other_item(item: Json) -> RequestSchema | None:
    if item.get("type") is None:
        return OBJECT if item.keys() <= {"id", "type"} and "id" in item else _MESSAGE
    return OBJECT if str(item["type"]).endswith(("_call", "_output")) else None


_ITEM = tagged(
    "type",
    {
        "message": _MESSAGE,
        "function_call": loose("call_id name arguments", call_id=TEXT, name=TEXT, arguments=TEXT, **_BOOKKEEPING),
        "function_call_output custom_tool_call_output": loose("output", call_id=TEXT, output=_GIVEN, **_BOOKKEEPING),
        "custom_tool_call": loose("call_id name input", call_id=TEXT, name=TEXT, input=TEXT, **_BOOKKEEPING),
        "reasoning": loose("summary", summary=array(OBJECT), encrypted_content=TEXT, **_BOOKKEEPING),
        "item_reference additional_tools configuration_update compaction compaction_trigger program": OBJECT,
        "mcp_list_tools mcp_approval_request mcp_approval_response reasoning_deadline current_time_reminder": OBJECT,
    },
    _other_item,
)
_TOOL = tagged(
    "type",
    {
        "function": loose("name", name=TEXT, description=TEXT, parameters=OBJECT, strict=FLAG),
        "custom": loose("name", name=TEXT, description=TEXT, format=OBJECT),
        "web_search web_search_2025_08_26 web_search_preview web_search_preview_2025_03_11 file_search": OBJECT,
        "code_interpreter image_generation mcp namespace tool_search apply_patch shell local_shell clock": OBJECT,
        "computer computer_use_preview programmatic_tool_calling video_read": OBJECT,
    },
)
_FORMAT = tagged(
    "type",
    {
        "text json_object": loose(),
        "json_schema": loose("name schema", name=TEXT, schema=OBJECT, strict=FLAG, description=TEXT),
    },
)
_CHOICE = tagged(
    "type",
    {"function custom": loose("name", name=TEXT)},
    lambda choice: None if choice.get("type") in (None, "auto", "any", "none", "tool") else OBJECT,
)

REQUEST_SCHEMA = record(
    **COMMON,
    **dict.fromkeys(("access_programs", "background_options", "image", "prompt", "storage_routing"), OBJECT),
    background=FLAG,
    context_management=array(OBJECT),
    conversation=TEXT | OBJECT,
    include=array(TEXT),
    input=TEXT | array(_ITEM),
    instructions=TEXT,
    max_output_tokens=integer(MIN_TOKENS),
    max_tool_calls=integer(0),
    client_metadata=ANY,  # not in the SDK's types, but Codex CLI sends it with every request
    previous_response_id=TEXT,
    reasoning=loose(effort=EFFORT, summary=one_of("auto concise detailed")),
    service_tier=one_of("auto default flex scale priority fast ultrafast"),
    text=loose(format=_FORMAT, verbosity=VERBOSITY),
    tool_choice=TOOL_MODE | _CHOICE,
    tools=array(_TOOL),
    truncation=one_of("auto disabled"),
)
