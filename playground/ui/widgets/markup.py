"""HTML for text that must stay text. Streamlit's Markdown would turn `$`, `->` and `:red[x]` into something else."""

import html
import math
import re
from collections.abc import Iterable
from typing import Literal

import streamlit as st

Tone = Literal["plain", "good", "warning", "error", "accent"]

_CODE = re.compile(r"`([^`]+)`")
_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")


def printable(text: str) -> str:
    """JSON can hold a lone surrogate, but a page cannot."""
    return text if text.isascii() else text.encode(errors="backslashreplace").decode()


def escape(value: object) -> str:
    return html.escape(str(value))


def sentence(text: str) -> str:
    """One of our own messages, in which backticks mark code."""
    return _CODE.sub(r"<code>\1</code>", escape(text))


def label(text: str) -> str:
    """For the places where Streamlit takes only Markdown. The joiner keeps it from seeing emoji codes and arrows."""
    return _PUNCTUATION.sub(lambda mark: f"\\{mark[0]}\u2060", printable(text.replace("`", "")))


def tag(name: str, style: str, *content: str) -> str:
    return f'<{name} class="{style}">{"".join(content)}</{name}>'


def chip(text: object, tone: Tone = "plain", hint: str = "") -> str:
    return f'<span class="chip {tone}" title="{escape(hint)}">{escape(text)}</span>'


def table(rows: Iterable[tuple[str, object]]) -> str:
    return tag("dl", "fields", *(f"<dt>{escape(name)}</dt><dd>{escape(value)}</dd>" for name, value in rows))


def show(*content: str, width: Literal["stretch", "content"] = "stretch") -> None:
    # Streamlit dedents what it is given, which would empty lines that hold only spaces.
    st.html(printable(tag("div", "pg", *content)).replace("\n", "&#10;"), width=width)


def callout(tone: Tone, text: str) -> None:
    show(tag("div", f"callout {tone}", sentence(text)))


def note(text: str) -> None:
    show(tag("div", "note", sentence(text)))


def empty(text: str) -> None:
    show(tag("div", "empty", sentence(text)))


def welcome(title: str, text: str) -> None:
    """For a whole page that has nothing to show."""
    show(tag("div", "welcome", tag("h3", "", escape(title)), tag("div", "empty", sentence(text))))


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def duration(seconds: float) -> str:
    if seconds < 1:
        return f"{seconds * 1000:.0f} ms"
    return f"{seconds:.1f} s" if seconds < 120 else f"{seconds / 60:,.0f} min"


def size(length: int) -> str:
    return f"{length} B" if length < 1000 else f"{length / 1e3:.1f} KB" if length < 1e6 else f"{length / 1e6:.1f} MB"


def money(dollars: float) -> str:
    """Two significant digits, or cents."""
    return f"${dollars:,.{max(1 - math.floor(math.log10(dollars)), 2) if dollars > 0 else 2}f}"
