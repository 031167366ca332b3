"""A scripted provider on a loopback socket, which records the bytes that it is sent."""

import json
import select
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

STALL = object()
"""As a chunk: say nothing more, and wait for the client to hang up."""
DROP = object()
"""As a chunk: close the socket in mid-body."""


@dataclass
class Received:
    path: str
    headers: dict
    body: bytes
    at: float = field(default_factory=time.time)
    ended: float | None = None
    hung_up: threading.Event = field(default_factory=threading.Event)

    @property
    def json(self):
        return json.loads(self.body)


@dataclass
class Answer:
    """A chunk is bytes, a pause in seconds, an event to wait for, STALL or DROP. Status None sends no head."""

    chunks: list
    status: int | None = 200
    headers: dict = field(default_factory=dict)


class Provider:
    """Answers by its script, over HTTPS if `tls` is a server's SSL context."""

    def __init__(self, tls=None):
        self.received = []
        self.script = lambda request: Answer(stream_for(request, "Hello there."))
        provider = self

        class Handler(BaseHTTPRequestHandler):
            protocol_version = "HTTP/1.1"
            disable_nagle_algorithm = True

            def do_POST(self):
                body = self.rfile.read(int(self.headers.get("content-length", 0)))
                request = Received(self.path, {name.lower(): value for name, value in self.headers.items()}, body)
                provider.received.append(request)
                self.close_connection = True
                with suppress(OSError):
                    _play(self, provider.script(request), request)
                request.ended = time.time()

            do_GET = do_POST

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        if tls:
            self._server.socket = tls.wrap_socket(self._server.socket, server_side=True)
        scheme = "https" if tls else "http"
        self.url = f"{scheme}://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()

    @property
    def environment(self):
        return {
            "OPENAI_BASE_URL": f"{self.url}/v1",
            "OPENAI_API_KEY": "sk-made-up-openai-key",
            "ANTHROPIC_BASE_URL": self.url,
            "ANTHROPIC_API_KEY": "sk-made-up-anthropic-key",
        }

    def at(self, ending):
        return [request for request in self.received if request.path.endswith(ending)]

    def close(self):
        self._server.shutdown()
        self._server.server_close()


def _play(handler, answer, request):
    if answer.status:
        handler.send_response(answer.status)
        for name, value in (answer.headers | {"transfer-encoding": "chunked"}).items():
            handler.send_header(name, value)
        handler.end_headers()
    for chunk in answer.chunks:
        if chunk is STALL:
            if select.select([handler.connection], [], [], 30)[0]:
                request.hung_up.set()
            return
        if chunk is DROP:
            return
        if isinstance(chunk, threading.Event):
            chunk.wait(30)
        elif isinstance(chunk, bytes):
            handler.wfile.write(b"%x\r\n%b\r\n" % (len(chunk), chunk))
        else:
            time.sleep(chunk)
    handler.wfile.write(b"0\r\n\r\n")


def event(data, name=None):
    return ((f"event: {name}\n" if name else "") + f"data: {json.dumps(data)}\n\n").encode()


def typed(kind, **fields):
    return event({"type": kind, **fields}, kind)


def chunk(delta, finish=None):
    return event({"id": "c1", "model": "m", "choices": [{"index": 0, "delta": delta, "finish_reason": finish}]})


def chat_stream(*words, call=None):
    events = [chunk({"role": "assistant"}), *(chunk({"content": word}) for word in words)]
    if call:
        function = {"name": call[0], "arguments": json.dumps(call[1])}
        events.append(chunk({"tool_calls": [{"index": 0, "id": "call_1", "type": "function", "function": function}]}))
    usage = event({"choices": [], "usage": {"prompt_tokens": 11, "completion_tokens": 7}})
    return [*events, chunk({}, "tool_calls" if call else "stop"), usage, b"data: [DONE]\n\n"]


def messages_stream(*words, call=None, thinking=None):
    blocks = [({"type": "text", "text": ""}, [{"type": "text_delta", "text": word} for word in words])]
    if thinking:
        deltas = [{"type": "thinking_delta", "thinking": thinking}, {"type": "signature_delta", "signature": "c2ln"}]
        blocks.insert(0, ({"type": "thinking", "thinking": "", "signature": ""}, deltas))
    if call:
        use = {"type": "tool_use", "id": "toolu_1", "name": call[0], "input": {}}
        blocks.append((use, [{"type": "input_json_delta", "partial_json": json.dumps(call[1])}]))
    message = {"id": "m1", "role": "assistant", "model": "m", "content": [], "usage": {"input_tokens": 11}}
    events = [typed("message_start", message=message)]
    for index, (block, deltas) in enumerate(blocks):
        events.append(typed("content_block_start", index=index, content_block=block))
        events += [typed("content_block_delta", index=index, delta=delta) for delta in deltas]
        events.append(typed("content_block_stop", index=index))
    ending = typed(
        "message_delta", delta={"stop_reason": "tool_use" if call else "end_turn"}, usage={"output_tokens": 7}
    )
    return [*events, ending, typed("message_stop")]


def stream_for(request, *words, **options):
    return (messages_stream if request.path.endswith("/messages") else chat_stream)(*words, **options)
