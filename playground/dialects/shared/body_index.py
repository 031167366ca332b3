"""Where things stand in a raw body, so that a lint rule is written once for every dialect.

Unlike a reader it repairs nothing and refuses nothing: what has the wrong type is passed over.
"""

from abc import ABC, abstractmethod
from bisect import bisect
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar, Literal

from playground.dialects.shared.names import NameFormat
from playground.dialects.shared.schemas import StrictSubset
from playground.model.findings import inserting, removing
from playground.model.jsontext import Json, Path, at, encode, with_value

Located = tuple[Path, Json]

_LARGE = 20_000


@dataclass(slots=True)
class ToolRef:
    """A tool call or a tool result. A result is in its place when its round is that of its call."""

    path: Path
    value: Json
    id_key: str
    id: str
    round: int


@dataclass(slots=True)
class Schema:
    """The JSON Schema of a tool (`is_tools`) or of the output."""

    path: Path
    value: Json
    is_strict: bool
    is_tools: bool


@dataclass(slots=True)
class Media:
    """An image, a file or a sound in the body."""

    kind: Literal["image", "file", "audio"]
    path: Path
    """Of the string that holds its URL or its data."""
    text: str


def objects(holder: Json, name: str, path: Path = ()) -> list[Located]:
    """Return the objects in an array field, each with its path. Anything else is passed over."""
    items = holder.get(name)
    if type(items) is not list:
        return []
    return [((*path, name, index), item) for index, item in enumerate(items) if type(item) is dict]


class BodyIndex(ABC):
    """Where the messages, tools, calls, results, schemas and media stand in one raw body."""

    names: ClassVar[NameFormat] = NameFormat(64)
    """What a tool may be called."""
    strict: ClassVar[StrictSubset]
    """What strict mode takes. Only the rules on a vendor's strict mode read it."""

    def __init__(self, body: Json) -> None:
        self.body = body
        self.messages: list[Located] = []
        self.parts: defaultdict[str, list[Located]] = defaultdict(list)
        """By their `type`."""
        self.calls: list[ToolRef] = []
        self.results: list[ToolRef] = []
        self.called: list[Located] = []
        """The objects that hold the `name` of a call."""
        self.tools: list[Located] = []
        """The objects that hold the `name` of a tool that the client runs."""
        self.chosen: Path | None = None
        """The object that holds the `name` of a forced tool."""
        self.schemas: list[Schema] = []
        self.media: list[Media] = []
        self.continues = False
        """The vendor holds earlier turns, which the body does not show."""
        self._answered_from: dict[Path, list[Path]] = {}
        """The calls of the row of results that starts at a place. Kept, since one turn may have thousands."""
        self.survey()

    @abstractmethod
    def survey(self) -> None:
        """Walk the body once, and fill in the index."""

    @abstractmethod
    def result_for(self, call: ToolRef, text: str) -> Json:
        """Return a tool result, in this dialect, that answers a call with a text."""

    def placing(self, call: ToolRef, result: Json) -> Json:
        """The patch operation that puts a result where it answers this call."""
        return inserting(self.in_order(call.path, call.path[:1], int(call.path[1]) + 1), result)

    def in_order(self, call: Path, array: Path, index: int) -> Path:
        """The place for a call's result: from this index on, the first that is past the results of earlier calls."""
        start = (*array, index)
        if start not in self._answered_from:
            answered: list[Path] = []
            while made := self._call_of_result.get((*array, index + len(answered))):
                answered.append(made)
            self._answered_from[start] = answered
        return (*array, index + bisect(self._answered_from[start], call))

    @cached_property
    def _call_of_result(self) -> dict[Path, Path | None]:
        calls = {(call.round, call.id): call.path for call in self.calls}
        return {result.path: calls.get((result.round, result.id)) for result in self.results}

    def without(self, path: Path) -> Json:
        """The patch operation that removes an item, and with it a message or a list that holds nothing else."""
        is_only = len(at(self.body, *path[:-1])) == 1
        if is_only and len(path) == 4 and path[2] == "content":
            return removing(path[:2])
        return removing(path[:-1] if is_only and path[0] == "system" else path)

    def abridged(self, stand_in: Callable[[str], str]) -> bytes:
        """The body's text with something short in the place of large media, which are slow to encode and to search."""
        body = self.body
        for each in self.large_media:
            body = with_value(body, each.path, stand_in(each.text))
        return encode(body)

    @property
    def large_media(self) -> list[Media]:
        return [each for each in self.media if len(each.text) > _LARGE and each.text.isascii()]

    def add_parts(self, holder: Json, name: str, path: Path) -> list[Located]:
        parts = objects(holder, name, path)
        for part_path, part in parts:
            kind = part.get("type")
            if type(kind) is str:
                self.parts[kind].append((part_path, part))
        return parts

    def add_media(self, kind: Any, part_type: str, *below: str) -> None:
        for path, part in self.parts[part_type]:
            text = at(part, *below)
            if isinstance(text, str):
                self.media.append(Media(kind, (*path, *below), text))

    def add_tool(self, path: Path, tool: Any, schema_key: str) -> None:
        if isinstance(tool, dict):
            self.tools.append((path, tool))
            self.add_schema((*path, schema_key), is_strict=tool.get("strict") is True, is_tools=True)

    def add_schema(self, path: Path, *, is_strict: bool, is_tools: bool = False) -> None:
        schema = at(self.body, *path)
        if isinstance(schema, dict):
            self.schemas.append(Schema(path, schema, is_strict, is_tools))


def add_ref(refs: list[ToolRef], path: Path, value: Json, id_key: str, round_number: int) -> None:
    """Add a call or a result to a list, unless it lacks its id."""
    given = value.get(id_key)
    if type(given) is str:
        refs.append(ToolRef(path, value, id_key, given, round_number))
