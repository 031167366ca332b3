"""A pane's request, as Run would send it now."""

from playground.model.workspace import Pane
from playground.runs.request import Draft, Request
from playground.ui import changes_view, editor, json_view, markup, section


def draw(pane: Pane, draft: Draft) -> None:
    name, conversion = f"request-{pane.key}", draft.conversion
    tab, bar = section.bar(name, ["Request", "Headers", "Changes"], {"Changes": len(conversion.changes)})
    with bar:
        json_view.offer(draft.request.body, name, f"{pane.dialect}-request.json")
    with section.box(name):
        if tab == "Request":
            json_view.show(conversion.body, name, editor.places_in_view(conversion))
        elif tab == "Headers":
            markup.show(head(draft.request))
        else:
            changes_view.show(conversion.changes)


def head(request: Request) -> str:
    return markup.table([("POST", request.url), *request.headers])
