"""How two texts differ, word by word, with long stretches that they share folded."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import groupby

from markupsafe import Markup

from playground.render import numbers
from playground.render.html import join, tag

_CONTEXT_WORDS = 12
_MAX_CHANGED_WORDS = 2000
_MAX_STRETCHES = 400
_MAX_COMPARISONS = 2_000_000
# A word with the space after it. Chinese and Japanese have no spaces, so there each character is a word.
_WORD = re.compile(r"[^\W\u3040-\u9fff]++ ?|\S ?|\s+")
_SENTENCE_END = re.compile(r"[.!?。] ?|\s*\n\s*")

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
    """Compare sentences first and then the words in those that differ, since comparing all words takes too long."""
    start = _shared_start(old, new)
    end = _shared_start(old[start:][::-1], new[start:][::-1])
    yield old[:start], new[:start]
    old_sentences = _sentences(old[start : len(old) - end])
    new_sentences = _sentences(new[start : len(new) - end])
    for verb, first, last, new_first, new_last in SequenceMatcher(None, old_sentences, new_sentences).get_opcodes():
        old_words = [word for sentence in old_sentences[first:last] for word in sentence]
        new_words = [word for sentence in new_sentences[new_first:new_last] for word in sentence]
        if verb == "replace":
            yield from _by_words(old_words, new_words)
        else:
            yield old_words, new_words
    yield old[len(old) - end :], new[len(new) - end :]


def _shared_start(old: Words, new: Words) -> int:
    differing = (index for index, (one, other) in enumerate(zip(old, new, strict=False)) if one != other)
    return next(differing, min(len(old), len(new)))


def _sentences(words: Words) -> list[tuple[str, ...]]:
    sentences = []
    start = 0
    for end, word in enumerate(words, 1):
        if _SENTENCE_END.fullmatch(word) or end == len(words):
            sentences.append(tuple(words[start:end]))
            start = end
    return sentences


def _by_words(old: Words, new: Words) -> Iterator[Stretch]:
    # In a long stretch, the matcher saves time by not starting a match at a common word.
    matcher = SequenceMatcher(None, old, new, autojunk=len(old) * len(new) > _MAX_COMPARISONS)
    for _, first, last, new_first, new_last in matcher.get_opcodes():
        yield old[first:last], new[new_first:new_last]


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
