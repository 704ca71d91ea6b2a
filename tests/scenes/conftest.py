import pytest

from tests.scenes.market import publish
from tests.school.world import School, me
from tutor_core import rooms


@pytest.fixture
def school(home, monkeypatch, talkative, request):
    monkeypatch.setenv("REHEARSE_MODE", "school")
    publish(home)
    return School(request.getfixturevalue("workspace"))


@pytest.fixture
def room(school):
    """Amira's copy, and Bo's, who plays Cleo."""
    hosted = rooms.host(school.amira, me(school.amira), "market")
    return hosted, rooms.join(school.bo, me(school.bo), hosted.id, "Cleo")
