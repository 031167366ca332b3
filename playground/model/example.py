"""The workspace of a first launch."""

from playground.model.conversation import Conversation, Message, Text, Tool
from playground.model.mocks import Mock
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
    tool = Tool("get_weather", "Get the current weather for a city.", schema)
    conversation = Conversation(
        messages=[
            Message("system", [Text("You are a concise travel assistant.")]),
            Message("user", [Text("Do I need an umbrella in Paris today?")]),
        ],
        tools=[tool],
        settings=Settings(stream=True),
    )
    mock = Mock('{"city": "{{city}}", "temperature": 14, "conditions": "light rain"}')
    return Workspace(conversation, panes, mocks={tool.key: (mock,)})
