"""The options under which a body is linted."""

from dataclasses import dataclass

from playground.model.conversation import DialectName
from playground.model.findings import Finding
from playground.model.jsontext import Json
from playground.rules.fixing import fix
from playground.rules.linting import lint


@dataclass(frozen=True, slots=True)
class LintOptions:
    """Everything beside the body itself that decides what is wrong with it."""

    dialect: DialectName = "openai-chat"
    api_version: str | None = None
    betas: list[str] | None = None
    compatible: bool = False

    def lint(self, body: Json) -> list[Finding]:
        return lint(body, self.dialect, api_version=self.api_version, betas=self.betas, compatible=self.compatible)

    def fix(self, body: Json, *, unsafe: bool = False) -> Json:
        return fix(
            body,
            self.dialect,
            api_version=self.api_version,
            betas=self.betas,
            unsafe=unsafe,
            compatible=self.compatible,
        )
