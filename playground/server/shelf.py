"""The named workspaces, of which one is open."""

from dataclasses import dataclass, replace
from functools import partial
from itertools import count

from playground.dialects.registry import WIRES
from playground.model.errors import InputError
from playground.model.example import example
from playground.model.workspace import Pane, Thread, Workspace
from playground.runs.document import OpenWorkspace
from playground.runs.drafts import Drafts
from playground.runs.runner import Runner
from playground.runs.threads import Threads
from playground.runs.tool_loop import ToolLoop
from playground.server.notices import Notices
from playground.store.database import Database
from playground.store.workspaces import WorkspaceFile, workspace_names

_MOST_OPEN = 8


@dataclass(frozen=True, slots=True)
class Desk:
    file: WorkspaceFile
    workspace: OpenWorkspace
    threads: Threads
    loop: ToolLoop


def first_workspace() -> Workspace:
    return example(tuple(Pane(dialect, WIRES[dialect].default_model) for dialect in ("openai-chat", "anthropic")))


class Shelf:
    def __init__(self, database: Database, notices: Notices, drafts: Drafts, runner: Runner) -> None:
        self._database = database
        self._notices = notices
        self._drafts = drafts
        self._runner = runner
        self._desks: list[Desk] = []
        """The last is the open one. The others keep their undo steps, and their runs go on."""
        self._saved = workspace_names(database)
        self._open_latest()

    @property
    def desk(self) -> Desk:
        return self._desks[-1]

    @property
    def names(self) -> dict[str, str]:
        """By id."""
        return self._saved | {desk.file.id: desk.file.name for desk in self._desks}

    def open(self, workspace_id: str) -> None:
        desk = next((desk for desk in self._desks if desk.file.id == workspace_id), None)
        if desk is None:
            file = WorkspaceFile(self._database, workspace_id)
            desk = self._desk(file, file.load())
        self._put_on_top(desk)
        with self._notices.saving("workspace"):
            desk.file.mark_as_latest()

    def create(self, name: str, workspace: Workspace) -> None:
        taken = set(self.names.values())
        name = next(free for number in count(1) if (free := name if number == 1 else f"{name} {number}") not in taken)
        self._put_on_top(desk := self._desk(WorkspaceFile(self._database, name=name), workspace))
        self._save(desk.file, workspace)

    def open_scenario(self, name: str, workspace: Workspace) -> None:
        """A copy that has not been edited is used again, so that its recorded runs are at hand."""
        for workspace_id in [found for found, title in self.names.items() if title.rstrip(" 0123456789") == name]:
            self.open(workspace_id)
            held = self.desk.workspace.value
            if (
                replace(held, panes=tuple(replace(pane, thread=Thread()) for pane in held.panes), drafts={})
                == workspace
            ):
                return
        self.create(name, workspace)

    def rename(self, name: str) -> None:
        if not (name := " ".join(name.split())[:80]):
            raise InputError("Give the workspace a name.")
        self.desk.file.name = name
        self.desk.workspace.update(lambda workspace: workspace)

    def delete(self) -> None:
        """The open one. Its runs stay in history."""
        desk = self.desk
        desk.loop.stop()
        desk.file.delete()
        self._saved.pop(desk.file.id, None)
        self._open_latest(but=desk)
        self._desks.remove(desk)

    def forget_runs(self) -> None:
        for desk in self._desks:
            desk.threads.forget_runs()

    def _open_latest(self, but: Desk | None = None) -> None:
        others = [desk.file.id for desk in reversed(self._desks) if desk is not but]
        for workspace_id, name in [(other, "") for other in others] + list(self._saved.items()):
            with self._notices.reading(f"The workspace `{name}`"):
                return self.open(workspace_id)
        return self._put_on_top(self._desk(WorkspaceFile(self._database), first_workspace()))

    def _desk(self, file: WorkspaceFile, workspace: Workspace) -> Desk:
        document = OpenWorkspace(workspace, partial(self._save, file))
        threads = Threads(document, self._drafts, self._runner)
        return Desk(file, document, threads, ToolLoop(document, threads))

    def _put_on_top(self, desk: Desk) -> None:
        others = [other for other in self._desks if other is not desk]
        kept = [other for other in others[:-_MOST_OPEN] if other.file.is_behind or other.threads.live_runs()]
        self._desks = [*kept, *others[-_MOST_OPEN:], desk]
        self._notices.pop("conflict", None)

    def _save(self, file: WorkspaceFile, workspace: Workspace) -> None:
        before = file.id
        with self._notices.saving("workspace"):
            file.save(workspace)
            self._saved = workspace_names(self._database) if file.id != before else self._saved | {file.id: file.name}
        if file.id != before:
            self._notices["conflict"] = (
                f"Another running copy of the app changed this workspace, so your edits go on in `{file.name}`."
            )
