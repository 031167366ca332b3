"""The tool loop, with no workspace and no page."""

import asyncio
import os
from collections import Counter
from types import SimpleNamespace

import pytest

from playground.agent.executor import CallResult, CallResults
from playground.agent.loop import ToolLoop
from playground.agent.mocks import MockExecutor
from playground.connections.registry import ConnectionRegistry
from playground.connections.vault import Vault
from playground.model.conversation import Conversation, Message, Text, Tool, ToolCall
from playground.model.mocks import Mock
from playground.model.workspace import Pane
from playground.runs.background_loop import BackgroundLoop
from playground.runs.preparer import RequestPreparer
from playground.runs.runner import Runner
from playground.store.keys import Keyring
from tests.support.provider import Answer, stream_for

TOOL = Tool("get_tide", parameters={"type": "object", "properties": {"port": {"type": "string"}}})
QUESTION = Conversation(messages=[Message("user", [Text("When is high tide?")])], tools=[TOOL])
PANES = [Pane("openai-chat", "gpt-6-luna"), Pane("anthropic", "claude-haiku-5-5")]


class PlainThread:
    """A thread that is only a conversation in memory."""

    def __init__(self, pane, runner):
        keys = Keyring()
        self.preparer = RequestPreparer(ConnectionRegistry([], print, keys, os.environ, str), Vault(keys, {}))
        self.pane = pane
        self.runner = runner
        self.endings = []
        self.start(QUESTION)

    def start(self, conversation):
        self.conversation = conversation
        prepared = self.preparer.write(conversation, self.pane)
        outgoing = prepared.outgoing()
        self.endings.append(self.runner.send(prepared.new_run(outgoing), outgoing, may_retry=False))

    async def runs(self):
        return [await asyncio.wrap_future(ending) for ending in self.endings]

    async def send(self, results):
        turns = [self.endings[-1].result().message, Message("tool", [result.part for result in results])]
        self.start(self.conversation.replace(messages=[*self.conversation.messages, *turns]))
        return True


class CountingExecutor:
    def __init__(self):
        self.asked = Counter()

    async def execute(self, call, run):
        self.asked[call.key] += 1
        await asyncio.sleep(0)
        return CallResult(call, f"Noon in {call.input['port']}", source="mock")


@pytest.fixture
def runner():
    background = BackgroundLoop()
    yield Runner(background, load=lambda _: None, save=lambda _: None)
    background.close()


def calling(times):
    def script(request):
        is_done = request.body.count(b"Noon in") >= times
        return Answer(stream_for(request, "At noon.", call=None if is_done else ("get_tide", {"port": "Brest"})))

    return script


@pytest.mark.parametrize("pane", PANES, ids=lambda pane: pane.dialect)
def test_it_runs_to_the_answer_and_asks_the_executor_once_for_each_call(provider, runner, pane):
    provider.script = calling(2)
    executor = CountingExecutor()
    loop = ToolLoop(CallResults(executor), max_rounds=8)
    assert asyncio.run(loop.run(PlainThread(pane, runner))) == "answered"
    assert (loop.rounds, len(provider.received), list(executor.asked.values())) == (3, 3, [1, 1])
    assert provider.received[-1].body.count(b"Noon in Brest") == 2


def test_a_loop_that_ran_out_of_rounds_goes_on_with_the_stored_results(provider, runner):
    provider.script = calling(1)
    executor = CountingExecutor()
    results = CallResults(executor)
    thread = PlainThread(PANES[0], runner)

    async def in_two_goes():
        return [await ToolLoop(results, max_rounds).run(thread) for max_rounds in (1, 2)]

    assert asyncio.run(in_two_goes()) == ["out of rounds", "answered"]
    assert list(executor.asked.values()) == [1]


@pytest.mark.parametrize(
    ("mocks", "script", "ending"),
    [
        ([Mock("Noon in {{port}}")], calling(1), "answered"),
        ([], calling(1), "needs result"),
        ([], lambda _: Answer([b"No"], 400), "failed"),
    ],
)
def test_it_says_why_it_ended(provider, runner, mocks, script, ending):
    provider.script = script
    loop = ToolLoop(CallResults(MockExecutor([TOOL], {TOOL.key: mocks})), max_rounds=8)
    assert asyncio.run(loop.run(PlainThread(PANES[0], runner))) == ending


def test_a_call_whose_executor_fails_is_left_to_the_user():
    class Failing:
        async def execute(self, call, run):
            raise OSError

    call = ToolCall("call_1", TOOL.name, "{}")
    results = CallResults(Failing())
    (result,) = asyncio.run(results.get([call], SimpleNamespace(key="run")))
    assert (result.source, results.stored([call])) == (None, [result])
    assert "OSError" in result.remark
