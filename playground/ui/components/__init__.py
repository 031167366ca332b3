"""The parts of the page that run in the browser. Each owns its DOM and its style sheet, and has no build step."""

from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import Any, Literal

import streamlit as st

from playground.model.jsontext import Json
from playground.server.scripts import SCRIPTS_PATH

FOLDER = Path(__file__).parent

Width = Literal["stretch", "content"]

# Streamlit sends a component's source with each use, so the source only loads a module that the browser keeps.
# Drawings wait on one promise, since two imports of a module can end in either order, and the older drawing would stay.
_LOADER = """
const modules = {};
export default async (component) => {
  modules[component.name] ??= import(`${location.origin}PATH/${component.name}.js`);
  const module = await modules[component.name];
  return module.default(component.parentElement, component.data[0], component);
};
""".replace("PATH", SCRIPTS_PATH)


def mount(
    kind: str,
    name: str,
    data: Json,
    *,
    on_event: Callable[[Any], None] | None = None,
    on_state: Callable[[Any], None] | None = None,
    width: Width = "stretch",
) -> None:
    """Draw the component whose script is `kind`.js. It keeps its DOM for as long as it keeps its `name`.

    `on_event` gets each value that the script triggers as "event", and `on_state` each that it sets as "state".
    They get None for one that comes after the component has left the page.
    """
    key = f"{kind}-{name}".replace("_", "-")  # Streamlit refuses two underscores in a row
    callbacks: dict[str, Any] = {}
    if on_event:
        callbacks["on_event_change"] = partial(_report, key, "event", on_event)
    if on_state:
        callbacks["on_state_change"] = partial(_report, key, "state", on_state)
    # In a list, since Streamlit loads pandas to look for tables among the values of a dict.
    _component(kind)(key=key, data=[data], width=width, **callbacks)


@cache
def style_sheet() -> str:
    """Return the style sheets of all components as one."""
    return "\n".join(file.read_text(encoding="utf-8") for file in sorted(FOLDER.glob("*.css")))


def _report(key: str, name: str, callback: Callable[[Any], None]) -> None:
    callback(st.session_state.get(key, {}).get(name))


@cache
def _component(kind: str) -> Callable[..., object]:
    return st.components.v2.component(kind, js=_LOADER, isolate_styles=False)
