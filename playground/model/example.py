"""The workspace of a first launch."""

from playground.model.conversation import Conversation, Message, Text, Tool
from playground.model.settings import Settings
from playground.model.workspace import Pane, Workspace


def example(panes: tuple[Pane, ...]) -> Workspace:
    schema = {
        "type": "object",
        "properties": {
            "city": {"type": "string"},
            "unit": {"type": "string", "enum": ["celsius", "fahrenheit"]},
        },
        "required": ["city"],
    }
    conversation = Conversation(
        messages=[
            Message("system", [Text("You are a concise travel assistant.")]),
            Message("user", [Text("Do I need an umbrella in Paris today?")]),
        ],
        tools=[Tool("get_weather", "Get the current weather for a city.", schema)],
        settings=Settings(stream=True),
    )
    return Workspace(conversation, panes, {"result/get_weather": '{"temperature": 14, "conditions": "light rain"}'})
