from contextlib import closing

import pytest

from tests.postgres import database, postgres  # noqa: F401
from tests.storage.diaries import Diary
from tutor_core.settings import load_settings
from tutor_core.storage.opening import open_store


@pytest.fixture(params=["files", "postgres"])
def url(request, monkeypatch):
    """Runs a test on each back end, and so too any process that it starts. With files it is None."""
    if request.param == "files":
        return None
    monkeypatch.setenv("REHEARSE_DATABASE_URL", found := request.getfixturevalue("database"))
    return found


@pytest.fixture
def store(url):
    with closing(open_store(load_settings())) as opened:
        opened.put(Diary(id="d", owner="ana"))
        yield opened
