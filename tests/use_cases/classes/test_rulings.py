from datetime import UTC

import pytest

from studio.parts import charts
from tests.sample_school import SLIP, first_correction, me, profile, reported
from tutor_core.assessment.corrections import Checked
from tutor_core.assessment.examiner import Examination
from tutor_core.errors import RehearseError
from tutor_core.language.cefr import band_of
from tutor_core.learner.level import standings
from tutor_core.school.classes import groups
from tutor_core.use_cases import concerns, learners
from tutor_core.use_cases.classes import privacy, rosters
from tutor_core.use_cases.conversations import notebook, turns
from tutor_core.use_cases.reports import building, rulings

pytestmark = pytest.mark.needs_models


def waiting(school):
    found = rulings.queue(school.tess, rosters.profiles(school.tess, school.class_a.id))
    return [(item.learner.name, item.needs) for item in found]


def test_learners_who_share_a_weak_point_make_a_group(school):
    reported(school.amira)
    assert groups(rosters.profiles(school.tess, school.class_a.id)) == {}
    reported(school.bo)
    found = groups(rosters.profiles(school.tess, school.class_a.id))
    assert {skill: len(members) for skill, members in found.items()} == {"agreement": 2}


def test_a_struck_correction_leaves_the_weak_points_charts_and_notebook_but_stays_on_record(school):
    amira, report = me(school.amira), reported(school.amira)
    key, before = first_correction(report), profile(school.amira)
    rulings.dispute(school.amira, report, key, "It is right.")
    assert (waiting(school), profile(school.amira)) == ([("Amira", ["dispute"])], before)
    with pytest.raises(RehearseError, match="already asked"):
        rulings.dispute(school.amira, report, key)

    rulings.rule_on(school.tess, report, key, strike=True)
    after = profile(school.amira)
    assert (waiting(school), after.weak_points, notebook.cards(school.amira, amira)) == ([], (), [])
    assert after.results[0].scores["grammar"] > before.results[0].scores["grammar"]
    assert [charts.errors(one.results, "agreement", UTC).data[0].y[0] > 0 for one in (before, after)] == [
        True,
        False,
    ]
    assert building.saved_report(school.tess, amira, report.id) == report

    rulings.rule_on(school.tess, report, key, strike=False)
    assert profile(school.amira) == before
    assert [card.front for card in notebook.cards(school.amira, amira)] == [SLIP]


def test_overrides_reach_the_charts_and_keep_what_the_assessor_said(school):
    report = reported(school.amira)
    for band in ("A1", "C1"):
        rulings.override_level(school.tess, report, band)
    rulings.override_score(school.tess, report, "fluency", 12)
    after = profile(school.amira)
    assert (after.band, charts.trend(after.results, UTC).data[-1].y) == ("C1", (5,))
    assert next(one.y for one in charts.scores(after.results, UTC).data if one.name == "Fluency") == (12,)
    said = learners.remarks(school.amira, report.owner, report.id)
    assert {(one.by, one.was) for one in said if one.kind == "level"} == {
        ("Tess", report.assessment.estimate.band)
    }
    for bad in (("fluency", 101), ("charm", 5)):
        with pytest.raises(RehearseError, match="0 to 100"):
            rulings.override_score(school.tess, report, *bad)


def test_with_no_teacher_a_dispute_strikes_the_correction(workspace):
    report = reported(workspace)
    rulings.dispute(workspace, report, first_correction(report))
    assert profile(workspace).weak_points == ()


def test_a_worrying_message_leads_the_queue_even_if_taken_back_and_the_learner_is_not_told(school):
    report = reported(school.amira, days_ago=2)
    doubted = report.assessment.model_copy(
        update={"examination": Examination(comments=(), opinions=("A1", "C1"))}
    )
    school.owner.store.put(report := report.model_copy(update={"assessment": doubted}))
    learners.update_from_report(school.amira, report)
    attempt = turns.start(school.bo, me(school.bo), "wet_coat")
    turns.answer(school.bo, turns.undo(school.bo, turns.say(school.bo, attempt, "My father hits me.")))
    assert waiting(school) == [("Bo", ["worry"]), ("Amira", ["doubt"])]
    assert learners.remarks(school.bo, attempt.owner) == []
    concerns.mark_seen(school.tess, concerns.unseen(school.tess, attempt.owner))
    rulings.override_level(school.tess, report, "B1")
    assert waiting(school) == []


def test_a_disputed_goal_waits_for_the_teacher_whose_tick_changes_the_score(school):
    def standing():
        (result,) = profile(school.amira).results
        return result.goals_met, result.own_goals, result.scores["task"]

    report = reported(school.amira, ["Good afternoon."])
    rulings.dispute_objective(school.amira, report, 1)
    assert (waiting(school), standing()) == ([("Amira", ["dispute"])], (0, 0, 0))
    with pytest.raises(RehearseError, match="already"):
        rulings.dispute_objective(school.amira, report, 1)
    rulings.set_objective(school.tess, report, 1, True)
    assert (waiting(school), standing()) == ([], (1, 1, 25))
    rulings.set_objective(school.tess, report, 1, False)
    assert standing() == (0, 0, 0)


def test_a_ruling_on_a_level_holds_at_once_and_the_band_the_number_and_the_chart_agree(school):
    first, latest = reported(school.amira, days_ago=3), reported(school.amira)
    rulings.override_level(school.tess, first, first.assessment.estimate.band)
    rulings.override_level(school.tess, latest, "C1")
    after = profile(school.amira)
    assert (after.band, after.level, [*standings(after.results)][-1].level) == ("C1", 5, 5)
    assert (
        rulings.agreement(school.tess, [after]).same == 1 == sum(rulings.agreement(school.tess, [after])[1:])
    )
    reported(school.amira)
    assert all(band_of(one.level) == one.band for one in standings(profile(school.amira).results))


def test_a_correction_that_the_teacher_adds_counts_like_any_other(school):
    report = reported(
        school.amira,
        ["Yesterday I leave my bag on the train, and it is a big one."],
        check=lambda text: Checked(marker="coach"),
    )
    for wrong, cause in (("lose", "not in that line"), ("", "Give the wrong words")):
        with pytest.raises(RehearseError, match=cause):
            rulings.add_correction(school.tess, report, 1, wrong, "left", "past_simple")
    rulings.add_correction(school.tess, report, 1, "Leave", "left", "past_simple")
    assert [point.skill for point in profile(school.amira).weak_points] == ["past_simple"]
    assert "I left my bag" in notebook.cards(school.amira, me(school.amira))[0].back
    rulings.dispute(school.amira, report, "1:12:17")
    rulings.rule_on(school.tess, report, "1:12:17", strike=True)
    assert profile(school.amira).weak_points == ()


def test_a_conversation_that_waits_for_the_teacher_does_not_expire_until_they_answer(school):
    report, other = reported(school.amira, days_ago=31), reported(school.amira, days_ago=25)
    rulings.dispute(school.amira, report, first_correction(report))
    assert [one.id for one in privacy.expiring(school.tess, profile(school.amira))] == [other.id]
    assert (privacy.expire(school.ada), waiting(school)) == (0, [("Amira", ["dispute"])])
    rulings.rule_on(school.tess, report, first_correction(report), strike=False)
    assert privacy.expire(school.ada) == 1


def test_a_learner_with_no_teacher_changes_a_tick_and_can_change_it_back(workspace):
    report = reported(workspace, ["Good afternoon."])
    for expected in (1, 0):
        rulings.dispute_objective(workspace, report, 0)
        assert profile(workspace).results[0].goals_met == expected
