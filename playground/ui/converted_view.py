"""A pane's request and response as another dialect would have them."""

from streamlit.delta_generator import DeltaGenerator

from playground.dialects.api import convert, write_reply, write_stream
from playground.dialects.registry import WIRES
from playground.dialects.shared.wire import Wire
from playground.model.changes import Conversion
from playground.model.errors import InputError
from playground.model.jsontext import encode
from playground.model.workspace import Pane
from playground.runs.request import Draft
from playground.server.services import services
from playground.ui import changes_view, events_view, json_view, markup, reply_view, section


def draw(pane: Pane, draft: Draft) -> None:
    wire = next(wire for wire in WIRES.values() if wire.dialect != pane.dialect)
    peers = (other.model for other in services().workspace.value.panes if other.dialect == wire.dialect)
    model = next(peers, wire.default_model)
    markup.show(markup.tag("div", "address", markup.chip(f"→ {wire.title}", "warning"), markup.escape(model)))
    try:
        request = convert(draft.conversion.body, wire.dialect, source=pane.dialect, model=model)
    except InputError as error:
        markup.callout("error", str(error))
        return
    _conversion(request, f"converted-request-{pane.key}", ["Request"], wire)
    _response(pane, draft, wire)


def _response(pane: Pane, draft: Draft, wire: Wire) -> None:
    name = f"converted-response-{pane.key}"
    runs = services().threads.runs(pane)
    if not runs or not runs[-1].run.done:
        section.bar(name, ["Response"])
        with section.box(name):
            markup.empty("The reply appears here once it has ended." if runs else "Run to see the reply converted.")
        return
    reply = runs[-1].reply
    tab, box = _conversion(write_reply(reply, wire.dialect), name, ["Response", "Events"], wire)
    if tab == "Events":
        with box:
            events_view.paged([(None, event.decode().rstrip()) for event in write_stream(reply, wire.dialect)], name)
    markup.show(markup.tag("div", "status", *reply_view.labels(runs[-1].run, draft)))


def _conversion(conversion: Conversion, name: str, tabs: list[str], wire: Wire) -> tuple[str, DeltaGenerator]:
    tab, bar = section.bar(name, [*tabs, "Changes"], {"Changes": len(conversion.changes)})
    with bar:
        json_view.offer(encode(conversion.body, indent=2), name, f"{wire.dialect}-{tabs[0].lower()}.json")
    box = section.box(name)
    with box:
        if tab == tabs[0]:
            json_view.show(conversion.body, name)
        elif tab == "Changes":
            changes_view.show(conversion.changes)
    return tab, box
