"""A workspace that is open in this process."""

from playground.model.workspace import Workspace
from playground.runs.preparer import RequestPreparer
from playground.runs.runner import Runner
from playground.store.history import History
from playground.store.saver import Saver
from playground.store.workspaces import WorkspaceFile
from playground.workspaces.document import Document
from playground.workspaces.pane_loops import PaneLoops
from playground.workspaces.pane_runner import PaneRunner


class OpenWorkspace(Document):
    """A document with its stored rows and its running panes. All tabs that show one workspace share one of these."""

    def __init__(
        self,
        file: WorkspaceFile,
        value: Workspace,
        saver: Saver,
        preparer: RequestPreparer,
        runner: Runner,
        history: History,
    ) -> None:
        super().__init__(value, self._after_change)
        self.file = file
        self.pane_runner = PaneRunner(self, preparer, runner, history)
        self.tool_loops = PaneLoops(self, self.pane_runner, runner.background)
        self.opened_id = file.id
        """The id that it was opened with. `id` changes if another process's edit makes this one go on in a copy."""
        self._saver = saver
        self._runner = runner

    @property
    def id(self) -> str:
        return self.file.id

    @property
    def name(self) -> str:
        return self.file.name

    @property
    def is_deleted(self) -> bool:
        return self.file.deleted_at is not None

    def save(self) -> None:
        self._saver.save("workspace", self.opened_id, lambda: self.file.save(self.value))

    def _after_change(self, before: Workspace) -> None:
        self.tool_loops.note_change(before)
        self._runner.stop(before.run_keys - self.value.run_keys)  # no pane shows them, so nothing else could
        self.save()
