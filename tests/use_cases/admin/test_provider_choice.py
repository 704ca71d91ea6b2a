"""Choosing a provider in Settings."""

import stat
from contextlib import closing
from zipfile import ZipFile

import pytest

from tests.conftest import KEY
from tests.loopback import Loopback, Status
from tests.sample_school import files_with
from tutor_core.errors import RehearseError
from tutor_core.settings import load_settings
from tutor_core.use_cases.admin import backup, provider_choice
from tutor_core.use_cases.conversations import turns
from tutor_core.use_cases.permissions import Forbidden
from tutor_core.use_cases.workspace import Workspace

pytestmark = pytest.mark.needs_models


@pytest.fixture
def server():
    with closing(Loopback()) as opened:
        opened.always("big", "Hello.")
        yield opened


@pytest.fixture
def workspace():
    with Workspace(load_settings()) as opened:
        yield opened
        opened.jobs.wait()


def actor():
    with Workspace(load_settings()) as again:
        return again.routes["actor"].model and again.routes["actor"].model.name


def test_a_key_works_at_once_and_after_a_restart_and_is_in_no_backup(workspace, server, home, tmp_path):
    open_tab = workspace.seen_by(workspace.viewer)
    provider_choice.choose(workspace, server.url, " big ", f"{KEY}\n")
    assert turns.can_chat(open_tab) and actor() == "big"
    assert provider_choice.chosen(workspace) == ("big", "127.0.0.1")
    (file,) = (tmp_path / "config").rglob("*.json")
    assert stat.S_IMODE(file.stat().st_mode) == 0o600 and files_with(home, KEY) == []
    backup.save(workspace, tmp_path / "backup.zip")
    with ZipFile(tmp_path / "backup.zip") as saved:
        assert not any(KEY.encode() in saved.read(name) for name in saved.namelist())
    provider_choice.forget(workspace)
    assert (turns.can_chat(open_tab), actor(), file.exists()) == (False, None, False)


def test_a_wrong_key_changes_nothing_and_is_not_shown(workspace, server, tmp_path):
    server.script("big", Status(401, f"Incorrect API key: {KEY}"))
    with pytest.raises(RehearseError, match="refused the API key") as refused:
        provider_choice.choose(workspace, server.url, "big", KEY)
    assert KEY not in refused.value.in_full and not turns.can_chat(workspace)
    with pytest.raises(RehearseError, match="address"):
        provider_choice.choose(workspace, "not an address", "big", KEY)
    assert not (tmp_path / "config").exists()


@pytest.mark.parametrize(("name", "value"), [("MODEL", "local"), ("MODE", "demo"), ("HOME", "elsewhere")])
def test_it_serves_only_the_studio_and_the_settings_that_it_was_chosen_under(
    workspace, server, monkeypatch, name, value
):
    provider_choice.choose(workspace, server.url, "big", KEY)
    monkeypatch.setenv(f"REHEARSE_{name}", value)
    assert actor() != "big"


def test_neither_a_teacher_nor_a_demos_admin_can_choose(school, server, monkeypatch):
    monkeypatch.setenv("REHEARSE_MODE", "demo")
    with Workspace(load_settings()) as demo:
        for seen in (school.tess, demo):
            with pytest.raises(Forbidden):
                provider_choice.choose(seen, server.url, "big", KEY)
    assert server.requests == []
