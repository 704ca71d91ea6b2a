from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.sample_school import LINES, me, profile, reported
from tests.samples import shop
from tutor_core.assessment.level import Estimate
from tutor_core.language.cefr import band_of
from tutor_core.language.skills import catalogue
from tutor_core.learner.effects import effects
from tutor_core.learner.level import standings
from tutor_core.learner.profile import Learner, build_profile
from tutor_core.learner.recommend import PLACEMENT, recommend
from tutor_core.learner.results import Result
from tutor_core.learner.weak_points import weak_points
from tutor_core.use_cases import learners
from tutor_core.use_cases.conversations import turns

START, LEARNER = datetime(2026, 3, 2, 8, tzinfo=UTC), Learner(name="Me")
QUICK = settings(max_examples=100, derandomize=True, deadline=None, database=None)
LEVELS = st.floats(1, 5)


def result(day=0, level=None, **changes):
    estimate = level and Estimate(
        level=level, band=band_of(level), low=level - 0.4, high=level + 0.4, words=60
    )
    fields = {
        "scenario": "wet_coat",
        "title": "Coat",
        "targets": (),
        "scores": {},
        "errors": {},
        "chances": {},
    }
    fields |= {"words_needed": 0, "goals_met": 1, "goals": 3, "lines": 4, "words": 60}
    return Result(at=START + timedelta(day), estimate=estimate, **fields | changes)


def daily(*levels):
    return [result(day, level) for day, level in enumerate(levels)]


def bands(results):
    return " ".join(standing.band for standing in standings(results))


def used(wrong, chances, skill="articles"):
    return result(errors={skill: wrong} if wrong else {}, chances={skill: chances})


@QUICK
@given(st.lists(LEVELS, min_size=1, max_size=9))
def test_the_level_always_lies_in_its_band(levels):
    found = build_profile(LEARNER, [result(20), *reversed(daily(*levels))])
    assert band_of(found.level) == found.band and min(levels) - 0.02 <= found.level <= max(levels) + 0.02


def test_the_level_is_a_mean_of_the_last_five_in_which_a_later_attempt_weighs_more():
    assert build_profile(LEARNER, daily(1.6, 2.4)).level > 2 > build_profile(LEARNER, daily(2.4, 1.6)).level
    assert build_profile(LEARNER, daily(1.6, *[2.2] * 5)).level == 2.2


@QUICK
@given(LEVELS, st.integers(1, 6), st.lists(LEVELS, min_size=1, max_size=4))
def test_one_odd_day_never_changes_the_band(usual, days, odd):
    that_day = [result(days + place / 6, level) for place, level in enumerate(odd)]
    results = [*daily(*[usual] * days), *that_day, result(days + 2, usual), result(days + 3, usual)]
    assert {*bands(results).split()} == {band_of(usual)}


def test_the_band_follows_a_change_that_lasts():
    assert bands(daily(2, 2, 2, 3.2, 3.2, 3.2)) == "A2 A2 A2 A2 B1 B1"
    assert bands(daily(2.6, 1.6, 2.5, 1.6, 2.5)) == "B1 B1 B1 A2 A2"
    assert bands([result(0, 2), *(result(5 + n / 100, 4) for n in range(5))]) == "A2 A2 A2 A2 A2 B2"
    assert bands([result(n / 100, level) for n, level in enumerate((2, 4, 4))]) == "A2 A2 B2"


def test_errors_are_weighed_against_chances():
    mixed = result(errors={"articles": 4, "past_simple": 3}, chances={"articles": 30, "past_simple": 4})
    assert [(point.skill, point.errors, point.chances) for point in weak_points([mixed])] == [
        ("past_simple", 3, 4),
        ("articles", 4, 30),
    ]


def test_a_weak_point_fades_with_right_uses_but_not_by_avoiding_it():
    assert weak_points([used(4, 5), *[used(0, 6)] * 4]) == []
    assert weak_points([used(4, 5), *[used(0, 0)] * 4])


