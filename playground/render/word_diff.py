"""How two texts differ, word by word, with long stretches that they share folded."""

import re
from collections.abc import Iterator
from itertools import groupby

from markupsafe import Markup
lazy from rapidfuzz.distance import Levenshtein

from playground.render import numbers
from playground.render.html import join, tag

_CONTEXT_WORDS = 12
_MAX_CHANGED_WORDS = 2000
_MAX_STRETCHES = 400
_USUAL_EDITS = 32
_MAX_ALIGNED_EDITS = 50_000
# A word with the space after it. Chinese and Japanese have no spaces, so there each character is a word.
_WORD = re.compile(r"[^\W\u3040-\u9fff]++ ?|\S ?|\s+")

Words = list[str]
Stretch = tuple[Words, Words]
"""The old and the new words of a stretch of text. They are equal where nothing changed."""


def word_diff(before: str, after: str) -> Markup:
    stretches = _joined(_stretches(_WORD.findall(before), _WORD.findall(after)))
    rendered: list[str] = []
    for number, (old, new) in enumerate(stretches[:_MAX_STRETCHES]):
        if old == new:
            rendered.append(_unchanged(old, is_first=number == 0, is_last=number == len(stretches) - 1))
        else:
            rendered += [_changed("del", old), _changed("ins", new)]
    if len(stretches) > _MAX_STRETCHES:
        rendered.append(_fold("the later differences are not shown"))
    return join(*rendered)


def _stretches(old: Words, new: Words) -> Iterator[Stretch]:
    """Align two texts. The time grows with their length times their difference, so very different ones are not."""
    edits = Levenshtein.distance(old, new, score_cutoff=_MAX_ALIGNED_EDITS, score_hint=_USUAL_EDITS)
    if edits > _MAX_ALIGNED_EDITS:
        yield old, new
        return
    for step in Levenshtein.opcodes(old, new, score_hint=_USUAL_EDITS):
        yield old[step.src_start : step.src_end], new[step.dest_start : step.dest_end]


def _joined(stretches: Iterator[Stretch]) -> list[Stretch]:
    """Join neighbours of one kind, so that changed and unchanged stretches alternate."""
    joined = []
    for _, alike in groupby(filter(any, stretches), lambda stretch: stretch[0] == stretch[1]):
        olds, news = zip(*alike, strict=True)
        joined.append(([word for old in olds for word in old], [word for new in news for word in new]))
    return joined


def _unchanged(words: Words, *, is_first: bool, is_last: bool) -> Markup:
    """Render shared words, of which only those next to a change are shown."""
    start = 0 if is_first else _CONTEXT_WORDS
    end = len(words) if is_last else len(words) - _CONTEXT_WORDS
    if end - start < _CONTEXT_WORDS:
        return join(*words)
    hidden = len("".join(words[start:end]).split())
    return join(*words[:start], _fold(numbers.count(hidden, "unchanged word")), " ", *words[end:])


def _changed(element: str, words: Words) -> str:
    if not words:
        return ""
    text = "".join(words[:_MAX_CHANGED_WORDS])
    if text.isspace():
        text = text.replace("\n", "↵\n")  # or the change could not be seen
    rest = len(words) - _MAX_CHANGED_WORDS
    return tag(element, None, text, _fold(numbers.count(rest, "more word")) if rest > 0 else "")


def _fold(text: str) -> Markup:
    return tag("i", "fold", text)
