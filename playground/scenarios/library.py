"""The scenarios. All that they hold is made up."""

import base64
from importlib.resources import files

from playground.dialects.registry import DIALECTS
from playground.model.conversation import Blob, CacheMark, Document, Image, Text
from playground.model.mocks import Mock
from playground.scenarios.scenario import Line, Scenario, says, tool


def _asset(name: str, media_type: str) -> Blob:
    return Blob(media_type, base64.b64encode((files(__package__) / name).read_bytes()).decode())


CHART = Image(_asset("chart.png", "image/png"))
POLICY = Document(_asset("policy.pdf", "application/pdf"), "policy.pdf", citable=True)
GUIDE = says("system", "You are a concise travel assistant.")
WEATHER = tool("get_weather", "Get the current weather for a city.", city="string")
FORECASTS = {
    "get_weather": [
        Mock('{"temperature": 14, "conditions": "light rain"}', {"city": "Paris"}),
        Mock('{"temperature": 22, "conditions": "sunny"}', {"city": "Lisbon"}),
        Mock('{"city": "{{city}}", "temperature": 18, "conditions": "cloudy"}'),
    ]
}
_TIMETABLE = "\n".join(
    f"Ferry {number} leaves pier {number % 4 + 1} at {6 + number // 6:02}:{number % 6}0 and calls at the lighthouse."
    for number in range(96)
)

