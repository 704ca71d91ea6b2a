"""The real runtime with the 135M model, and the choice of other weights."""

import os
import socket
import subprocess
import sys
import time
from urllib.parse import urlsplit

import httpx2
import pytest
from pydantic import BaseModel

from tutor_core.errors import RehearseError
from tutor_core.llm import model_files
from tutor_core.llm.failures import ModelSetupError
from tutor_core.llm.local import LocalModel
from tutor_core.llm.prompt import Prompt
from tutor_core.settings import load_settings
from tutor_core.use_cases.workspace import Workspace

SMALL = "HuggingFaceTB/SmolLM2-135M-Instruct"


class Answer(BaseModel):
    is_a_city: bool


def listening(url):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", urlsplit(url).port)) == 0


def test_the_local_model_answers_privately_and_a_stray_key_sends_nothing(endpoint, home, monkeypatch):
    (home / "rehearse.toml").write_text("[roles.actor]\ntemperature = 0")
    monkeypatch.delenv("REHEARSE_MODEL")
    monkeypatch.setenv("REHEARSE_LOCAL_MODEL", SMALL)
    with Workspace(load_settings()) as workspace:
        ask = Prompt(system="Answer briefly.", ask="What is the capital of France?", max_tokens=24)
        assert "Paris" in workspace.gateway.ask("actor", ask).text
        started = workspace.gateway.ask("actor", ask.model_copy(update={"start": "Well, the"})).text
        assert started.startswith("Well, the ")
        assert started.count("Well, the") == 1
        assert isinstance(workspace.gateway.ask_for("coach", ask, Answer), Answer)

        url = workspace.local.url()
        assert urlsplit(url).hostname == "127.0.0.1"
        assert httpx2.post(f"{url}/chat/completions", json={}, trust_env=False).status_code == 401
        workspace.local.close()
        assert "Paris" in workspace.gateway.ask("actor", ask).text
    assert endpoint.requests == []


def test_the_server_ends_when_the_app_is_killed():
    code = (
        f"from tutor_core.llm.local import *; m = LocalModel('{SMALL}'); print(m.url(), flush=True); input()"
    )
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    with subprocess.Popen(
        [sys.executable, "-c", code],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
        env=environment,
    ) as app:
        url = app.stdout.readline().strip()
        assert listening(url)
        app.kill()
    for _ in range(300):
        if not listening(url):
            break
        time.sleep(0.1)
    assert not listening(url)


def test_a_file_that_is_no_model_says_what_to_do(home):
    (home / "broken.gguf").write_bytes(b"not a model")
    with pytest.raises(ModelSetupError, match=r"broken\.gguf.*delete it"):
        LocalModel(str(home)).url()


def test_a_folder_must_hold_one_gguf_file(home):
    with pytest.raises(RehearseError, match="no GGUF"):
        model_files.on_disk(str(home))
    for name in ("a.gguf", "b.gguf"):
        (home / name).touch()
    with pytest.raises(RehearseError, match=r"a\.gguf, b\.gguf"):
        model_files.on_disk(str(home))
    assert model_files.on_disk(str(home / "b.gguf")) == home / "b.gguf"


@pytest.mark.parametrize("name", ["models/missing.gguf", "/no/such/folder", "owner/repo/../../x.gguf"])
def test_a_missing_path_is_not_looked_for_on_the_hub(name):
    with pytest.raises(RehearseError, match="no model at"):
        model_files.on_disk(name)
