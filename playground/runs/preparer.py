"""What each pane would send, written again only when something that it depends on has changed."""

from dataclasses import replace

from playground.connections.registry import SIMULATOR_FAULT_HEADER, ConnectionRegistry, Endpoint
from playground.connections.vault import Vault
from playground.dialects.registry import DIALECTS
from playground.model.conversation import Conversation
from playground.model.workspace import MAX_PANES, Pane, Thread
from playground.runs import request
from playground.runs.request import PreparedRequest, Request


class RequestPreparer:
    def __init__(self, registry: ConnectionRegistry, vault: Vault) -> None:
        self._registry = registry
        self._vault = vault
        self._known: dict[str, tuple[Pane, PreparedRequest]] = {}

    def endpoint(self, pane: Pane) -> Endpoint:
        dialect = DIALECTS[pane.dialect]
        endpoint = self._registry.endpoint(self._registry.choose(pane.connection, dialect), dialect)
        staged = {SIMULATOR_FAULT_HEADER: pane.fault} if pane.fault and endpoint.is_simulator else {}
        return replace(endpoint, headers=endpoint.headers | staged)

    def write(self, conversation: Conversation, pane: Pane) -> PreparedRequest:
        return request.prepare(conversation, pane, self.endpoint(pane), self._vault)

    def write_like(self, conversation: Conversation, pane: Pane, recorded: Request) -> PreparedRequest:
        """Write the pane's request for the kind of server, and the API version, that a recorded one went to."""
        is_vendor = not recorded.simulated and not recorded.compatible
        endpoint = replace(self.endpoint(pane), headers=dict(recorded.headers), is_vendor=is_vendor)
        return request.prepare(conversation, pane, endpoint, self._vault)

    def remembered(self, conversation: Conversation, pane: Pane) -> PreparedRequest:
        setup = replace(pane, thread=Thread())
        known, prepared = self._known.get(pane.key, (None, None))
        if (
            prepared is None
            or known != setup
            or prepared.conversation is not conversation
            or prepared.endpoint != self.endpoint(pane)
        ):
            prepared = self.write(conversation, pane)
            others = [entry for entry in self._known.items() if entry[0] != pane.key]
            self._known = dict([*others[1 - MAX_PANES :], (pane.key, (setup, prepared))])
        return prepared
