import pytest

from tests.market import publish
from tests.sample_school import me
from tutor_core.use_cases.conversations import shared_scenes


@pytest.fixture
def market_library(home, talkative):
    publish(home)


@pytest.fixture
def room(school):
    """Amira's copy, and Bo's, who plays Cleo."""
    hosted = shared_scenes.host(school.amira, me(school.amira), "market")
    return hosted, shared_scenes.join(school.bo, me(school.bo), hosted.id, "Cleo")
