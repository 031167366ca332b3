"""The topics of the Differences page."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from playground.dialects.registry import DIALECTS
from playground.guide import exhibits
from playground.model.conversation import Message, Text, ToolCall, ToolResult, VendorTool
from playground.model.settings import NamedTool
from playground.runs.prepared import PreparedRequest
from playground.scenarios.library import CHART, FORECASTS, POLICY, WEATHER
from playground.scenarios.scenario import Scenario, says

_HI = says("user", "Hi")
_QUESTION = says("user", "What is the weather in Paris and Lisbon?")
_CALLS = says(
    "assistant",
    ToolCall("call_1", "get_weather", {"city": "Paris"}),
    ToolCall("call_2", "get_weather", {"city": "Lisbon"}),
)
_RESULTS = says("tool", ToolResult("call_1", [Text("14 °C")]), ToolResult("call_2", [Text("Timed out")], is_error=True))


@dataclass(frozen=True, slots=True)
class Topic:
    """One difference between the APIs: an explanation, and an example that shows it in each dialect."""

    example: Scenario
    text: str
    exhibit: Callable[[PreparedRequest], str] = exhibits.request
    outdated: tuple[str, str] | None = None
    """A common belief, and what holds today."""
    focus: Callable[[PreparedRequest], object] = lambda request: request.conversion.body
    """The part of the request that is shown."""

    @property
    def title(self) -> str:
        return self.example.title

    @property
    def is_simulated(self) -> bool:
        return self.exhibit not in (exhibits.request, exhibits.head, exhibits.code)


def _example(title: str, note: str, *messages: Message, **fields: Any) -> Scenario:
    settings = {"stream": None} | fields.pop("settings", {})
    return Scenario(title, note, messages or [_HI], settings=settings, dialects=list(DIALECTS), **fields)


def _with_tool(title: str, note: str, *messages: Message, **settings: Any) -> Scenario:
    messages = messages or (_QUESTION,)
    return _example(title, note, *messages, tools=[WEATHER], mocks=FORECASTS, settings=settings)


TOPICS = (
    Topic(
        _example("Authentication", "Open Headers in each pane. The simulator needs no key, so it is sent none."),
        "Both vendors take the key as a bearer token. Anthropic also requires `anthropic-version`, and names betas in "
        "`anthropic-beta`. OpenAI's base URL ends in `/v1`; Anthropic's SDK adds that itself.",
        exhibits.head,
        (
            "Anthropic takes only `x-api-key`, and its version is `2023-06-01`.",
            "Its SDK now sends `Authorization`, and version `2026-10-21`. The old header and version still work.",
        ),
    ),
    Topic(
        _example("System prompt", "Edit the system prompt, and watch where it goes.", says("system", "Be brief."), _HI),
        "Chat Completions has it as the first message. Messages has a top-level `system`, and Responses has "
        "`instructions`. OpenAI's `developer` role means the same, and is advised for its reasoning models.",
        outdated=("Anthropic has only two roles.", "Newer Claude models also take `system` in mid-conversation."),
    ),
    Topic(
        _example(
            "Roles and order",
            "Reorder the messages, and watch Changes.",
            _HI,
            says("user", "Are you there?"),
            says("developer", "Answer in French from now on."),
        ),
        "No API needs the roles to alternate. On Messages a later system message must follow a user's turn. A last "
        "assistant message is continued only by Claude 4.5; newer Claude models refuse it.",
        outdated=("Anthropic demands strict alternation.", "It merges neighbours of one role. That is no 400."),
    ),
    Topic(
        _example("Response shape", "Press Run, and open Raw in each pane.", settings={"max_tokens": 16}),
        "Chat Completions wraps one message in `choices`. Messages gives a list of blocks, and Responses a list of "
        "items. Anthropic's `input_tokens` leaves cached tokens out; OpenAI's counts include them.",
        exhibits.reply,
        (
            "The text is always `message.content`, or `content[0].text`.",
            "The first may be null, and block 0 is often thinking. Join all the text blocks.",
        ),
    ),
    Topic(
        _example(
            "Parameters",
            "Open Settings: each one shows the panes that will not take it.",
            settings={"max_tokens": 500, "temperature": 0.2, "stop": ["END"], "effort": "low", "user_id": "u-17"},
        ),
        "The token limit has three names, and only Messages requires it. Reasoning effort has taken the place of "
        "sampling settings, which current models mostly refuse. Send only what you mean: even a default can be a 400.",
        outdated=(
            "To move to Anthropic, clamp `temperature` to 1.",
            "Drop it. Version `2026-10-21` refuses it, and so do OpenAI's models while they reason.",
        ),
    ),
    Topic(
        _with_tool("Tool definitions", "The Tools page shows the tool as each pane sends it."),
        "The same name, description and JSON Schema, in three wrappings. Responses takes a tool as strict unless told "
        "otherwise. From GPT-5.4, Chat Completions takes function tools only while the model does not reason.",
        outdated=("Strict schemas are OpenAI's alone.", "Anthropic has `strict` too, with a different subset."),
        focus=exhibits.fields("tools", "reasoning_effort"),
    ),
    Topic(
        _with_tool("Tool calls", "Press First step, and choose the calls in the flow."),
        "OpenAI gives the arguments as JSON text, which may be malformed; Anthropic gives an object. On Responses, "
        "answer the `call_id`, not the `id`. Go by whether there are calls, not by the stop reason.",
        exhibits.reply,
    ),
    Topic(
        _with_tool("Tool results", "Edit the results, and watch each request.", _QUESTION, _CALLS, _RESULTS),
        "Chat Completions takes one `tool` message for each call, and Responses one item. Messages takes all the "
        "results first in one user message, and alone has an error flag. Every call needs its result straight away.",
        focus=exhibits.results,
    ),
    Topic(
        _with_tool(
            "Tool choice",
            "Change the choice on the Tools page.",
            tool_choice=NamedTool("get_weather"),
            parallel_calls=False,
        ),
        "OpenAI's `required` is Anthropic's `any`, and each API names one tool in its own way. The switch for "
        "parallel calls is inverted on Messages, and stands inside `tool_choice`.",
        outdated=("A tool can always be forced.", "The newest Claude models refuse both `any` and `tool`."),
        focus=exhibits.fields("tool_choice", "parallel_tool_calls"),
    ),
    Topic(
        _example(
            "Images and documents",
            "Add your own with the + beside a message.",
            says("user", CHART, POLICY, "Sum these up."),
        ),
        "OpenAI takes data URLs. Anthropic takes bare base64, and checks it against the declared type. Only Messages "
        "cites documents. On Chat Completions, a tool's result can hold only text.",
        outdated=("Chat Completions takes no PDF.", "A `file` part does."),
    ),
    Topic(
        _example("Streaming", "Press Run, and open Events in each pane.", settings={"stream": True, "max_tokens": 2}),
        "Chat Completions sends unnamed chunks and then `[DONE]`, with usage only if asked. The others send named "
        "events. Any of them can fail under status 200, and a stream that lacks its last event was cut.",
        exhibits.stream,
        (
            "Anthropic's stream is only text deltas between a start and a stop.",
            "The stop reason and the final usage come in `message_delta`, and `ping` or `error` may come anywhere.",
        ),
    ),
    Topic(
        _example(
            "Errors",
            "Each pane's extra body sets `top_p` to 7. See Lint, and then press Run.",
            pane={"extra_body": {"top_p": 7}, "connection": "simulator"},
        ),
        "OpenAI names the field in `param`. Anthropic starts the message with its path, and repeats the request id in "
        "the body. An overload is 503 at OpenAI and 529 at Anthropic.",
        exhibits.refusal,
    ),
    Topic(
        _example(
            "Rate limits",
            "Press Run, and watch the countdown.",
            pane={"connection": "simulator", "fault": "rate-limit-once"},
        ),
        "OpenAI gives the reset as a duration, and Anthropic as a time. Both SDKs retry twice, and obey `retry-after`. "
        "A 429 for a spent quota never clears by waiting.",
        exhibits.rate_limit,
        ("Anthropic uses the standard `RateLimit-*` headers.", "They are `anthropic-ratelimit-*`."),
    ),
    Topic(
        _example(
            "Only on one side",
            "See Changes for what each API lacks.",
            tools=[VendorTool("web_search")],
            settings={"seed": 7, "verbosity": "low", "thinking": "adaptive", "thinking_display": "summarized"},
        ),
        "Only Chat Completions has `n`, `seed`, penalties and spoken replies. Only Messages cites documents, and flags "
        "failed results. Only Responses has reasoning together with tools on OpenAI's newest models, and keeps a "
        "response unless told not to.",
        outdated=("Prompt caching and server tools are Anthropic's alone.", "OpenAI has both."),
    ),
    Topic(
        replace(
            _with_tool("SDK code", "Open Code in any pane for curl, Python and TypeScript."), settings={"stream": True}
        ),
        "The arguments of each SDK are the fields of the body. Anthropic's SDK has no `temperature` argument any more, "
        "and its `betas` argument is a header.",
        exhibits.code,
    ),
)
