"""Full-text search of runs, with SQLite's FTS5. A text that many runs share is stored and indexed once."""

import re
import sqlite3
from collections.abc import Iterable
from hashlib import blake2b
from unicodedata import normalize

MATCHING_RUNS = "SELECT run FROM run_texts WHERE text IN (SELECT rowid FROM text_index WHERE text_index MATCH ?)"
"""A query for the keys of the runs that hold one phrase."""

_MAX_WORDS = 20
_MIN_PREFIX_LENGTH = 3  # a shorter one begins so many words that the search takes seconds
_CONTEXT_LENGTH = 40
_TOKEN = re.compile(r"[^\W_]+")
# Thai, Lao, Myanmar, Khmer, Chinese and Japanese put no spaces between words, so each character is indexed as one.
_UNSPACED = re.compile(r"[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u9fff]")
_PLAIN_LETTERS = {code: normalize("NFD", chr(code))[0] for code in range(0xC0, 0x250)}
_QUOTED_OR_WORD = re.compile(r'"([^"]+)"|(\S+)')


def words_of(search: str) -> list[str]:
    """Split a search into its words. Those in double quotes stay together, and stray punctuation is passed over."""
    words = [quoted or word for quoted, word in _QUOTED_OR_WORD.findall(_storable(search))]
    indexed = list(filter(_TOKEN.search, words))
    return (indexed or words)[:_MAX_WORDS]


def phrase(word: str) -> str:
    """Return the FTS5 query for a word. Unless it is very short, it also finds the words that begin with it."""
    escaped = _indexed_form(word).replace('"', '""').replace("\0", " ")
    tokens = _TOKEN.findall(escaped)
    is_prefix = bool(tokens) and len(tokens[-1]) >= _MIN_PREFIX_LENGTH
    return f'"{escaped}"*' if is_prefix else f'"{escaped}"'


def add_texts(sql: sqlite3.Connection, run_key: str, texts: Iterable[str]) -> None:
    by_digest = {blake2b(text.encode(), digest_size=16).digest(): text for text in map(_storable, set(texts))}
    for digest, text in by_digest.items():
        added = sql.execute("INSERT OR IGNORE INTO texts (digest, text) VALUES (?, ?)", (digest, text))
        if added.rowcount:
            sql.execute("INSERT INTO text_index (rowid, words) VALUES (?, ?)", (added.lastrowid, _indexed_form(text)))
    links = [(run_key, digest) for digest in by_digest]
    sql.executemany("INSERT OR IGNORE INTO run_texts SELECT ?, id FROM texts WHERE digest = ?", links)


def remove_run(sql: sqlite3.Connection, run_key: str) -> None:
    """Remove the texts that no other run has, and leave no trace of their words."""
    query = (
        "SELECT id, texts.text FROM run_texts AS own JOIN texts ON id = own.text WHERE run = ?1 "
        "AND NOT EXISTS (SELECT 1 FROM run_texts WHERE text = own.text AND run != ?1)"
    )
    for text_id, text in sql.execute(query, (run_key,)).fetchall():
        row = (text_id, _indexed_form(text))
        sql.execute("INSERT INTO text_index (text_index, rowid, words) VALUES ('delete', ?, ?)", row)
        sql.execute("DELETE FROM texts WHERE id = ?", (text_id,))
    sql.execute("DELETE FROM run_texts WHERE run = ?", (run_key,))
    sql.execute("INSERT INTO text_index (text_index) VALUES ('optimize')")  # until then, deleted words are only hidden


def remove_all(sql: sqlite3.Connection) -> None:
    sql.execute("DELETE FROM run_texts")
    sql.execute("DELETE FROM texts")
    sql.execute("INSERT INTO text_index (text_index) VALUES ('delete-all')")


def excerpts(sql: sqlite3.Connection, run_keys: list[str], word: str) -> dict[str, tuple[str, str, str]]:
    """Return, for each run that holds a word, the text just before it, the word as written, and the text after it."""
    slots = ", ".join("?" * len(run_keys))
    query = (
        f"SELECT run, texts.text FROM (SELECT run, max(text) AS id FROM run_texts WHERE run IN ({slots}) "
        "AND +text IN (SELECT rowid FROM text_index WHERE text_index MATCH ?) GROUP BY run) JOIN texts USING (id)"
    )
    return {key: _around(word, text) for key, text in sql.execute(query, (*run_keys, phrase(word)))}


def _around(word: str, text: str) -> tuple[str, str, str]:
    pattern = r"[\W_]*".join(_TOKEN.findall(_UNSPACED.sub(r" \g<0> ", _without_accents(word))))
    plain = _without_accents(text)
    found = re.search(rf"(?<![^\W_]){pattern}", plain, re.IGNORECASE) or re.search(pattern, plain, re.IGNORECASE)
    start, end = found.span() if found else (0, 0)
    before = text[max(start - _CONTEXT_LENGTH, 0) : start]
    after = text[end : end + _CONTEXT_LENGTH]
    opening = "…" if start > _CONTEXT_LENGTH else ""
    closing = "…" if len(text) > end + _CONTEXT_LENGTH else ""
    return opening + before, text[start:end], after + closing


def _without_accents(text: str) -> str:
    """Return a text of the same length without the accents of Latin letters, which the index ignores."""
    return text.translate(_PLAIN_LETTERS)


def _storable(text: str) -> str:
    """Replace lone surrogates, which JSON can hold but SQLite cannot."""
    return text if text.isascii() else text.encode(errors="replace").decode()


def _indexed_form(text: str) -> str:
    """Return a text as the index is given it. Deleting it needs the same form again, so this is part of the format."""
    folded = text.casefold()
    return folded if folded.isascii() else _UNSPACED.sub(r" \g<0> ", folded)
