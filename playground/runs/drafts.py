"""What each pane would send, written again only when something that it depends on has changed."""

from dataclasses import replace

from playground.dialects.registry import WIRES
from playground.model.conversation import Conversation
from playground.model.workspace import MOST_PANES, Pane, Thread
from playground.runs import request
from playground.runs.directory import SIMULATOR_FAULT_HEADER, Directory, Endpoint
from playground.runs.request import Draft, Request
from playground.runs.vault import Vault


class Drafts:
    def __init__(self, directory: Directory, vault: Vault) -> None:
        self._directory = directory
        self._vault = vault
        self._known: dict[str, tuple[Pane, Draft]] = {}

    def endpoint(self, pane: Pane) -> Endpoint:
        wire = WIRES[pane.dialect]
        endpoint = self._directory.endpoint(self._directory.choose(pane.connection, wire), wire)
        staged = {SIMULATOR_FAULT_HEADER: pane.fault} if pane.fault and endpoint.is_simulator else {}
        return replace(endpoint, headers=endpoint.headers | staged)

    def write(self, conversation: Conversation, pane: Pane) -> Draft:
        return request.draft(conversation, pane, self.endpoint(pane), self._vault)

    def write_like(self, conversation: Conversation, pane: Pane, recorded: Request) -> Draft:
        """Write the pane's request for the kind of server, and the API version, that a recorded one went to."""
        is_vendor = not recorded.simulated and not recorded.compatible
        endpoint = replace(self.endpoint(pane), headers=dict(recorded.headers), is_vendor=is_vendor)
        return request.draft(conversation, pane, endpoint, self._vault)

    def remembered(self, conversation: Conversation, pane: Pane) -> Draft:
        setup = replace(pane, thread=Thread())
        known, draft = self._known.get(pane.key, (None, None))
        if (
            draft is None
            or known != setup
            or draft.conversation is not conversation
            or draft.endpoint != self.endpoint(pane)
        ):
            draft = self.write(conversation, pane)
            others = [entry for entry in self._known.items() if entry[0] != pane.key]
            self._known = dict([*others[1 - MOST_PANES :], (pane.key, (setup, draft))])
        return draft
