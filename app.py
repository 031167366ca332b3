"""The entry file. Start it with `playground`, or with `streamlit run app.py`."""

from pathlib import Path

import streamlit as st

from playground.server.application import MIDDLEWARE, ROUTES, lifespan
from playground.ui import frame


def draw() -> None:
    frame.draw(Path(__file__).resolve().parent / "pages")


app = st.App(draw, routes=ROUTES, middleware=MIDDLEWARE, lifespan=lifespan)
