"""A dialect for text alone: `{"turns": [{"who": "user", "says": "Hi"}], "heat": 1}` gets `{"said": "Hello"}`."""

from playground.dialects.shared import sse
from playground.dialects.shared.body_index import BodyIndex, objects
from playground.dialects.shared.dialect import Dialect
from playground.dialects.shared.reading import NUMBER, Fields
from playground.dialects.shared.request_schema import FLAG, TEXT, array, number, record
from playground.model.conversation import Conversation, Message, SourceBody, Text
from playground.model.reply import Choice, Reply
from playground.model.settings import Settings

NAME = "toy"
SETTINGS = {"temperature": ("/heat", NUMBER), "stream": ("/stream", (bool,))}


class TurnsIndex(BodyIndex):
    def survey(self):
        self.messages = objects(self.body, "turns")

    def result_for(self, call, text):
        return {"who": "tool", "says": text}


class WordAccumulator:
    def __init__(self):
        self.has_output = False
        self.body = {"said": ""}

    def add(self, event):
        self.has_output = True
        self.body |= event | {"said": self.body["said"] + event["said"]}

    def reply(self, *, saw_done):
        return read_reply(self.body)


def read_request(body):
    fields = Fields(NAME, body)
    messages = []
    for index, turn in enumerate(fields.take_list("turns")):
        messages.append(Message(turn["who"], [Text(turn["says"], key=f"/turns/{index}/says")], key=f"/turns/{index}"))
    settings = Settings(**fields.take_all(SETTINGS))
    origin = SourceBody(NAME, None, fields.pointers)
    return Conversation(messages=messages, settings=settings, extra=fields.extra(), origin=origin)


def write_request(conversation, context):
    body = {"turns": []}
    for message in conversation.messages:
        says = "".join(part.text for part in message.parts if isinstance(part, Text))
        body["turns"].append(
            context.place(message, {"who": message.role, "says": says}, f"/turns/{len(body['turns'])}")
        )
    for tool in conversation.tools:
        context.dropped(tool.key, "Toy has no tools.")
    context.set_all(body, conversation.settings, SETTINGS)
    return body


def read_reply(body):
    choice = Choice(Message("assistant", [Text(body["said"])]), "end" if "why" in body else None, body.get("why"))
    return Reply([choice], outcome="complete" if choice.stop else "truncated", dialect=NAME)


def to_events(body, error):
    yield from (sse.frame({"said": word}) for word in sse.pieces(body["said"]))
    yield sse.frame(error or {"said": "", "why": body["why"]})


DEFINITION = Dialect(
    name=NAME,
    title="Toy",
    vendor="toyco",
    endpoint="/models/{model}:talk",
    default_model="teddy-1",
    messages_field="turns",
    reply_field="said",
    paths={},
    fields=frozenset({"turns", "heat", "stream"}),
    marks=frozenset({"turns", "heat"}),
    settings=SETTINGS,
    request_schema=record(
        "turns", turns=array(record("who says", who=TEXT, says=TEXT)), heat=number(0, 1), stream=FLAG
    ),
    index=TurnsIndex,
    read_request=read_request,
    adapt=lambda conversation, context: conversation,
    write_request=write_request,
    read_reply=read_reply,
    write_reply=lambda reply, context: {"said": reply.text, "why": "done"},
    write_error=lambda error: {"error": {"message": error.message}},
    accumulator=WordAccumulator,
    to_events=to_events,
    good_stop_reasons=("done",),
)
