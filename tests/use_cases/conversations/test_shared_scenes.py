"""Classmates in one scene, its debrief, and what erasure and expiry do to it."""

import json
from datetime import timedelta

import pytest

from tests.conftest import settle
from tests.market import SECRETS
from tests.sample_school import files_with, me
from tutor_core.errors import RehearseError
from tutor_core.practice.debrief import debrief, reference_of
from tutor_core.practice.scene import replay
from tutor_core.records import now
from tutor_core.settings import load_settings
from tutor_core.use_cases import attempts
from tutor_core.use_cases.classes import privacy
from tutor_core.use_cases.conversations import help, shared_scenes, turns
from tutor_core.use_cases.permissions import Forbidden
from tutor_core.use_cases.reports import building, debriefs
from tutor_core.use_cases.workspace import Workspace

pytestmark = pytest.mark.needs_models

pytestmark = pytest.mark.usefixtures("market_library")


def say(seen, attempt, *lines):
    for text in lines:
        attempt = turns.answer(seen, turns.say(seen, attempt, text))
    return attempt


def finish(seen, attempt):
    building.finish(seen, ended := turns.end(seen, attempt))
    return building.report_on(seen, ended).assessment


def test_only_a_classmate_is_invited_and_a_part_is_taken_once(school):
    hosted = shared_scenes.host(school.amira, me(school.amira), "market")
    assert [(one.host, one.seat) for one in shared_scenes.invitations(school.bo, me(school.bo))] == [
        ("Amira", "Cleo")
    ]
    assert shared_scenes.invitations(school.chen, me(school.chen)) == []
    with pytest.raises(Forbidden):
        shared_scenes.join(school.chen, me(school.chen), hosted.id, "Cleo")
    shared_scenes.join(school.bo, me(school.bo), hosted.id, "Cleo")
    late = school.enrolled("Dina", school.class_a)
    with pytest.raises(RehearseError, match="not free"):
        shared_scenes.join(late, me(late), hosted.id, "Cleo")
    with pytest.raises(RehearseError, match="not found"):
        turns.load(late, me(late), hosted.id)


def test_each_learner_has_their_own_goals_help_and_report(school, room):
    amira, bo = room
    say(school.amira, amira, "I has dark bread with seeds on top.")
    assert "Say what you sell" in replay(help.hint(school.bo, bo)).help[None][0].text
    say(school.bo, bo, "I sell roses and tulips from my garden.")
    hers = finish(school.amira, amira)
    assert not replay(say(school.bo, bo, "I offer $120.")).ended
    his = finish(school.bo, bo)
    assert [correction.quote for line in hers.evidence.lines for correction in line.corrections] == ["has"]
    assert [(goal.text, goal.met) for goal in his.evidence.objectives] == [("Say what you sell", True)]
    assert "seeds" not in his.model_dump_json()
    assert not replay(attempts.latest(school.amira, amira)).help


def test_the_debrief_shows_decisions_and_keeps_secrets_until_everyone_has_finished(school, room):
    amira, bo = room
    say(
        school.amira,
        amira,
        "@Ben Do you have any advice?",
        "I offer $60.",
        "Then I offer $110, because that is too little.",
    )
    found = debrief(turns.end(school.amira, amira))
    assert [moment.decisions for moment in found.moments] == [(), ("Ask Ben",), *[("Make an offer",)] * 2]
    assert [moment.state["rent"] for moment in found.moments] == [0, 0, 60, 110]
    assert [secret.text for secret in found.secrets] == [SECRETS["Ben"]]
    assert SECRETS["Anna"] not in debriefs.log(school.amira, amira)
    turns.end(school.bo, bo)
    ended = attempts.latest(school.amira, amira)
    assert {one.holder: one.found for one in debrief(ended).secrets} == {
        "Anna": False,
        "Ben": True,
        "Cleo": False,
        "Dov": False,
    }
    assert reference_of(ended).steps[0].line == "@Ben Do you have any advice?"
    assert "advice" not in debriefs.log(school.bo, bo)
    assert "advice" in str(json.loads(debriefs.log(school.tess, bo))["events"])


