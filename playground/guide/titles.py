"""What each place in a request body is about, as a title for the migration checklist."""

from playground.model.conversation import Audio, Document, Image, Message, ToolCall, ToolResult
from playground.model.jsontext import steps
from playground.runs.prepared import PreparedRequest

_FIELDS = {
    "Model": ("model",),
    "System prompt": ("system", "instructions"),
    "Messages": ("messages", "input"),
    "Images, documents and audio": (),
    "Tool calls in the history": (),
    "Tool results": (),
    "Tool definitions": ("tools", "functions", "web_search_options"),
    "Tool choice": ("tool_choice", "parallel_tool_calls", "function_call"),
    "Token limit": ("max_tokens", "max_completion_tokens", "max_output_tokens"),
    "Sampling": ("temperature", "top_p", "top_k", "frequency_penalty", "presence_penalty", "seed", "n", "logit_bias"),
    "Stop sequences": ("stop", "stop_sequences"),
    "Reasoning": ("reasoning_effort", "reasoning", "thinking", "output_config/effort"),
    "Output format": ("response_format", "output_config", "text", "verbosity", "modalities", "audio"),
    "Streaming": ("stream", "stream_options"),
    "Caching": ("cache_control", "prompt_cache_key", "prompt_cache_options", "prompt_cache_retention"),
    "User id": ("user", "safety_identifier", "metadata/user_id"),
    "Other fields": (),
}
_BY_FIELD = {name: title for title, names in _FIELDS.items() for name in names}

ORDER = tuple(_FIELDS)


class Titles:
    """Gives each place in one body its checklist title. An item of the history takes that of its source message."""

    def __init__(self, request: PreparedRequest) -> None:
        self._places = request.conversion.places
        self._by_item: dict[str, str] = {}
        for message in request.conversation.messages:
            title = _of_message(message)
            for node in (message, *message.parts):
                names = steps(self._places.get(node.key, ""))
                if len(names) > 1 and names[0] in _FIELDS["Messages"]:
                    self._by_item.setdefault("/".join(names[:2]), title)

    def of_place(self, pointer: str) -> str:
        names = steps(pointer)
        item = "/".join(names[:2])
        return self._by_item.get(item) or _BY_FIELD.get(item) or _BY_FIELD.get(names[0], "Other fields")

    def of_subject(self, subject: str) -> str | None:
        """The title of a setting or a node, if the body has it."""
        pointer = self._places.get(subject) or subject
        return self.of_place(pointer) if pointer.startswith("/") else None


def _of_message(message: Message) -> str:
    if message.role in ("system", "developer"):
        return "System prompt"
    if any(isinstance(part, ToolCall) for part in message.parts):
        return "Tool calls in the history"
    if any(isinstance(part, ToolResult) for part in message.parts):
        return "Tool results"
    if any(isinstance(part, Image | Document | Audio) for part in message.parts):
        return "Images, documents and audio"
    return "Messages"
