"""A request as code that sends it. Secrets are read from the environment, and text stays text."""

from collections.abc import Callable
from dataclasses import dataclass

from playground.export import python, shell, typescript
from playground.export.call import Call, Secret

__all__ = ["LANGUAGES", "Call", "Language", "Secret"]


@dataclass(frozen=True, slots=True)
class Language:
    """A kind of code that a request can be exported as."""

    syntax: str
    file_name: str
    write: Callable[[Call], str]


LANGUAGES = {
    "curl": Language("bash", "request.sh", shell.curl),
    "Python SDK": Language("python", "request.py", python.sdk),
    "Python httpx": Language("python", "request.py", python.httpx),
    "TypeScript": Language("typescript", "request.mts", typescript.fetch),
}
