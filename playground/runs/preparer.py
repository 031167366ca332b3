"""Preparing panes' requests for the connections that they use."""

from dataclasses import replace

from playground.connections.connection import SIMULATOR_FAULT_HEADER, Endpoint
from playground.connections.registry import ConnectionRegistry
from playground.connections.vault import Vault
from playground.dialects.registry import DIALECTS
from playground.model.conversation import Conversation
from playground.model.workspace import MAX_PANES, Pane, Thread
from playground.runs.prepared import PreparedRequest, prepare
from playground.runs.request import Request


class RequestPreparer:
    """Finds a pane's endpoint and writes its request. It remembers the latest ones, since every rerun asks for them."""

    def __init__(self, registry: ConnectionRegistry, vault: Vault) -> None:
        self._registry = registry
        self._vault = vault
        self._latest: dict[str, tuple[Pane, PreparedRequest]] = {}

    def endpoint(self, pane: Pane) -> Endpoint:
        dialect = DIALECTS[pane.dialect]
        endpoint = self._registry.endpoint(self._registry.choose(pane.connection, dialect), dialect)
        if pane.fault and endpoint.is_simulator:
            return replace(endpoint, headers=endpoint.headers | {SIMULATOR_FAULT_HEADER: pane.fault})
        return endpoint

    def write(self, conversation: Conversation, pane: Pane) -> PreparedRequest:
        return prepare(conversation, pane, self.endpoint(pane), self._vault)

    def write_like(self, conversation: Conversation, pane: Pane, recorded: Request) -> PreparedRequest:
        """Write the pane's request for the kind of server, and the API version, that a recorded one went to."""
        is_vendor = not recorded.simulated and not recorded.compatible
        endpoint = replace(self.endpoint(pane), headers=dict(recorded.headers), is_vendor=is_vendor)
        return prepare(conversation, pane, endpoint, self._vault)

    def remembered(self, conversation: Conversation, pane: Pane) -> PreparedRequest:
        """Return the pane's request, written again only if something that it depends on has changed."""
        setup = replace(pane, thread=Thread())
        earlier_setup, earlier = self._latest.get(pane.key, (None, None))
        is_same_input = earlier and earlier_setup == setup and earlier.conversation is conversation
        if earlier and is_same_input and earlier.endpoint == self.endpoint(pane):
            return earlier
        prepared = self.write(conversation, pane)
        entries = [entry for entry in self._latest.items() if entry[0] != pane.key]
        entries.append((pane.key, (setup, prepared)))
        self._latest = dict(entries[-MAX_PANES:])
        return prepared
