"""The migration checklist."""

from markupsafe import Markup

from playground.dialects.registry import DIALECTS
from playground.guide.checklist import Item
from playground.model.conversation import DialectName
from playground.render.html import bold, join, note, sentence, table, tag


def checklist_table(items: list[Item], source: DialectName, target: DialectName) -> Markup:
    rows = []
    for item in items:
        after = join(_cell(item.after), _notes(item.reasons))
        rows.append((item.title, [_cell(item.before), after]))
    return table([DIALECTS[source].title, DIALECTS[target].title], rows)


def checklist_changes(changes: list[str]) -> Markup:
    return join(bold("Changes to the request"), _notes(changes))


def _cell(text: str) -> Markup:
    return tag("pre", "", text) if text else note("Not sent")


def _notes(sentences: list[str]) -> Markup:
    return join(*(note(sentence(text)) for text in sentences))
