"""A topic of the comparison of the APIs."""

from markupsafe import Markup

from playground.dialects.registry import DIALECTS
from playground.guide import exhibits
from playground.guide.topics import Topic
from playground.model.changes import grouped
from playground.model.conversation import DialectName
from playground.render import markdown
from playground.render.html import bold, callout, chip, join, note, sentence, tag
from playground.render.json import folded_json, json_block
from playground.runs.prepared import PreparedRequest


def outdated_belief(belief: str, today: str) -> Markup:
    return callout("warning", bold("Out of date:"), " ", tag("q", None, sentence(belief)), " ", sentence(today))


def exhibit_heading(topic: Topic, dialect: DialectName) -> Markup:
    label = chip("Simulated", "accent") if topic.is_simulated else ""
    return tag("div", "title heading", bold(DIALECTS[dialect].title), label)


def topic_exhibit(topic: Topic, prepared: PreparedRequest) -> Markup:
    """Render what a topic shows of one API. A request comes with what its writer dropped or changed."""
    if topic.exhibit is exhibits.code:
        return tag("pre", "json", markdown.highlighted(topic.exhibit(prepared), "python"))
    if topic.exhibit is not exhibits.request:
        return json_block(topic.exhibit(prepared))
    losses = [group[0] for group in grouped(prepared.conversion.changes) if group[0].kind != "added"]
    notes = (note(bold(f"{loss.kind.capitalize()}:"), " ", sentence(loss.message)) for loss in losses)
    return join(folded_json(topic.focus(prepared)), *notes)
