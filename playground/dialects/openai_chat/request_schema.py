"""What Chat Completions takes, from the SDK's types. It is loose wherever recordings show extra fields accepted."""

from playground.dialects.openai_chat.constraints import MAX_STOPS, MAX_TOOLS
from playground.dialects.shared.openai.request_schema import COMMON, DETAIL, EFFORT, TOOL_MODE, VERBOSITY
from playground.dialects.shared.request_schema import (
    FLAG,
    NULL,
    OBJECT,
    TEXT,
    RequestSchema,
    array,
    integer,
    loose,
    mapping,
    number,
    one_of,
    record,
    tagged,
)


def _part(name: str, schema: RequestSchema) -> dict[str, RequestSchema]:
    return {name: loose(name, **{name: schema}, prompt_cache_breakpoint=OBJECT)}


def _content(parts: dict[str, RequestSchema]) -> RequestSchema:
    return TEXT | array(tagged("type", parts), least=1)


_SEEN = _part("text", TEXT) | _part("image_url", loose("url", url=TEXT, detail=DETAIL))
_ATTACHED = _part("input_audio", loose("data format", data=TEXT, format=one_of("wav mp3"))) | _part(
    "file", record(file_data=TEXT, file_id=TEXT, filename=TEXT)
)
_FUNCTION_CALL = loose("name arguments", name=TEXT, arguments=TEXT)
_CALL = tagged(
    "type",
    {
        "function": loose("id function", id=TEXT, function=_FUNCTION_CALL),
        "custom": loose("id custom", id=TEXT, custom=loose("name input", name=TEXT, input=TEXT)),
    },
)
_MESSAGE = tagged(
    "role",
    {
        "system developer": loose("content", content=_content(_SEEN), name=TEXT),
        "user": loose("content", content=_content(_SEEN | _ATTACHED), name=TEXT),
        "assistant": loose(
            content=TEXT | array(tagged("type", _SEEN | _part("refusal", TEXT))),
            tool_calls=array(_CALL, least=1),
            function_call=_FUNCTION_CALL,
            audio=OBJECT,
            refusal=TEXT,
            name=TEXT,
        ),
        "tool": loose("content tool_call_id", content=_content(_SEEN), tool_call_id=TEXT),
        "function": loose("name", content=TEXT | NULL, name=TEXT),
    },
)
_FUNCTION = loose("name", name=TEXT, description=TEXT, parameters=OBJECT, strict=FLAG)
_CUSTOM = loose("name", name=TEXT, description=TEXT, format=OBJECT)
_NAMED = loose("name", name=TEXT)
_OUTPUT_SCHEMA = loose("name", name=TEXT, description=TEXT, schema=OBJECT, strict=FLAG)

REQUEST_SCHEMA = record(
    "model messages",
    **COMMON,
    messages=array(_MESSAGE, least=1),
    audio=loose("voice format", voice=TEXT | OBJECT, format=one_of("wav aac mp3 flac opus pcm16")),
    frequency_penalty=number(-2, 2),
    function_call=one_of("none auto") | _NAMED,
    functions=array(_FUNCTION, most=MAX_TOOLS),
    logit_bias=mapping(number(-100, 100)),
    logprobs=FLAG,
    max_completion_tokens=integer(1),
    max_tokens=integer(1),
    modalities=array(one_of("text audio")),
    n=integer(1, 128),
    prediction=OBJECT,
    presence_penalty=number(-2, 2),
    reasoning_effort=EFFORT,
    response_format=tagged(
        "type", {"text json_object": loose(), "json_schema": loose("json_schema", json_schema=_OUTPUT_SCHEMA)}
    ),
    seed=integer(),
    service_tier=one_of("auto default flex scale priority fast"),
    stop=TEXT | array(TEXT, most=MAX_STOPS),
    tool_choice=TOOL_MODE
    | tagged(
        "type",
        {
            "function": loose("function", function=_NAMED),
            "custom": loose("custom", custom=_NAMED),
            "allowed_tools": loose("allowed_tools", allowed_tools=OBJECT),
        },
    ),
    tools=array(
        tagged("type", {"function": loose("function", function=_FUNCTION), "custom": loose("custom", custom=_CUSTOM)}),
        most=MAX_TOOLS,
    ),
    verbosity=VERBOSITY,
    web_search_options=OBJECT,
)
