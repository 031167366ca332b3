"""Hostile text, in any field, comes out of every render function as text."""

import json
from dataclasses import replace
from html.parser import HTMLParser

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from markupsafe import Markup

from playground.agent.executor import CallResult
from playground.debug.diagnosis import DebugInput
from playground.debug.listing import Entry, Listing
from playground.debug.verdicts import Verdict
from playground.guide.checklist import Item
from playground.guide.topics import TOPICS
from playground.model.changes import Change
from playground.model.conversation import Audio, Citation, Message, Opaque, Text, Thinking, ToolCall, ToolResult
from playground.model.findings import Finding, Fix
from playground.model.jsontext import pointer_to
from playground.model.reply import Choice
from playground.model.workspace import Pane
from playground.render import (
    changes,
    checklist,
    controls,
    diff,
    events,
    findings,
    flow,
    html,
    http,
    markdown,
    reply_parts,
    run_rows,
    status,
    summary,
    topics,
    turns,
)
from playground.render.json import folded_json, grown_array, json_block, json_excerpt
from playground.render.json_search import search
from playground.render.json_tree import Folds, Marks, json_tree
from playground.render.listing import entry_row
from playground.render.word_diff import word_diff
from playground.runs.parsed_run import ParsedRun
from playground.runs.request import Request
from playground.runs.run import Attempt, Run
from playground.runs.run_summary import summarize_run
from playground.store.history import RunGroup

ELEMENT = "<evil evil=1>"
FRAGMENTS = [
    *(ELEMENT, '" evil="1', "' evil='1", "</pre></div>", "<!--", "&lt;evil&gt;"),
    *("`", "```", "```python\n", "\n", "\n\n", "\\", '"', "**", "\ue0001\ue001"),
    *("[a](javascript:evil)", "![a](https://example.com/a.png)", "javascript:evil", "https://example.com/"),
]
HOSTILE = st.lists(st.sampled_from(FRAGMENTS) | st.text(max_size=3), min_size=1, max_size=6).map("".join)


class Document(HTMLParser):
    """What a browser would make of some HTML."""

    def __init__(self, source):
        super().__init__()
        self.names = []
        self.attributes = []
        self.unclosed = []
        self.text = ""
        self.feed(str(source))
        self.close()

    def handle_starttag(self, tag, attrs):
        self.names.append(tag)
        self.attributes += attrs
        if tag != "col":  # which has no end tag
            self.unclosed.append(tag)

    def handle_endtag(self, tag):
        assert self.unclosed.pop() == tag

    def handle_data(self, data):
        self.text += data

    def handle_comment(self, data):
        raise AssertionError(f"text became a comment: {data}")


def body(text):
    message = {"role": text, "content": [{"type": text, "text": text}], "tool_call_id": text}
    return {"messages": [message, text, {"role": "assistant", "content": text}], text + "!": {text: text}}


def run(text, answer, code=200, **fields):
    headers = ((text, text), ("x-ratelimit-remaining-tokens", text), ("x-request-id", text), ("location", text))
    request = Request(text, headers, json.dumps(body(text)).encode(), "openai-chat", text, text, False, False)
    attempt = Attempt(status=code, headers=headers, chunks=[(0.1, answer.encode())], seconds=0.2)
    return ParsedRun(Run(request, attempts=[attempt, attempt], done=True, **fields))


def answered(text, **fields):
    choice = {"message": {"role": "assistant", "content": text}, "finish_reason": text}
    return run(text, json.dumps({"choices": [choice | {"index": 0}, choice | {"index": 1}]}), **fields)


def called(text):
    call = {"id": text, "type": "function", "function": {"name": text, "arguments": json.dumps({text: text})}}
    message = {"role": "assistant", "content": text, "reasoning_content": text, "tool_calls": [call]}
    return run(text, json.dumps({"choices": [{"index": 0, "message": message, "finish_reason": "tool_calls"}]}))


def refused(text):
    return run(text, json.dumps({"error": dict.fromkeys(("message", "type", "code", "param"), text)}), 400)


def cut_short(text):
    return run(text, f"data: {json.dumps({'choices': [{'index': 0, 'delta': {'content': text}}]})}\n\n")


def choice(text):
    citations = [Citation("anthropic", {}, "", text, url, text, (0, 3)) for url in (text, f"https://{text}")]
    parts = [
        Text(text, citations=citations),
        Text(text, refusal=True),
        Text(text, logprobs=[{"token": text, "logprob": -1, "top_logprobs": [{"token": text}]}]),
        Thinking(text, "anthropic", {}),
        ToolCall(text, text, text),
        Audio(None, text),
        Opaque("anthropic", {"type": text, "name": text, "query": text, "found": [{"title": text, "url": text}]}),
    ]
    return Choice(Message("assistant", parts))


def results(text):
    return Message("tool", [ToolResult(text, [Text(text)], True), Text(text)])


def calls_node(text):
    parsed = called(text)
    return flow.reply_node(parsed, {call.key: [text] for call in parsed.reply.tool_calls})


def summary_columns(text):
    pane = Pane("openai-chat", text)
    threads = ([called(text), answered(text)], [])
    return [summary.SummaryColumn(pane, runs, [None] * len(runs), False) for runs in threads]


def odd_place(text):
    return pointer_to((text + "!", text))


def exhibit(text):
    return topics.topic_exhibit(replace(TOPICS[0], exhibit=lambda _: text), None)


def tree(text):
    value = body(text) | {"tools": [text] * 30, "long": text * 200, "closed": [text]}
    pattern, _ = search(text, text[:2])
    folds = Folds({"/long": True, "/closed": False})
    return [json_tree(value, folds, Marks(places={text: "/tools"}, pattern=each)) for each in (None, pattern)]


