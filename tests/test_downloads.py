"""Downloads, against a hub on 127.0.0.1."""

import hashlib
import random
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import huggingface_hub
import pytest

from tutor_core import downloads
from tutor_core.llm import model_files

CONTENT = random.Random(1).randbytes(25_000_000)


class Hub(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.send_response(404 if "missing" in self.path else 200)
        self.send_header("ETag", hashlib.sha256(CONTENT).hexdigest())
        self.send_header("X-Repo-Commit", "0" * 40)
        self.send_header("Content-Length", len(CONTENT))
        self.end_headers()

    def do_GET(self):
        start = int(self.headers.get("Range", "bytes=0-")[6:-1])
        self.server.starts.append(start)
        body = bytes(len(CONTENT)) if "corrupt" in self.path else CONTENT[start:]
        self.send_response(206 if start else 200)
        self.send_header("Content-Length", len(body))
        self.end_headers()
        try:
            self.wfile.write(body)
        except ConnectionError:
            self.close_connection = True

    def log_message(self, *arguments):
        pass


@pytest.fixture
def hub(monkeypatch, tmp_path):
    server = ThreadingHTTPServer(("127.0.0.1", 0), Hub)
    server.starts = []
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    monkeypatch.setattr(
        huggingface_hub,
        "hf_hub_url",
        lambda repo, name: f"http://127.0.0.1:{server.server_port}/{repo}/{name}",
    )
    monkeypatch.setattr(downloads, "user_cache_path", lambda name: tmp_path)
    yield server
    server.shutdown()
    server.server_close()


def test_an_interrupted_download_resumes_and_is_fetched_once(hub):
    def interrupt(done, total):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        downloads.fetch("someone/model", "m.gguf", interrupt)
    assert model_files.on_disk("someone/model/m.gguf") is None

    steps = []
    for _ in range(2):
        path = model_files.obtain("someone/model/m.gguf", lambda *step: steps.append(step))
    assert path.read_bytes() == CONTENT
    assert len(hub.starts) == 2
    assert 0 < hub.starts[1] < len(CONTENT)
    assert steps[-1][1:] == (len(CONTENT), len(CONTENT))


@pytest.mark.parametrize(
    ("name", "advice"), [("missing.gguf", "Check the name"), ("corrupt.gguf", "try again")]
)
def test_a_failed_download_says_what_to_do_and_leaves_no_model(hub, name, advice):
    with pytest.raises(downloads.DownloadFailed, match=advice):
        downloads.fetch("someone/model", name)
    assert downloads.cached("someone/model", name) is None
