"""The entry file. Start it with `playground`, or with `streamlit run app.py`."""

from functools import partial
from pathlib import Path

import streamlit as st

import playground
from playground.server.application import MIDDLEWARE, ROUTES, lifespan, wait_until_loaded
from playground.server.scripts import scripts_route


def load() -> None:
    from playground.ui import shell

    shell.prepare()


def draw() -> None:
    wait_until_loaded()
    from playground.ui import shell

    shell.draw(Path(__file__).resolve().parent / "pages")


scripts = scripts_route(Path(playground.__file__).parent / "ui" / "components")
app = st.App(draw, routes=[*ROUTES, scripts], middleware=MIDDLEWARE, lifespan=partial(lifespan, load))
