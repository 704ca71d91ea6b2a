"""Drafting with a small model, from the bank of situations."""

import json
from collections import Counter

import pytest

from tutor_core.language.cefr import BANDS
from tutor_core.language.skills import catalogue
from tutor_core.scenario import drafter
from tutor_core.scenario.draft import Brief
from tutor_core.scenario.drafter import Background, Commission
from tutor_core.scenario.drafter.bank import situations


@pytest.fixture
def small(gateway_with):
    return gateway_with(drafter={"stages": []})


def written(gateway, job=None, **brief):
    return drafter.write(gateway, Commission(Brief(**brief), **(job or {})))


def test_every_situation_has_a_plot_and_every_skill_has_situations():
    assert len({one.title for one in situations()}) == len(situations())
    for one in situations():
        assert [goal.level for goal in one.goals if goal.core] == [one.levels[0]] * 3, one.title
        assert len({goal.text for goal in one.goals}) == len(one.goals), one.title
        assert len(one.problems) == 3 and one.glossary, one.title
    served = {
        skill
        for one in situations()
        for skill, count in Counter(skill for goal in one.goals for skill in goal.skills).items()
        if count >= 3
    }
    assert served == {skill for skill, entry in catalogue().items() if entry.situation}
    assert {level for one in situations() for level in one.levels} == {*BANDS}


@pytest.mark.needs_models
def test_a_topic_and_a_skill_pick_the_situation_and_its_goals_with_no_call(small, endpoint):
    made = written(small, level="A2", targets=["polite_requests"], topic="Taking a taxi")
    scenario = made.scenario
    assert "taxi" in scenario.setting and (made.findings, made.caveats, endpoint.requests) == ((), (), [])
    assert sum(scenario.guide(goal).skill == "polite_requests" for goal in scenario.objectives) >= 3
    assert scenario.glossary and len(scenario.challenge_guides) == 3


@pytest.mark.needs_models
def test_a_topic_with_no_good_match_is_said_to_have_none(small):
    assert "none is close" in written(small, level="B1", topic="Medieval falconry guilds").caveats[0]


@pytest.mark.needs_models
def test_what_was_played_is_avoided_and_wine_is_only_for_adults(small):
    first = written(small, level="A2", targets=["past_simple"]).scenario
    played = {"background": Background(played=(first.title,))}
    assert written(small, played, level="A2", targets=["past_simple"]).scenario.title != first.title
    audiences = [
        written(small, level="B1", topic="A wine shop", audience=one).scenario.audience
        for one in ("all", "adult")
    ]
    assert audiences == ["all", "adult"]


@pytest.mark.needs_models
def test_another_level_is_the_same_scene_with_harder_goals(small):
    job = Commission(Brief(level="A1", topic="Taking a taxi"), other_levels=["B1"])
    easy = drafter.write(small, job)
    hard = drafter.at_level(small, job, easy, "B1").scenario
    assert (hard.setting, hard.level) == (
        easy.scenario.setting,
        "B1",
    ) and hard.objectives != easy.scenario.objectives


@pytest.mark.needs_models
def test_more_goals_for_a_skill_come_from_the_same_situation(small):
    taxi = written(small, level="A2", topic="Taking a taxi").scenario
    grown = drafter.strengthened(small, taxi, "polite_requests")
    added = {*grown.objectives} - {*taxi.objectives}
    assert [grown.guide(goal).skill for goal in added] == ["polite_requests"] * 2
    assert (grown.objectives[0], grown.objectives[-1]) == (taxi.objectives[0], taxi.objectives[-1])


@pytest.mark.needs_models
def test_a_phrase_gets_a_meaning_and_the_reviewer_is_told_if_no_line_has_it(small, endpoint):
    phrases = ("short cut", "gate")
    endpoint.always("drafter", json.dumps({"meaning": "a way"}))
    made = written(small, level="A2", topic="Taking a taxi", phrases=phrases)
    assert (made.scenario.vocabulary[:2], made.scenario.glossary["gate"]) == (phrases, "a way")
    assert "“gate”" in made.caveats[0]
