"""Where things stand in a raw Chat Completions body."""

from playground.dialects.shared.body_index import BodyIndex, ToolRef, add_ref, objects
from playground.dialects.shared.openai import constraints as openai_constraints
from playground.model.jsontext import Json, at


class ChatIndex(BodyIndex):
    """The index of a Chat Completions body. A round starts with each message that is not a tool result."""

    names = openai_constraints.NAMES
    strict = openai_constraints.STRICT

    def survey(self) -> None:
        body = self.body
        turn = 0
        self.messages = objects(body, "messages")
        for path, message in self.messages:
            if type(message.get("content")) is list:
                self.add_parts(message, "content", path)
            if message.get("role") == "tool":
                add_ref(self.results, path, message, "tool_call_id", turn)
                continue
            turn += 1
            for call_path, call in objects(message, "tool_calls", path):
                add_ref(self.calls, call_path, call, "id", turn)
                function = call.get("function")
                if type(function) is dict:
                    self.called.append(((*call_path, "function"), function))
        for path, tool in objects(body, "tools"):
            kind = "custom" if tool.get("type") == "custom" else "function"
            self.add_tool((*path, kind), tool.get(kind), "parameters")
        for path, function in objects(body, "functions"):
            self.add_tool(path, function, "parameters")
        kind = at(body, "tool_choice", "type")
        if kind in ("function", "custom"):
            self.chosen = ("tool_choice", kind)
        output = ("response_format", "json_schema")
        self.add_schema((*output, "schema"), is_strict=at(body, *output, "strict") is True)
        self.add_media("image", "image_url", "image_url", "url")
        self.add_media("file", "file", "file", "file_data")
        self.add_media("audio", "input_audio", "input_audio", "data")

    def result_for(self, call: ToolRef, text: str) -> Json:
        return {"role": "tool", "tool_call_id": call.id, "content": text}
