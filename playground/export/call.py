"""What an export is made from."""

from dataclasses import dataclass

from playground.dialects.shared.dialect import Dialect
from playground.model.jsontext import Json
from playground.providers.provider import Provider


@dataclass(frozen=True, slots=True)
class Secret:
    """A value that exported code reads from an environment variable, after a fixed prefix."""

    variable: str
    prefix: str = ""


@dataclass(frozen=True, slots=True)
class Call:
    """A request to write as code."""

    dialect: Dialect
    provider: Provider
    url: str
    headers: dict[str, str | Secret]
    body: Json
    remark: str = ""

    @property
    def is_stream(self) -> bool:
        return self.body.get("stream") is True

    def comment(self, mark: str) -> str:
        return f"{mark} {self.remark}\n" if self.remark else ""
