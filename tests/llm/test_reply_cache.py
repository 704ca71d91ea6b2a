import json

import pytest

from tests.samples import shop
from tutor_core.practice import help
from tutor_core.practice.events import Attempt, Line
from tutor_core.practice.scene import replay
from tutor_core.settings import load_settings
from tutor_core.use_cases.admin import metrics
from tutor_core.use_cases.workspace import Workspace

OPENED = Attempt.open(shop(), "ana")


@pytest.fixture
def cached(endpoint, monkeypatch):
    monkeypatch.setenv("REHEARSE_REPLY_CACHE", "true")
    endpoint.always("coach", json.dumps({"sentence": "It is a thing."}))
    with Workspace(load_settings()) as workspace:
        yield workspace


def test_a_class_shares_look_ups_and_help_with_the_opener(cached, endpoint):
    for learner in ("ana", "ben"):
        gateway, scene = cached.gateway.about(learner, learner), replay(OPENED)
        assert help.look_up(gateway, scene, "hanger", None).text == "It is a thing."
        help.say_more_simply(gateway, scene)
        help.model_line(gateway, scene)
    assert len(endpoint.requests) == 3
    assert metrics.cache_hit_rate(metrics.counts(cached)) == 50


def test_help_with_a_later_line_is_never_shared(cached, endpoint):
    scene = replay(OPENED.then(Line(speaker="Noor", text="So your uncle lost it. What next?")))
    for learner in ("ana", "ana", "ben"):
        help.say_more_simply(cached.gateway.about(learner, learner), scene)
    assert len(endpoint.requests) == 2


def test_it_is_off_by_default(workspace, endpoint):
    endpoint.always("coach", json.dumps({"sentence": "It is a thing."}))
    for _ in range(2):
        help.look_up(workspace.gateway, replay(OPENED), "hanger", None)
    assert len(endpoint.requests) == 2
    assert metrics.cache_hit_rate(metrics.counts(workspace)) is None
