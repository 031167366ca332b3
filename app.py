"""The entry file. Start it with `playground`, or with `streamlit run app.py`."""

from functools import partial
from pathlib import Path

import streamlit as st

from playground.server.application import MIDDLEWARE, ROUTES, lifespan, wait_until_loaded


def load() -> None:
    from playground.ui import shell

    shell.prepare()


def draw() -> None:
    wait_until_loaded()
    from playground.ui import shell

    shell.draw(Path(__file__).resolve().parent / "pages")


app = st.App(draw, routes=ROUTES, middleware=MIDDLEWARE, lifespan=partial(lifespan, load))
