from contextlib import closing

import pytest

from tests.storage.diaries import Diary
from tutor_core.settings import load_settings
from tutor_core.storage.opening import open_store


@pytest.fixture
def store(url):
    with closing(open_store(load_settings())) as opened:
        opened.put(Diary(id="d", owner="ana"))
        yield opened
