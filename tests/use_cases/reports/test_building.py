import json
import threading

import pytest

from tests.coaching import by_line, proofread
from tests.conftest import settle
from tests.loopback import Status, Stream
from tests.samples import LONG_LINES
from tutor_core.llm.failures import ModelOutage
from tutor_core.settings import load_settings
from tutor_core.use_cases import learners
from tutor_core.use_cases.conversations import turns
from tutor_core.use_cases.reports import building, line_checks
from tutor_core.use_cases.workspace import Workspace

pytestmark = pytest.mark.needs_models


def played(workspace, lines):
    attempt = turns.start(workspace, learners.first(workspace), "wet_coat")
    for text in lines:
        turns.answer(workspace, turns.say(workspace, attempt, text))
    return turns.end(workspace, attempt)


def finished(workspace, lines):
    building.finish(workspace, attempt := played(workspace, lines))
    return building.report_on(workspace, attempt)


def profile(workspace):
    return learners.profile(workspace, learners.first(workspace))


def opinion(level, *quotes):
    comments = [{"dimension": "grammar", "quote": quote, "comment": f"About {quote}"} for quote in quotes]
    return json.dumps({"comments": comments, "level": level})


def test_a_report_has_corrections_objectives_a_level_and_five_scores_with_evidence(workspace, talkative):
    report = finished(workspace, [LONG_LINES[0], LONG_LINES[2], LONG_LINES[1]])
    found = report.assessment
    assert [c.quote for line in found.evidence.lines for c in line.corrections] == ["has"]
    assert [goal.line for goal in found.evidence.objectives] == [LONG_LINES[0], LONG_LINES[2], None]
    assert found.estimate.low < found.estimate.level < found.estimate.high
    assert [d.name for d in found.dimensions] == ["grammar", "vocabulary", "fluency", "interaction", "task"]
    assert all(dimension.score % 10 == 0 for dimension in found.dimensions[:4])
    for dimension in found.dimensions:
        assert dimension.quote in LONG_LINES
        assert sum(part.out_of for part in dimension.parts) == 100
        assert abs(dimension.score - sum(part.points for part in dimension.parts)) < 10
    assert [point.skill for point in profile(workspace).weak_points] == ["agreement"]


def test_errors_and_rudeness_lower_their_own_scores(workspace, talkative):
    good = [
        "Hello, could you help me, please?",
        "I need a coat because it is cold.",
        "Thank you, she has two tickets.",
        LONG_LINES[2],
    ]
    bad = [
        "Give me my coat now, you idiot.",
        "I needs a coat because it are cold.",
        "Hurry up, she have two ticket.",
        LONG_LINES[0],
    ]
    talkative.always("coach", by_line({good[0]: proofread(tone="polite"), bad[0]: proofread(tone="blunt")}))
    better, worse = (
        {d.name: d.score for d in finished(workspace, lines).assessment.dimensions} for lines in (good, bad)
    )
    assert better["grammar"] == 100 > worse["grammar"]
    assert better["interaction"] > worse["interaction"]


@pytest.mark.parametrize("lines", [["Hello there.", "Yes, thank you."], ["Yes", "123", "不知道"] * 3, []])
def test_too_little_english_is_not_rated(workspace, talkative, lines):
    report = finished(workspace, lines)
    assert report.assessment.estimate is None
    assert report.assessment.words_needed > 0
    assert all(dimension.score is None for dimension in report.assessment.dimensions[:4])
    assert profile(workspace).band is None


def test_short_attempts_add_up_to_a_level_and_are_used_once(workspace, talkative):
    first, second, third = (
        finished(workspace, lines).assessment for lines in (LONG_LINES[:2], LONG_LINES[2:], LONG_LINES[:1])
    )
    assert first.estimate is None
    assert second.estimate
    assert second.carried == sum(len(line.split()) for line in LONG_LINES[:2])
    assert (third.estimate, third.carried) == (None, 0)


def test_lines_are_checked_during_the_attempt_so_the_report_needs_no_call(workspace, talkative):
    attempt = turns.start(workspace, learners.first(workspace), "wet_coat")
    for text in LONG_LINES:
        turns.answer_in_background(workspace, turns.say(workspace, attempt, text), retry=True)
        settle(workspace)
    calls = len(talkative.requests)
    assert building.is_complete(workspace, building.report_on(workspace, turns.end(workspace, attempt)))
    assert len(talkative.requests) == calls


def test_an_outage_leaves_grammar_unscored_until_the_report_is_finished(workspace, talkative):
    attempt = played(workspace, LONG_LINES)
    talkative.script("coach", Status(500), Status(500))
    with pytest.raises(ModelOutage):
        building.finish(workspace, attempt)
    waiting = building.report_on(workspace, attempt).assessment
    assert (waiting.evidence.unchecked, waiting.dimensions[0].score) == (3, None)
    building.finish(workspace, attempt)
    assert building.report_on(workspace, attempt).assessment.dimensions[0].score is not None


def test_the_examiners_false_quotations_are_dropped_with_their_claims(shop_file, talkative, configure):
    configure(assessor={"stages": ["examiner"]})
    talkative.script(
        "assessor",
        opinion("B1", "You look worried.", "I never said this", "“i has an appointment”", "ppoint", "."),
    )
    (comment,) = finished(Workspace(load_settings()), LONG_LINES).assessment.examination.comments
    assert "appointment" in comment.quote


def test_a_panel_gives_the_median_and_a_wide_disagreement_is_flagged(shop_file, talkative, configure):
    configure(assessor={"stages": ["examiner"], "panel": ["one", "two", "three", "down"]})
    workspace = Workspace(load_settings())
    talkative.always("down", Status(500))
    for model, level in (("one", "A1"), ("two", "B1"), ("three", "C1")):
        talkative.script(model, opinion(level))
    report = finished(workspace, LONG_LINES)
    assert (report.assessment.examination.band, report.assessment.doubtful) == ("B1", True)

    building.add_anchor(workspace, report, "B2")
    for model in ("one", "two", "three"):
        talkative.script(model, opinion(report.assessment.estimate.band))
    assert not finished(workspace, LONG_LINES).assessment.doubtful
    assert f'B2: ["{LONG_LINES[0]}' in talkative.asked("one")[-1]["messages"][0]["content"]


def test_checks_hold_back_while_a_crowd_waits_for_replies_and_none_is_lost(workspace, talkative):
    learner, release, begun = learners.first(workspace), threading.Event(), threading.Semaphore(0)
    talks = [
        turns.say(workspace, turns.start(workspace, learner, "wet_coat"), LONG_LINES[0]) for _ in range(6)
    ]
    talkative.always("coach", lambda body: begun.release() or Stream([release, proofread()(body)]))
    for number in range(line_checks.CROWD):
        workspace.jobs.start(f"reply/other/{number}", lambda job: release.wait(30))
    for attempt in talks:
        building.finish_in_background(workspace, attempt)
    assert all(begun.acquire(timeout=30) for _ in range(line_checks.CHECKS_IN_A_CROWD))
    assert not begun.acquire(timeout=0.5)
    release.set()
    settle(workspace)
    assert all(line_checks.coach_notes(workspace, attempt) for attempt in talks)