def test_scene_skills_quote_the_learner_or_stay_unscored(school):
    lines = ["@Ben Do you have any advice?", "I offer $60.", "I offer $110 because I sell 90 loaves a day."]
    played = finish(
        school.amira, say(school.amira, turns.start(school.amira, me(school.amira), "market"), *lines)
    )
    assert [skill.quote for skill in played.scene_skills] == ["Do you have any advice?", *[lines[2]] * 3]
    assert all(skill.score > 30 for skill in played.scene_skills)
    pressed = turns.act(school.bo, turns.start(school.bo, me(school.bo), "market"), "offer", 200)
    pressed = finish(school.bo, turns.answer(school.bo, pressed))
    assert [(skill.score, skill.quote) for skill in pressed.scene_skills] == [(None, None)] * 4
    assert pressed.evidence.own == ()


def test_a_reflection_is_saved_and_a_classmate_can_comment(school, room):
    amira, bo = room
    with pytest.raises(RehearseError, match="Finish"):
        debriefs.reflect(school.amira, amira, ["A plan", "", ""], 3)
    amira, bo = turns.end(school.amira, amira), turns.end(school.bo, bo)
    debriefs.reflect(school.amira, amira, ["To offer little", "", ""], 4)
    debriefs.leave_note(school.bo, bo, "learner", "You were very calm.")
    assert debriefs.reflection(school.tess, amira).rating == 4
    assert (debriefs.notes(school.amira, amira), debriefs.notes(school.bo, bo)) == (
        {"Cleo": "You were very calm."},
        {},
    )
    with pytest.raises(Forbidden):
        debriefs.reflection(school.bo, amira)


def test_the_examiner_comments_on_a_reflection_where_it_is_on(school, room, talkative, configure):
    configure(assessor={"stages": ["examiner"]})
    talkative.script("assessor", json.dumps({"comment": "Your plan fits what you did."}))
    with Workspace(load_settings()) as workspace:
        seen = workspace.seen_by(school.amira.viewer)
        debriefs.reflect(seen, amira := turns.end(seen, room[0]), ["To offer little", "", ""], 4)
        assert debriefs.reflection(seen, amira).examiner == "Your plan fits what you did."


def test_erasing_one_player_leaves_no_word_of_theirs_and_the_other_plays_on(school, room, talkative, home):
    amira, bo = room
    talkative.script("actor", "I see, you bake marzipan every night.")
    say(school.amira, amira, "I bake marzipan every night.", "@Cleo marzipan is my secret")
    say(school.bo, bo, "I sell roses and tulips.")
    finish(school.amira, amira)
    debriefs.leave_note(school.amira, attempts.latest(school.amira, amira), "Cleo", "Have some marzipan.")
    building.finish(school.bo, bo)
    assert "marzipan" in str(privacy.export(school.amira, me(school.amira))["shared_scenes"])
    privacy.erase(school.tess, me(school.amira))
    assert files_with(home, "marzipan", school.amira.viewer.id) == []
    say(school.bo, bo, "I offer $120.")
    assert len(finish(school.bo, bo).evidence.lines) == 2
    privacy.erase(school.tess, me(school.bo))
    assert files_with(home, "tulips", "A stall at the market") == ["scenarios/market.json"]


def test_a_shared_scene_expires_and_its_scores_stay(school, room, home):
    amira, bo = room
    say(school.amira, amira, "I offer $150 because marzipan sells well.")
    say(school.bo, bo, "Let's sign, then.")
    say(school.bo, bo, "Yes.")
    assert privacy.expire(school.ada, at=now() + timedelta(31)) == 2
    assert files_with(home, "marzipan") == []
    assert building.saved_report(school.amira, me(school.amira), amira.id).assessment.scene_skills[1].score


def test_a_learner_who_is_away_when_the_scene_ends_gets_a_report(school, room):
    amira, bo = room
    say(school.bo, bo, "I offer $120.")
    turns.answer_in_background(school.amira, turns.act(school.amira, amira, "sign"))
    settle(school.amira)
    assert building.saved_report(school.bo, me(school.bo), bo.id)


def test_a_player_who_left_early_expires_before_the_room_does(school, room, home):
    amira, bo = room
    left = turns.end(school.bo, say(school.bo, bo, "I sell marzipan roses.")).events[-1].at
    say(school.amira, amira, "I offer $60.")
    privacy.expire(school.ada, at=left + timedelta(30, microseconds=1))
    assert files_with(home, "marzipan") == []
    assert files_with(home, "I offer $60.")


def test_a_learners_export_does_not_give_away_a_scene_that_is_going_on(school):
    say(school.amira, turns.start(school.amira, me(school.amira), "market"), "I bake dark bread.")
    assert SECRETS["Ben"] not in str(privacy.export(school.amira, me(school.amira)))
    assert SECRETS["Ben"] in str(privacy.export(school.tess, me(school.amira)))
