import pytest

from tests.school.world import School


@pytest.fixture
def school_mode(monkeypatch):
    monkeypatch.setenv("REHEARSE_MODE", "school")
    monkeypatch.setenv("REHEARSE_LEARNER_CALLS", "1000")  # With a limit, each learner has counters.


@pytest.fixture
def school(school_mode, workspace):
    return School(workspace)
