"""Where things stand in a raw Messages body. Neighbours of one role count as one turn, as they do for Anthropic."""

from playground.dialects.anthropic import constraints
from playground.dialects.shared.body_index import BodyIndex, ToolRef, add_ref, objects
from playground.model.findings import inserting, setting
from playground.model.jsontext import Json, at


class MessagesIndex(BodyIndex):
    """The index of a Messages body. A round starts with each assistant turn."""

    names = constraints.NAMES
    strict = constraints.STRICT

    def survey(self) -> None:
        body = self.body
        turn = 0
        before = None
        self.add_parts(body, "system", ())
        self.messages = objects(body, "messages")
        self.continues = at(body, "thread", "type") == "continue"
        for message_path, message in self.messages:
            role = message.get("role")
            if role == "assistant" and before != "assistant":
                turn += 1
            before = role
            if type(message.get("content")) is not list:
                continue
            for path, block in self.add_parts(message, "content", message_path):
                kind = block.get("type")
                if kind == "tool_use":
                    add_ref(self.calls, path, block, "id", turn)
                elif kind == "tool_result":
                    add_ref(self.results, path, block, "tool_use_id", turn if role == "user" else -1)
                    if type(block.get("content")) is list:
                        self.add_parts(block, "content", path)
        for path, block in self.parts["search_result"]:
            self.add_parts(block, "content", path)
        for path, tool in objects(body, "tools"):
            if tool.get("type") in (None, "custom"):
                self.add_tool(path, tool, "input_schema")
        if at(body, "tool_choice", "type") == "tool":
            self.chosen = ("tool_choice",)
        self.called = self.parts["tool_use"]
        self.add_schema(("output_config", "format", "schema"), is_strict=True)
        self.add_media("image", "image", "source", "data")
        self.add_media("file", "document", "source", "data")

    def result_for(self, call: ToolRef, text: str) -> Json:
        return {"type": "tool_result", "tool_use_id": call.id, "content": text, "is_error": True}

    def placing(self, call: ToolRef, result: Json) -> Json:
        index = int(call.path[1]) + 1
        while at(self.body, "messages", index, "role") == "assistant":
            index += 1
        match at(self.body, "messages", index):
            case {"role": "user", "content": list()}:
                return inserting(self.in_order(call.path, ("messages", index, "content"), 0), result)
            case {"role": "user", "content": str(text)}:
                return setting(("messages", index, "content"), [result, {"type": "text", "text": text}])
        return inserting(("messages", index), {"role": "user", "content": [result]})