FIRST_CALL = Scenario(
    "First call",
    "One question and no tools. Press Run, and compare where the system prompt goes and how each reply streams.",
    [GUIDE, says("user", "What should I see in Porto in one afternoon?")],
    script=[Line("Walk down to the **Ribeira**, cross the Dom Luís I bridge, and end at a port lodge in Gaia.")],
)
PARALLEL_CALLS = Scenario(
    "Parallel calls",
    "Press Run. Then choose the results: two `tool` messages stand beside two `tool_result` blocks.",
    [GUIDE, says("user", "Is the weather better in Paris or Lisbon today?")],
    [WEATHER],
    FORECASTS,
    script=[
        Line(calls=(("get_weather", {"city": "Paris"}), ("get_weather", {"city": "Lisbon"}))),
        Line("**Lisbon**: it is 22 °C and sunny, while Paris has 14 °C and light rain."),
    ],
)
TOOL_ERROR = Scenario(
    "Tool error and recovery",
    "The first call fails. Only Messages has an error flag; the other APIs say it in the text.",
    [GUIDE, says("user", "What is the weather in Springfield?")],
    [WEATHER],
    {
        "get_weather": [
            Mock(
                "Several places are called Springfield. Add the state, as in: Springfield, IL.",
                {"city": "Springfield"},
                True,
            ),
            Mock('{"city": "{{city}}", "temperature": 3, "conditions": "snow"}'),
        ]
    },
    script=[
        Line(calls=(("get_weather", {"city": "Springfield"}),)),
        Line("That name is ambiguous, so I will try Illinois.", (("get_weather", {"city": "Springfield, IL"}),)),
        Line("In Springfield, Illinois it is 3 °C and snowing."),
    ],
)
AGENT = Scenario(
    "Multi-step agent",
    "Each call needs the result before it. Press Run, and then open Summary.",
    [
        says("system", "You are a shop's support agent."),
        says("user", "The lamp in my last order came broken. I am customer 4711."),
    ],
    [
        tool("find_orders", "List a customer's orders, newest first.", customer_id="integer"),
        tool("get_order", "Get the items of an order.", order_id="string"),
        tool("refund_item", "Refund one item of an order.", order_id="string", sku="string"),
    ],
    {
        "find_orders": [Mock('{"orders": ["A-1042", "A-0977"]}')],
        "get_order": [Mock('{"order_id": "{{order_id}}", "items": [{"sku": "LAMP-2", "price": 39}]}')],
        "refund_item": [Mock('{"refunded": "{{sku}}", "amount": 39}')],
    },
    dialects=list(DIALECTS),
    script=[
        Line(calls=(("find_orders", {"customer_id": 4711}),)),
        Line(calls=(("get_order", {"order_id": "A-1042"}),)),
        Line(calls=(("refund_item", {"order_id": "A-1042", "sku": "LAMP-2"}),)),
        Line("I am sorry about the lamp. I have refunded **€39** for it, from order A-1042."),
    ],
)
IMAGE = Scenario(
    "Image",
    "OpenAI takes an image as a data URL. Anthropic takes bare base64, with the type beside it.",
    [says("user", CHART, "Which day had the most visitors?")],
    script=[Line("**Thursday**, with 90 visitors. Monday had the fewest, at 30.")],
)
CITATIONS = Scenario(
    "PDF with citations",
    "Both APIs read the PDF. Only Messages ties each claim to the passage that supports it.",
    [says("user", POLICY, "How long do I have to cancel a ferry ticket?")],
    script=[
        Line(
            "You can cancel for a full refund until 48 hours before departure.",
            quote="Tickets are refunded in full until 48 hours before departure.",
        )
    ],
)
THINKING = Scenario(
    "Thinking with tools",
    "Each model's signed reasoning goes back to it with the results. Choose the results to see it replayed.",
    [GUIDE, says("user", "Should I cycle or take the metro in Paris today?")],
    [WEATHER],
    FORECASTS,
    {"effort": "medium", "thinking": "adaptive", "thinking_display": "summarized"},
    ("openai-responses", "anthropic"),
    script=[
        Line(calls=(("get_weather", {"city": "Paris"}),), thinking="That depends on the weather, so I need it first."),
        Line(
            "Take the **metro**: there is light rain at 14 °C.",
            thinking="Wet cobbles and a cool day speak against cycling.",
        ),
    ],
)
STRUCTURED_OUTPUT = Scenario(
    "Structured output",
    "One schema, fitted to each vendor's strict subset. See Changes for what that took.",
    [says("user", "Extract the booking: two adults, Porto to Vigo on 14 March 2027, with a bicycle.")],
    settings={
        "output_format": "json_schema",
        "output_name": "booking",
        "output_strict": True,
        "output_schema": {
            "type": "object",
            "properties": {
                "origin": {"type": "string"},
                "destination": {"type": "string"},
                "date": {"type": "string", "format": "date"},
                "adults": {"type": "integer", "minimum": 1},
                "extras": {"type": "array", "items": {"type": "string"}},
            },
            "required": ["origin", "destination", "date", "adults"],
        },
    },
    script=[
        Line('{"origin": "Porto", "destination": "Vigo", "date": "2027-03-14", "adults": 2, "extras": ["bicycle"]}')
    ],
)
CACHING = Scenario(
    "Prompt caching",
    "Run writes the long system prompt to the cache. Send a follow-up, and the line below the reply shows it read.",
    [
        says("system", Text(f"Answer from this timetable.\n\n{_TIMETABLE}", cache=CacheMark())),
        says("user", "When is the first ferry?"),
    ],
    script=[Line("The first ferry leaves pier 1 at **06:00**.")],
)
RATE_LIMIT = Scenario(
    "Rate limit and retry",
    "The simulator answers 429 once. Watch the countdown, and stage other failures from a pane's menu.",
    [says("user", "Name three sea birds.")],
    pane={"connection": "simulator", "fault": "rate-limit-once"},
    script=[Line("The puffin, the gannet and the Arctic tern.")],
)

SCENARIOS = (
    FIRST_CALL,
    PARALLEL_CALLS,
    TOOL_ERROR,
    AGENT,
    IMAGE,
    CITATIONS,
    THINKING,
    STRUCTURED_OUTPUT,
    CACHING,
    RATE_LIMIT,
)
BY_QUESTION = {part.text: each for each in SCENARIOS for part in each.messages[-1].parts if isinstance(part, Text)}
