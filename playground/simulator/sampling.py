"""Making up a value that fits a JSON Schema, from the words of a question where it can."""

import math
import re
from itertools import count, cycle
from typing import Any

from playground.model.errors import InputError
from playground.model.jsontext import Json

_MAX_DEPTH = 8
_MAX_ITEMS = 100
_MAX_VALUES = 20_000
_NAME = re.compile(r"(?<=[a-z,] )[A-Z][\w-]+(?: [A-Z][\w-]+)*")
_FORMATS = {
    "date": "2027-01-02",
    "date-time": "2027-01-02T09:00:00Z",
    "time": "09:00:00Z",
    "duration": "PT1H",
    "email": "someone@example.com",
    "hostname": "example.com",
    "uri": "https://example.com/",
    "ipv4": "192.0.2.1",
    "ipv6": "2001:db8::1",
    "uuid": "00000000-0000-4000-8000-000000000000",
}


class Sampler:
    """Makes up values for one schema, taking names and numbers from the question in turn."""

    def __init__(self, root: Json, question: str) -> None:
        self._root = root
        self._made = count()
        self._question = question.lower()
        self._names = cycle(_NAME.findall(question) or [" ".join(question.split()[:8]) or "example"])
        self._numbers = cycle([int(digits) for digits in re.findall(r"\b[0-9]{1,9}\b", question)] or [1])

    def value(self, schema: Any, depth: int = 0) -> Any:
        if next(self._made) > _MAX_VALUES:
            raise InputError(f"The schema calls for over {_MAX_VALUES:,} values.")
        if not isinstance(schema, dict) or depth > _MAX_DEPTH:
            return None
        match schema:
            case {"$ref": str(reference)}:
                return self.value(self._referenced(reference), depth + 1)
            case {"const": value}:
                return value
            case {"enum": [first, *others]}:
                return next((item for item in others if str(item).lower() in self._question), first)
            case {"anyOf": [first, *_]} | {"oneOf": [first, *_]} | {"allOf": [first, *_]} if "properties" not in schema:
                return self.value(first, depth + 1)
            case {"examples": [value, *_]} | {"default": value}:
                return value
        kind = schema.get("type", "object" if "properties" in schema else "string")
        return self._typed(kind[0] if isinstance(kind, list) and kind else kind, schema, depth + 1)

    def _typed(self, kind: Any, schema: Json, depth: int) -> Any:
        if kind == "object":
            properties = schema.get("properties", {})
            names: Any = schema.get("required", properties if depth == 1 else ())
            return {name: self.value(properties.get(name, {}), depth) for name in names}
        if kind == "array":
            length = min(schema.get("minItems", int(depth < _MAX_DEPTH // 2)), schema.get("maxItems", _MAX_ITEMS))
            return [self.value(schema.get("items", {}), depth) for _ in range(length)]
        if kind in ("integer", "number"):
            return self._number(kind, schema)
        if kind == "string":
            text = _FORMATS.get(schema.get("format", "")) or next(self._names)
            return text.ljust(min(schema.get("minLength", 0), 1000), "x")[: schema.get("maxLength")]
        return True if kind == "boolean" else None

    def _number(self, kind: str, schema: Json) -> float:
        least = max(schema.get("minimum", -math.inf), schema.get("exclusiveMinimum", -math.inf))
        most = min(schema.get("maximum", math.inf), schema.get("exclusiveMaximum", math.inf))
        number: float = next(self._numbers)
        if not least < number < most:
            number = _between(least, most)
        return round(number) if kind == "integer" else number

    def _referenced(self, reference: str) -> Any:
        target: Any = self._root
        for name in reference.split("/")[1:]:
            target = target.get(name) if isinstance(target, dict) else None
        return target


def _between(least: float, most: float) -> float:
    if most == math.inf:
        return least + 1
    return most - 1 if least == -math.inf else (least + most) / 2


def sample(schema: Json, question: str) -> Any:
    try:
        return Sampler(schema, question).value(schema)
    except (AttributeError, TypeError, ValueError) as error:
        raise InputError(f"The schema is not a valid JSON Schema ({error}).") from None
