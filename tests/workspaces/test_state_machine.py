"""Two tabs, used in any order: what a pane shows is sent, Redo undoes Undo, and no other workspace changes."""

import json
import tempfile
from itertools import count

from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule, run_state_machine_as_test

from playground.server.services import services
from tests.support.pages import buttons, fields, follow_up, labelled, open_page, pick, press, workspace_of
from tests.support.provider import Answer, stream_for

tabs = st.integers(0, 1)


def texts_in(body):
    """List the words of a body's messages. Each message of this test has its own."""
    return [word for word in json.dumps(body).replace('"', " ").split() if word.startswith("word-")]


def dropped_texts(workspace, run):
    """List the texts that the pane says it left out, as it does a last assistant message for today's Claude."""
    subjects = {change.subject for change in run.changes if change.kind == "dropped"}
    return [message.parts[0].text for message in workspace.conversation.messages if message.key in subjects]


def saved_workspaces():
    manager = services().workspaces
    ids = [*manager.names, *(entry.id for entry in manager.deleted)]
    return {key: (manager.get(key).name, manager.get(key).is_deleted, manager.get(key).value) for key in ids}


def machine(provider, restart, new_home):
    numbers = count()

    def word():
        return f"word-{next(numbers)}"

    provider.script = lambda request: Answer(stream_for(request, word()))

    class TwoTabs(RuleBasedStateMachine):
        def __init__(self):
            super().__init__()
            new_home()
            restart()
            self.pages = [open_page(), open_page()]

        def act(self, tab, action):
            """Act in a tab, and check the other workspaces. Return its own one's id, and whether that is unchanged."""
            page = self.pages[tab]
            own = workspace_of(page).id
            before = saved_workspaces()
            provider.received.clear()
            action(page)
            after = saved_workspaces()
            assert not page.exception
            assert all(after[key] == before[key] for key in before if key != own)
            return own, before[own] == after[own]

        def send(self, tab, action, pane_count):
            page = self.pages[tab]
            in_editor = [area.value for area in fields(page) if area.value.startswith("word-")]
            _, is_refused = self.act(tab, action)
            assert len(provider.received) == (0 if is_refused else pane_count)
            workspace = workspace_of(page)
            for pane in workspace.value.panes[: len(provider.received)]:
                (received,) = provider.at("/messages" if pane.dialect == "anthropic" else "/completions")
                *earlier, last = workspace.pane_runner.turns(pane)
                in_thread = [getattr(turn, "message", turn).parts[0].text for turn in earlier]
                dropped = dropped_texts(workspace, last.run)
                assert texts_in(received.json) == [text for text in [*in_editor, *in_thread] if text not in dropped]
                assert in_thread or received.body == workspace.pane_runner.prepared(pane).body
                assert received.body == last.run.request.body
                assert not workspace.pane_runner.is_stale(pane)

        @rule(tab=tabs, index=st.integers(0, 5))
        def edit(self, tab, index):
            text = word()
            self.act(tab, lambda page: fields(page)[index % len(fields(page))].set_value(text).run())

        @rule(tab=tabs)
        def add_message(self, tab):
            if len(workspace_of(self.pages[tab]).conversation.messages) < 6:  # the editor shows six at a time
                self.act(tab, lambda page: fields(press(page, "Add message"))[-1].set_value(word()).run())

        @rule(tab=tabs)
        def run(self, tab):
            self.send(tab, lambda page: press(page, "Run"), 2)

        @rule(tab=tabs)
        def follow_up(self, tab):
            self.send(tab, lambda page: follow_up(page, word()), 2)

        @rule(tab=tabs)
        def ask_again(self, tab):
            if any(button.label == "Ask again" for button in buttons(self.pages[tab])):
                self.send(tab, lambda page: press(page, "Ask again"), 1)

        @rule(tab=tabs, button=st.sampled_from(["Undo", "Redo"]))
        def undo_or_redo(self, tab, button):
            if not labelled(self.pages[tab].button, button).disabled:
                self.act(tab, lambda page: press(page, button))

        @rule(tab=tabs)
        def undo_and_redo(self, tab):
            page = self.pages[tab].run()
            if not labelled(page.button, "Undo").disabled:
                _, is_unchanged = self.act(tab, lambda page: press(press(page, "Undo"), "Redo"))
                assert is_unchanged

        @rule(tab=tabs)
        def create(self, tab):
            self.act(tab, lambda page: pick(page, "Workspace menu", "New"))

        @rule(tab=tabs, index=st.integers(0, 5))
        def switch(self, tab, index):
            page = self.pages[tab].run()
            ids = list(services().workspaces.names)
            wanted = ids[index % len(ids)]
            self.act(tab, lambda page: labelled(page.selectbox, "Workspace").set_value(wanted).run())
            assert workspace_of(page).id == wanted

        @rule(tab=tabs, name=st.sampled_from(["A", "B"]))
        def rename(self, tab, name):
            def rename(page):
                labelled(pick(page, "Workspace menu", "Rename…").text_input, "Name").set_value(name)
                press(page, "Rename")
                page.session_state["dialog"] = None
                page.run()

            self.act(tab, rename)

        @rule(tab=tabs)
        def delete(self, tab):
            own, _ = self.act(tab, lambda page: press(pick(page, "Workspace menu", "Delete…"), "Delete it").run())
            assert own in [entry.id for entry in services().workspaces.deleted]

        @rule()
        def restart(self):
            before = saved_workspaces()
            ids = [workspace_of(page).id for page in self.pages]
            services().close()
            restart()
            self.pages = [open_page(workspace_id=key) for key in ids]
            assert [workspace_of(page).id for page in self.pages] == ids
            assert saved_workspaces() == before

        @invariant()
        def names_differ(self):
            names = list(services().workspaces.names.values())
            assert len(set(names)) == len(names)

    return TwoTabs


def test_two_tabs_in_any_order(provider, restart, monkeypatch, tmp_path):
    def new_home():
        services().close()
        monkeypatch.setenv("PLAYGROUND_HOME", tempfile.mkdtemp(dir=tmp_path))

    budget = settings(max_examples=settings().max_examples // 10, stateful_step_count=30, phases=[Phase.generate])
    run_state_machine_as_test(machine(provider, restart, new_home), settings=budget)
