"""An OpenAI-compatible endpoint on loopback that takes a fixed time, in a process of its own.

It is the yardstick for the product's own overhead, and never answers a learner.
"""

import json
import os
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

_STARTS = (
    "I understand,",
    "That is clear,",
    "Of course,",
    "All right,",
    "I see,",
    "Very well,",
    "Don't worry,",
)
_ENDS = ("thank you.", "I will write that down.", "no problem.", "I am here to help.", "let me check.")
_REPLIES = [f"{start} {end}" for start in _STARTS for end in _ENDS]

_READING = json.dumps(
    {"kind": "answer", "mood": "fine", "says": "neither", "concern": False, "rude": False, "word": ""}
    | {"objectives": [], "facts": [], "actions": []}
)
_NO_MISTAKES = json.dumps({"corrected": "", "changes": [], "uses": [], "tone": "neutral", "better": None})


@contextmanager
def fixed_endpoint(seconds: float) -> Iterator[str]:
    """Runs a server that answers each request after `seconds`, and yields its URL."""
    command = [sys.executable, "-P", __file__, str(seconds)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as child:
        assert child.stdout
        yield f"http://127.0.0.1:{int(child.stdout.readline())}/v1"


class _Server(ThreadingHTTPServer):
    request_queue_size = 256

    def handle_error(self, request: object, client_address: object) -> None:
        """Ignores errors, since a client hangs up as soon as it has enough of the reply."""


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"  # It keeps connections open, as a real endpoint does.
    disable_nagle_algorithm = True

    def do_POST(self) -> None:
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        time.sleep(float(sys.argv[1]))
        # The guard would stop a repeat, and the second try would be timed as the product's own.
        fresh = _REPLIES[len(body["messages"]) // 2 % len(_REPLIES)]
        text = {"actor": f"{fresh} Anything else?", "reader": _READING}.get(body["model"], _NO_MISTAKES)
        chunk = {"choices": [{"delta": {"content": text}, "finish_reason": "stop"}]}
        stream = f"data: {json.dumps(chunk)}\n\ndata: [DONE]\n\n".encode()
        with suppress(ConnectionError):
            self.send_response(200)
            self.send_header("Content-Type", "text/event-stream")
            self.send_header("Content-Length", str(len(stream)))
            self.end_headers()
            self.wfile.write(stream)

    def log_message(self, format: str, *args: object) -> None:
        pass


if __name__ == "__main__":
    server = _Server(("127.0.0.1", 0), _Handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    print(server.server_port, flush=True)
    sys.stdin.read()  # Returns when the parent closes the pipe.
    os._exit(0)
