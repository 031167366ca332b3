"""Putting text on the page as HTML. Streamlit's Markdown would turn `$`, `->` and `:red[x]` into something else."""

import re
from typing import Literal

import streamlit as st

from playground.render import html

_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")


def show(*content: str, width: Literal["stretch", "content"] = "stretch") -> None:
    """Draw rendered HTML. A plain string is escaped."""
    if not any(content):
        return
    source = str(html.tag("div", "pg", *content))
    # Streamlit dedents what it is given, which would empty lines that hold only spaces.
    st.html(html.printable(source).replace("\n", "&#10;"), width=width)


def label(text: str) -> str:
    """Escape text for the places where Streamlit takes only Markdown. The joiner breaks up emoji codes and arrows."""
    plain = html.printable(text.replace("`", ""))
    return _PUNCTUATION.sub(lambda mark: f"\\{mark[0]}\u2060", plain)


def heading(text: str) -> None:
    show(html.tag("h3", "", text))


def callout(tone: html.Tone, text: str) -> None:
    show(html.callout(tone, html.sentence(text)))


def note(text: str) -> None:
    show(html.note(html.sentence(text)))


def empty(text: str) -> None:
    """Say why a box has nothing to show."""
    show(html.tag("div", "empty", html.sentence(text)))


def welcome(title: str, text: str) -> None:
    """Fill a whole page that has nothing to show."""
    show(html.tag("div", "welcome", html.tag("h3", "", title), html.tag("div", "empty", html.sentence(text))))