@QUICK
@given(st.lists(st.tuples(st.integers(0, 5), st.integers(0, 9)), min_size=1, max_size=8), st.integers(1, 9))
def test_getting_it_right_never_makes_a_weak_point_worse(history, right):
    results = [used(wrong, wrong + fine) for wrong, fine in history]
    before, after = (sum(p.weight for p in weak_points(one)) for one in (results, [*results, used(0, right)]))
    assert 0 <= after <= before < 1


def test_each_scenario_has_its_count_and_best_result():
    tries = [result(0, goals_met=1), result(1, goals_met=3), result(2, goals_met=2, errors={"plurals": 2})]
    found = build_profile(LEARNER, [*tries, result(3, goals_met=0, lines=1)])
    assert (found.scenarios["wet_coat"].count, found.scenarios["wet_coat"].best) == (3, tries[1])
    assert "2 of 3 goals" in found.last_lesson and catalogue()["plurals"].name in found.last_lesson


def test_recommendations_fit_the_level_then_the_weak_points_and_say_why():
    library = [
        shop(id="too_hard", level="C1", targets=["articles"]),
        shop(id="wet_coat", targets=["articles"]),
        shop(id="plain"),
        shop(id="aimed", targets=["articles"]),
        shop(id=PLACEMENT, targets=["articles"]),
    ]
    assert recommend(build_profile(LEARNER, []), library) == []
    stated = LEARNER.model_copy(update={"stated_level": "A2"})
    picks = recommend(build_profile(stated, [used(3, 4)]), library)
    assert [pick.scenario.id for pick in picks] == ["aimed", "plain", "wet_coat"]
    assert catalogue()["articles"].name in picks[0].why and "your level, A2" in picks[1].why


def test_a_better_corrector_is_not_compared_with_the_one_before():
    old = [
        result(
            errors={"articles": 1, "plurals": 3},
            chances={"articles": 20, "plurals": 5},
            targets=("articles",),
        )
    ]
    new = [result(errors={"articles": 4}, chances={"articles": 10}, marker="new")]
    assert {(one.skill, one.errors, one.chances) for one in weak_points(old + new)} == {
        ("articles", 4, 10),
        ("plurals", 3, 5),
    }
    assert [one.skill for one in weak_points(old + new * 3)] == ["articles"]
    assert effects([old + new]) == []


def test_a_targeted_skill_is_shown_before_and_after_once_there_is_enough_to_tell():
    lesson = result(errors={"articles": 3}, chances={"articles": 4}, targets=("articles", "hedging"))
    history = [used(1, 2), lesson, used(1, 3)]
    (alone,), (together,) = effects([history]), effects([history, history])
    assert (alone.before, alone.after, alone.is_clear) == ((2, 6), (2, 3), False)
    assert (together.before, together.after, together.is_clear) == ((4, 12), (4, 6), True)


@pytest.mark.needs_models
def test_the_curator_keeps_evidence_and_spellings_and_the_next_attempt_revisits_them(workspace):
    reported(workspace, [*LINES, "It is a beautifull bag."])
    found = profile(workspace)
    assert [slip.correction.quote for slip in learners.slips(workspace, found, "agreement")] == ["has"]
    assert learners.misspelt(workspace, found) == {"beautifull": "beautiful"}
    attempt = turns.start(workspace, me(workspace), "wet_coat")
    assert (attempt.revisit, attempt.learner_level, attempt.unaided) == (("agreement",), found.band, False)
    assert turns.start(workspace, me(workspace), PLACEMENT).unaided


@pytest.mark.needs_models
def test_evidence_is_one_sentence_that_shows_no_other_mistake(workspace):
    reported(workspace, ["Hello there. I buyed a bag, but she have it. Thanks."])
    (slip,) = learners.slips(workspace, profile(workspace), "agreement")
    assert slip.line == "I bought a bag, but she have it."
    assert slip.line[slip.correction.start : slip.correction.end] == "have"


@pytest.mark.needs_models
def test_lost_figures_are_made_again_from_the_reports(workspace):
    reported(workspace)
    before = profile(workspace)
    workspace.store.delete(Result, me(workspace).id)
    assert profile(workspace) == before
