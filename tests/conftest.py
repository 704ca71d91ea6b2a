import os

import pytest

from tests.loopback import Loopback
from tutor_core.llm.gateway import Gateway
from tutor_core.llm.local import LocalModel
from tutor_core.llm.routes import ROLES, plan_routes
from tutor_core.settings import load_settings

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
    monkeypatch.setenv("REHEARSE_MODEL", "none")
    return folder


@pytest.fixture
def configure(home):
    """Writes rehearse.toml. Each role's model is named after the role and has no optional stages."""

    def write(**changes):
        tables = []
        for role in ROLES:
            entries = {"model": role, "stages": [], **changes.get(role, {})}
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
