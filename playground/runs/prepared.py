"""A conversation written for one pane, ready to be shown or sent."""

import zlib
from dataclasses import dataclass, field, replace
from functools import cached_property

from playground import catalog
from playground.connections.connection import Endpoint
from playground.connections.vault import Vault
from playground.dialects.api import write_request
from playground.dialects.registry import DIALECTS
from playground.dialects.shared.body_index import BodyIndex
from playground.model.changes import Change, ChangeKind, Conversion
from playground.model.conversation import Conversation, DialectName, fingerprint
from playground.model.findings import Finding
from playground.model.jsontext import Json, encode, step, steps
from playground.model.secret_text import placeholder_names
from playground.model.settings import Settings
from playground.model.workspace import Pane
from playground.runs.request import Outgoing, lint_options_for, lost_key_message, outgoing, wire_headers
from playground.runs.run import Run


@dataclass(frozen=True)
class PreparedRequest:
    """A pane's request, with what it was made from. Its bytes are made only once they are needed."""

    dialect: DialectName
    model: str
    endpoint: Endpoint
    conversion: Conversion
    conversation: Conversation
    settings: Settings
    """The conversation's, with the pane's overrides."""
    vault: Vault = field(repr=False)

    @property
    def url(self) -> str:
        return self.endpoint.provider.url(self.endpoint.root, DIALECTS[self.dialect], self.model)

    @property
    def body(self) -> bytes:
        return encode(self.conversion.body, indent=2)  # indented on the wire too, so that what is shown is what is sent

    @property
    def secrets(self) -> dict[str, str]:
        return self.vault.secrets(self._placeholders)

    @property
    def problems(self) -> list[str]:
        """What the user must resolve before the request can work."""
        if self.endpoint.has_lost_key:
            return [lost_key_message(self.endpoint), *self.conversion.problems]
        return self.conversion.problems

    @cached_property
    def index(self) -> BodyIndex:
        return DIALECTS[self.dialect].index(self.conversion.body)

    @cached_property
    def digest(self) -> str:
        """A fingerprint of what is asked and of which server. The simulator's port is left out, as it may change."""
        server = self.url.removeprefix(self.endpoint.root) if self.endpoint.is_simulator else self.url
        if server == DIALECTS[self.dialect].endpoint:
            server = ""  # it says nothing that the body does not
        return fingerprint(self._abridged) + fingerprint(ascii((server, self.endpoint.headers)).encode())

    @cached_property
    def findings(self) -> list[Finding]:
        headers = wire_headers(self.endpoint, self.url, None, masked=True)
        options = lint_options_for(self.dialect, headers, compatible=self.endpoint.is_compatible)
        return options.lint(self.conversion.body)

    def outgoing(self) -> Outgoing:
        return outgoing(self.body, self.dialect, self.model, self.endpoint, self.vault)

    def new_run(self, outgoing: Outgoing) -> Run:
        """Return an empty record for sending this request, with what is needed to read its reply."""
        schemas = {"json_schema": self.settings.output_schema, "json_object": {}}
        return Run(
            outgoing.request,
            self.conversion.changes,
            context=self.conversation.contexts()[-1],
            output_schema=schemas.get(self.settings.output_format or ""),
            tool_keys={tool.name: tool.key for tool in reversed(self.conversation.tools)},
        )

    @cached_property
    def _abridged(self) -> bytes:
        return self.index.abridged(_checksum)

    @cached_property
    def _placeholders(self) -> list[str]:
        return placeholder_names(self._abridged)


def prepare(conversation: Conversation, pane: Pane, endpoint: Endpoint, vault: Vault) -> PreparedRequest:
    """Write a conversation in a pane's dialect, with the pane's overrides and extra body."""
    settings = settings_of(conversation, pane)
    conversion = write_request(
        conversation.replace(settings=settings),
        pane.dialect,
        model=pane.model,
        api_version=endpoint.api_version,
        compatible=not endpoint.is_vendor and catalog.find(pane.model) is None,
    )
    conversion.body = _merged(conversion.body, pane.extra_body, "", conversion.changes)
    return PreparedRequest(pane.dialect, pane.model, endpoint, conversion, conversation, settings, vault)


def settings_of(conversation: Conversation, pane: Pane) -> Settings:
    return replace(conversation.settings, **pane.overrides)


def _checksum(media: str) -> str:
    return f"{len(media)}:{zlib.crc32(media.encode())}"


def _merged(body: Json, patch: Json, at: str, changes: list[Change]) -> Json:
    """Apply a JSON merge patch, and note its changes. Objects merge, null removes, and anything else replaces."""
    body = dict(body)
    for name, value in patch.items():
        pointer = at + step(name)
        dotted = ".".join(steps(pointer))
        if isinstance(value, dict) and isinstance(body.get(name), dict):
            body[name] = _merged(body[name], value, pointer, changes)
        elif value is not None:
            kind: ChangeKind = "changed" if name in body else "added"
            changes.append(Change(kind, None, pointer, f"The pane's extra body sets `{dotted}`."))
            body[name] = value
        elif body.pop(name, None) is not None:
            changes.append(Change("dropped", None, None, f"The pane's extra body removes `{dotted}`."))
    return body
