import itertools
import json
import os
import sys

import pytest

from tests.coaching import proofread
from tests.loopback import Loopback
from tests.postgres import database, postgres  # noqa: F401
from tests.sample_school import School
from tests.samples import ASKED, DESCRIBED, FRESH_REPLIES, HAPPENED, SHOP, WRITTEN_CUE
from tests.speech.sound import WHISPER, AudioServer
from tutor_core.llm import provider
from tutor_core.llm.gateway import Gateway
from tutor_core.llm.local import LocalModel
from tutor_core.llm.routes import ROLES, plan_routes
from tutor_core.settings import load_settings
from tutor_core.use_cases.shelves import StoreShelf
from tutor_core.use_cases.workspace import Workspace

KEY = "sk-test-secret-4711"


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Every test gets an empty home and no settings, so none can reach real data or a real endpoint."""
    for name in list(os.environ):
        if name.startswith(("REHEARSE_", "OPENAI_")):
            monkeypatch.delenv(name)
    folder = tmp_path / "home"
    folder.mkdir()
    monkeypatch.chdir(folder)
    monkeypatch.setenv("REHEARSE_HOME", str(folder))
    monkeypatch.setattr(provider, "user_config_path", lambda name: tmp_path / "config" / name)
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    monkeypatch.setenv("REHEARSE_MODEL", "none")
    monkeypatch.setenv("REHEARSE_WHISPER_MODEL", WHISPER)
    return folder


@pytest.fixture
def configure(home):
    """Writes rehearse.toml. A model is named after its role. The actor, coach and drafter are capable."""

    def write(**changes):
        tables = []
        for role in ROLES:
            stages = {"actor": ["improvise"], "coach": ["style"], "drafter": ["full_draft"]}.get(role, [])
            entries = {
                "model": "none" if role == "reader" else role,
                "stages": stages,
                **changes.get(role, {}),
            }
            tables += [f"[roles.{role}]", *(f"{name} = {value!r}" for name, value in entries.items())]
        (home / "rehearse.toml").write_text("\n".join(tables))

    return write


@pytest.fixture
def endpoint(monkeypatch, configure):
    server = Loopback()
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    configure()
    yield server
    server.close()
    assert not server.unexpected


@pytest.fixture
def traces():
    return []


@pytest.fixture
def gateway_with(endpoint, configure, traces):
    """For example, gateway_with(coach={"stages": ["style"]})."""

    def build(**changes):
        configure(**changes)
        settings = load_settings()
        return Gateway(plan_routes(settings, LocalModel(settings.local_model)), traces.append)

    return build


@pytest.fixture
def gateway(gateway_with):
    return gateway_with()


@pytest.fixture
def talkative(endpoint):
    """An actor that always has a new, harmless line, and a coach that changes nothing."""
    replies = itertools.cycle(FRESH_REPLIES)
    endpoint.always("actor", lambda body: WRITTEN_CUE if "response_format" in body else next(replies))
    endpoint.always("coach", lambda body: _learners_line(body) or proofread()(body))
    return endpoint


def _learners_line(body):
    """What the simulated learner of a trial says, if that is who is asked."""
    lines = dict(zip(SHOP["objectives"], (f"{HAPPENED} I took it home.", DESCRIBED, ASKED), strict=True))
    if '"your task"' in (ask := body["messages"][-1]["content"]):
        return json.dumps({"sentence": lines.get(json.loads(ask)["your task"], "That is fine.")})
    return None


@pytest.fixture
def shop_file(home):
    (home / "scenarios").mkdir(exist_ok=True)
    path = home / "scenarios/wet_coat.json"
    path.write_text(json.dumps(SHOP))
    return path


@pytest.fixture
def workspace(endpoint, shop_file):
    with Workspace(load_settings()) as opened:
        for path in shop_file.parent.glob("*.json") if opened.settings.database_url else ():
            StoreShelf(opened.store, "scenarios").write(path.stem, path.read_text())
        yield opened
        settle(opened)


@pytest.fixture
def audio(home, monkeypatch):
    """An endpoint serves speech both ways. Ask for it before `workspace`."""
    server = AudioServer()
    monkeypatch.setenv("REHEARSE_AUDIO_BASE_URL", server.url)
    monkeypatch.setenv("REHEARSE_TRANSCRIPTION_MODEL", "whisper-1")
    monkeypatch.setenv("REHEARSE_VOICE_MODEL", "tts-1")
    yield server
    server.close()


@pytest.fixture
def remove_extra(monkeypatch):
    def remove():
        for name in ("faster_whisper", "ctranslate2", "av", "piper"):
            for module in (name, *(one for one in sys.modules if one.startswith(f"{name}."))):
                monkeypatch.setitem(sys.modules, module, None)

    return remove


@pytest.fixture(params=["files", "postgres"])
def url(request, monkeypatch):
    """Runs a test on each back end, and so too any process that it starts. With files it is None."""
    if request.param == "files":
        return None
    monkeypatch.setenv("REHEARSE_DATABASE_URL", found := request.getfixturevalue("database"))
    return found


@pytest.fixture
def school_mode(monkeypatch):
    monkeypatch.setenv("REHEARSE_MODE", "school")
    monkeypatch.setenv("REHEARSE_LEARNER_CALLS", "1000")  # With a limit, each learner has counters.


@pytest.fixture
def school(school_mode, workspace):
    return School(workspace)


def settle(workspace):
    """Waits for background work."""
    while running := [job for job in workspace.jobs.under("").values() if job.running]:
        assert running[0].done.wait(60)


def pytest_collection_modifyitems(items):
    """Spreads the slow browser tests through the run. Side by side, they would all fall to one worker."""
    slow = [item for item in items if item.path.parent.name == "journeys"]
    rest = [item for item in items if item.path.parent.name != "journeys"]
    share = len(rest) // 3 + 1
    items[:] = [
        item for part in range(3) for item in (*slow[part::3], *rest[part * share : (part + 1) * share])
    ]


def pytest_sessionfinish(session):
    """In CI every program is installed, so a skip means that a test silently stopped running."""
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if os.environ.get("CI") and reporter and reporter.stats.get("skipped"):
        session.exitstatus = pytest.ExitCode.TESTS_FAILED
