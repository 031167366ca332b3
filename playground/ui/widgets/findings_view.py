"""Lint's findings as rows to choose from."""

from collections.abc import Callable

from markupsafe import Markup

from playground.model.findings import Finding
from playground.render.findings import finding_row
from playground.ui.widgets import rows


def choose(findings: list[Finding], name: str, is_named: Callable[[Finding], bool] = lambda _: False) -> Finding | None:
    """Draw the findings and return the open one. `is_named` tells those that the provider's error points at."""

    def describe(finding: Finding) -> Markup:
        return finding_row(finding, is_named=is_named(finding))

    return rows.one_of(name, findings, describe, "findings")