def listed_request(text):
    entry = Entry(DebugInput(), custom_id=text, status=400)
    return entry_row(0, Listing([entry]), Verdict(text, text, 1, 1, text, True, True, True))


def found_runs(text):
    summary = replace(summarize_run(answered(text)), question=text)
    return run_rows.run_group(RunGroup([summary], {summary.key: (text, text, text)}), None, [])


RENDERERS = {
    "tag": lambda text: html.tag("div", text, text, title=text),
    "sentence": html.sentence,
    "chip": lambda text: html.chip(text, "good", text),
    "details": lambda text: html.details("note", text, text),
    "field_list": lambda text: html.field_list([(text, text)]),
    "table": lambda text: html.table([text], [(text, [text])]),
    "blocks": markdown.blocks,
    "highlighted": lambda text: [markdown.highlighted(text, language) for language in ("html", "unknown")],
    "json_block": json_block,
    "folded_json": lambda text: folded_json([body(text), text * 2000]),
    "json_tree": tree,
    "word_diff": lambda text: word_diff(text, f"{text} and {text}"),
    "controls": lambda text: [
        controls.button(text, text, hint=text),
        controls.icon_button(text, text, "add"),
        controls.tab_bar([text], text, {text: 1}),
        controls.row(text, text, is_open=True),
        controls.switch(text, text, is_on=True),
        controls.copy_and_download("/resources/1", text),
    ],
    "entry_row": listed_request,
    "run_group": found_runs,
    "long blocks": lambda text: markdown.blocks(f"|{text}|b|\n|-|-|\n" + f"|{text}|x|\n" * 150 + "```\n" + text * 700),
    "json_excerpt": lambda text: json_excerpt(body(text), odd_place(text)),
    "grown_array": lambda text: grown_array(text, [text] * 3, 1, 1),
    "json_diff": lambda text: diff.json_diff(body(text), body(text + text)),
    "choice_pieces": lambda text: reply_parts.choice_pieces(choice(text), is_done=True, is_json=False),
    "choice_pieces, as JSON": lambda text: reply_parts.choice_pieces(choice(text), is_done=False, is_json=True),
    "user_turn": lambda text: turns.user_turn(results(text), text),
    "reply_pieces": lambda text: turns.reply_pieces(answered(text, output_schema={"const": text})),
    "reply_pieces, refused": lambda text: turns.reply_pieces(refused(text)),
    "reply_pieces, cut short": lambda text: turns.reply_pieces(cut_short(text)),
    "event_row": lambda text: events.event_row((0.1, f"event: {text}\ndata: {text}")),
    "status_lines": lambda text: status.status_lines(answered(text), cost=0.1),
    "address_line": lambda text: http.address_line(f"https://example.com/{text}", text),
    "request_head": lambda text: http.request_head(answered(text).run.request),
    "response_head": lambda text: http.response_head(answered(text).run.attempt),
    "raw_body": lambda text: http.raw_body(text.encode()),
    "question_node": flow.question_node,
    "message_node": lambda text: [
        flow.message_node(results(text), {text: text}),
        flow.message_node(Message("user", [Text(text)]), {}),
    ],
    "reply_node": calls_node,
    "next_node": lambda text: flow.next_node([CallResult(ToolCall(text, text, text), text, True, "mock", text)]),
    "round_additions": lambda text: [flow.round_additions(called(text), cut_short(text)), flow.body_title(text)],
    "summary_table": lambda text: summary.summary_table(summary_columns(text)),
    "finding_row": lambda text: findings.finding_row(Finding(text, "error", text, text)),
    "finding_explanation": lambda text: findings.finding_explanation(
        Finding("", "error", "/messages/1", ""), body(text)
    ),
    "fix_title": lambda text: findings.fix_title(Fix(text, [], True)),
    "change_row": lambda text: changes.change_row([Change("dropped", text, text, text)]),
    "change_places": lambda text: changes.change_places(Change("added", None, odd_place(text), ""), None, body(text)),
    "run_row": lambda text: run_rows.run_row(replace(summarize_run(answered(text)), question=text)),
    "run_heading": lambda text: run_rows.run_heading(answered(text).run, text),
    "checklist_table": lambda text: checklist.checklist_table(
        [Item(text, text, text, [text])], "anthropic", "anthropic"
    ),
    "checklist_changes": lambda text: checklist.checklist_changes([text]),
    "outdated_belief": lambda text: topics.outdated_belief(text, text),
    "topic_exhibit": exhibit,
}


def rendered(name, text):
    output = RENDERERS[name](text)
    pieces = [output] if isinstance(output, str) else list(output)
    assert all(isinstance(piece, Markup) for piece in pieces)
    return Document("".join(pieces))


@pytest.mark.parametrize("name", RENDERERS)
@settings(max_examples=40)
@given(text=HOSTILE)
@example(text="".join(FRAGMENTS))
def test_hostile_text_is_inert(name, text):
    document = rendered(name, text)
    assert not document.unclosed
    assert not {"evil", "img"} & set(document.names)
    for attribute, value in document.attributes:
        assert attribute != "evil"
        assert attribute != "href" or not value.startswith("javascript:")


@pytest.mark.parametrize("name", RENDERERS)
def test_text_is_shown_and_escaped_only_once(name):
    text = rendered(name, ELEMENT).text
    assert ELEMENT in text
    assert "&lt;" not in text


@given(text=HOSTILE)
def test_an_attribute_keeps_its_value(text):
    assert Document(html.tag("a", None, data_copy=text)).attributes == [("data-copy", text)]


def test_a_code_fence_is_coloured_and_its_own_tags_stay_tags():
    document = Document(html.join(*markdown.blocks("```python\nx = '<b>'\n```")))
    assert set(document.names) == {"pre", "code", "span"}
    assert document.text.strip() == "x = '<b>'"
