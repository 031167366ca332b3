"""Where things stand in a raw Responses body."""

from playground.dialects.shared.body_index import BodyIndex, ToolRef, add_ref, objects
from playground.dialects.shared.openai import constraints as openai_constraints
from playground.model.jsontext import Json, at

_CALLS = ("function_call", "custom_tool_call")
_RESULTS = ("function_call_output", "custom_tool_call_output")


class ResponsesIndex(BodyIndex):
    """The index of a Responses body. It is all one round, since a result may stand anywhere after its call."""

    names = openai_constraints.NAMES
    strict = openai_constraints.STRICT

    def survey(self) -> None:
        body = self.body
        self.messages = objects(body, "input")
        self.continues = any(body.get(name) for name in ("previous_response_id", "conversation", "prompt"))
        for path, item in self.messages:
            kind = item.get("type")
            if kind in _CALLS:
                add_ref(self.calls, path, item, "call_id", 0)
                self.called.append((path, item))
            elif kind in _RESULTS:
                add_ref(self.results, path, item, "call_id", 0)
                self.add_parts(item, "output", path)
            elif "role" in item:
                self.add_parts(item, "content", path)
            elif kind in (None, "item_reference", "tool_search_call"):
                self.continues = True
        for path, tool in objects(body, "tools"):
            if tool.get("type") in ("function", "custom"):
                self.add_tool(path, tool, "parameters")
        if at(body, "tool_choice", "type") in ("function", "custom"):
            self.chosen = ("tool_choice",)
        self.add_schema(("text", "format", "schema"), is_strict=at(body, "text", "format", "strict") is True)
        self.add_media("image", "input_image", "image_url")
        self.add_media("file", "input_file", "file_data")
        self.add_media("audio", "input_audio", "input_audio", "data")

    def result_for(self, call: ToolRef, text: str) -> Json:
        return {"type": f"{call.value['type']}_output", "call_id": call.id, "output": text}
