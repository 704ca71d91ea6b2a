"""Downloads, against a hub on 127.0.0.1."""

import hashlib
import random
import threading
from functools import partial
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import huggingface_hub
import pytest

from tutor_core import downloads
from tutor_core.llm import model_files

CONTENT = random.Random(1).randbytes(12_000_000)


class Hub(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.send_response(404 if "missing" in self.path else 200)
        if "filtered" not in self.path:  # A school's web filter answers with a page of its own.
            self.send_header("ETag", hashlib.sha256(CONTENT).hexdigest())
            self.send_header("X-Repo-Commit", "0" * 40)
        if "missing" in self.path:
            self.send_header("X-Error-Code", "EntryNotFound")
        self.send_header("Content-Length", len(CONTENT))
        self.end_headers()

    def do_GET(self):
        self.server.downloads += 1
        self.server.token = self.headers["Authorization"]
        body = CONTENT[:1000] if "short" in self.path else CONTENT[::-1] if "spoilt" in self.path else CONTENT
        self.send_response(200)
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
    server.downloads = 0
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    here = partial(huggingface_hub.hf_hub_download, endpoint=f"http://127.0.0.1:{server.server_port}")
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", here)
    monkeypatch.setattr(downloads, "user_cache_path", lambda name: tmp_path)
    yield server
    server.shutdown()
    server.server_close()


def test_an_interrupted_download_leaves_no_model_and_a_whole_one_is_fetched_once(hub):
    def interrupt(done, total):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        downloads.fetch("someone/model", "m.gguf", interrupt)
    assert model_files.on_disk("someone/model/m.gguf") is None

    steps = []
    for _ in range(2):
        path = model_files.obtain("someone/model/m.gguf", lambda *step: steps.append(step))
    assert path.read_bytes() == CONTENT
    assert hub.downloads == 2
    assert steps[-1][1:] == (len(CONTENT), len(CONTENT))


@pytest.mark.parametrize(
    ("name", "advice"),
    [
        ("missing.gguf", "Check the name"),
        ("short.gguf", "try again"),
        ("spoilt.gguf", "WrongHash"),
        ("filtered.gguf", "is blocked"),
    ],
)
def test_a_failed_download_says_what_to_do_and_leaves_no_model(hub, name, advice):
    with pytest.raises(downloads.DownloadFailed, match=advice):
        downloads.fetch("someone/model", name)
    assert not downloads.is_downloaded("someone/model", name)


def test_a_ready_build_is_fetched_in_place_of_the_full_weights(hub, monkeypatch):
    name, converted = "HuggingFaceTB/SmolLM3-3B", []
    assert model_files.obtain(name, lambda *step: None) == model_files.on_disk(name)
    assert (model_files.on_disk(name).name, hub.downloads) == ("SmolLM3-Q4_K_M.gguf", 1)

    def convert(family, folder, target, *rest):
        converted.append(folder)
        raise KeyboardInterrupt

    mirrored = model_files.CONVERTIBLE[name]._replace(ready=("someone/missing", "m.gguf"))
    monkeypatch.setitem(model_files.CONVERTIBLE, name, mirrored)
    monkeypatch.setattr(model_files, "convert", convert)
    with pytest.raises(KeyboardInterrupt):
        model_files.obtain(name, lambda *step: None)
    assert (converted[0] / mirrored.shards[0]).exists()


def test_a_mirror_and_a_token_can_be_named_in_dot_env(hub, home, monkeypatch):
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", huggingface_hub.hf_hub_download.func)
    for name in ("HF_ENDPOINT", "HF_TOKEN"):
        monkeypatch.delenv(name, raising=False)
    (home / ".env").write_text(f"HF_ENDPOINT=http://127.0.0.1:{hub.server_port}/\nHF_TOKEN=hf_sample")
    assert downloads.fetch("someone/model", "en/us/m.gguf").read_bytes() == CONTENT
    assert hub.token == "Bearer hf_sample"
