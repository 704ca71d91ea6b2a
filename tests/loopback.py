"""A scripted OpenAI-compatible server on 127.0.0.1.

Scripts are kept by model name, and the `home` fixture names each role's model after the role. A reply is a
string, one of the classes below, or a function from the request's body to either.
"""

import json
import threading
from collections import defaultdict, deque
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Status:
    code: int
    message: str = "scripted failure"
    body: object = None
    """Sent in place of the usual error object."""
    headers: dict = field(default_factory=dict)


@dataclass
class Body:
    """HTTP 200 with something other than a stream."""

    value: object


@dataclass
class Stream:
    """Each piece is text, a raw chunk, seconds to pause, or an event to wait for."""

    pieces: list = field(default_factory=list)
    finish: str | None = "stop"


def hang():
    return Stream([30.0])


def cut(text):
    return Stream([text], finish=None)


class Loopback:
    def __init__(self):
        self.requests, self.headers, self.paths, self.unexpected = [], [], [], []
        self._scripts, self._standing = defaultdict(deque), {}
        self.closing = threading.Event()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.loopback = self
        self.url = f"http://127.0.0.1:{self._server.server_port}/v1"
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()

    def script(self, model, *replies):
        """Each reply is used once, in order."""
        self._scripts[model].extend(replies)

    def always(self, model, reply):
        """Used whenever the model's script is empty."""
        self._standing[model] = reply

    def asked(self, model):
        return [body for body in self.requests if body["model"] == model]

    def reply_to(self, body):
        self.requests.append(body)
        model = body["model"]
        reply = self._scripts[model].popleft() if self._scripts[model] else self._standing.get(model)
        if reply is None:
            self.unexpected.append(body)
            return Status(400, "unscripted call")
        return reply(body) if callable(reply) else reply

    def close(self):
        self.closing.set()
        self._server.shutdown()
        self._server.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        loopback = self.server.loopback
        loopback.headers.append(self.headers)
        loopback.paths.append(self.path)
        reply = loopback.reply_to(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        with suppress(ConnectionError):
            if isinstance(reply, Status):
                self._json(reply.code, reply.body or {"error": {"message": reply.message}}, reply.headers)
            elif isinstance(reply, Body):
                self._json(200, reply.value)
            else:
                self._stream(Stream([reply]) if isinstance(reply, str) else reply)

    def _json(self, code, value, headers=()):
        self._head(code, "application/json", headers)
        self.wfile.write(json.dumps(value).encode())

    def _stream(self, stream):
        self._head(200, "text/event-stream")
        for piece in stream.pieces:
            if isinstance(piece, float):
                self.server.loopback.closing.wait(piece)
            elif isinstance(piece, threading.Event):
                piece.wait(30)
            else:
                self._send({"choices": [{"delta": {"content": piece}}]} if isinstance(piece, str) else piece)
        if stream.finish:
            self._send({"choices": [{"delta": {}, "finish_reason": stream.finish}]})
            self._send({"choices": [], "usage": {"prompt_tokens": 11, "completion_tokens": 7}})
            self.wfile.write(b"data: [DONE]\n\n")

    def _head(self, code, content_type, headers=()):
        self.send_response(code)
        self.send_header("Content-Type", content_type)
        for name, value in dict(headers or ({"Retry-After": "0"} if code in (429, 500) else {})).items():
            self.send_header(name, value)
        self.end_headers()

    def _send(self, chunk):
        self.wfile.write(f"data: {json.dumps(chunk)}\n\n".encode())

    def log_message(self, *arguments):
        pass
