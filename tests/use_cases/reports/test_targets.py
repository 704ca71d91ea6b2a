"""Did the lesson work? From the coach's checks to the report, the notebook and the weak points."""

import json
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from studio.cli.reports import assessment_json
from tests import coaching
from tests.coaching import proofread
from tests.loopback import Status
from tests.readings import by_line, meaning
from tests.sample_school import first_correction, me, profile, reported
from tests.samples import SHOP
from tutor_core.assessment.corrections import Checked, Place, check_by_rules
from tutor_core.assessment.evidence import Evidence, mark
from tutor_core.assessment.report import without_quotations
from tutor_core.assessment.targets import phrase_uses
from tutor_core.language.transcript import Turn
from tutor_core.learner.notebook import Card
from tutor_core.learner.weak_points import key_fixes
from tutor_core.llm.failures import ModelOutage
from tutor_core.settings import load_settings
from tutor_core.use_cases import learners
from tutor_core.use_cases.conversations import help, notebook, turns
from tutor_core.use_cases.reports import building, rulings
from tutor_core.use_cases.workspace import Workspace

RIGHT, WRONG, SORRY = (
    "I came here and got two receipts.",
    "Then I go home with wrong coat.",
    "Sadly it is torn.",
)
FOREIGN = "wo ke sou san tian le"


@pytest.fixture
def studio(talkative, configure, shop_file):
    own = {"Give bad news": ["I'm afraid it is sold."]}
    changes = {
        "targets": ["past_simple", "conditionals"],
        "own_targets": own,
        "vocabulary": ["receipt", "refund"],
    }
    shop_file.write_text(json.dumps(SHOP | changes))
    configure(reader={"model": "reader"})
    talkative.always("reader", by_line({FOREIGN: meaning("foreign")}))
    fixes = ("go", "went", "past_simple"), ("with wrong", "with the wrong", "articles")
    replies = {
        RIGHT: proofread(uses=["past_simple"]),
        WRONG: proofread("Then I went home with the wrong coat.", *fixes, uses=["past_simple"]),
        SORRY: proofread(uses=["Give bad news"]),
    }
    talkative.always("coach", coaching.by_line(replies))
    with Workspace(load_settings()) as workspace:
        yield workspace


def played(workspace, *lines):
    attempt = turns.start(workspace, me(workspace), "wet_coat")
    for text in lines:
        turns.answer(workspace, turns.say(workspace, attempt, text))
    return turns.end(workspace, attempt)


def finished(workspace, *lines):
    building.finish(workspace, attempt := played(workspace, *lines))
    return building.report_on(workspace, attempt)


def test_the_report_counts_each_target_with_the_learners_lines(studio):
    report = finished(studio, RIGHT, WRONG, SORRY)
    found = assessment_json(report.assessment)
    assert found["targets"] == [
        {"skill": "past_simple", "right": 1, "chances": 2},
        {"skill": "conditionals", "right": 0, "chances": 0},
        {"skill": "Give bad news", "right": 1, "chances": 1},
    ]
    assert found["phrases"] == [{"phrase": "receipt", "used": True}, {"phrase": "refund", "used": False}]
    past = report.assessment.targets[0]
    assert (past.right_lines, past.wrong_lines) == ((RIGHT,), (WRONG,))
    assert [slip.correction.skill for slip in key_fixes(report)] == ["past_simple", "articles"]
    assert (
        profile(studio).results[0].errors["past_simple"],
        profile(studio).results[0].chances["past_simple"],
    ) == (1, 2)
    expired = without_quotations(report)
    assert expired.assessment.targets[0].right == 1 and "receipts" not in expired.model_dump_json()


def test_a_struck_correction_counts_as_right(studio):
    report = finished(studio, RIGHT, WRONG)
    rulings.dispute(studio, report, first_correction(report), "")
    (ruled,) = learners.reports(studio, report.owner, [report.id])
    assert (ruled.assessment.targets[0].right, ruled.assessment.targets[0].chances) == (2, 2)


def test_an_outage_neither_cures_a_weak_point_nor_adds_to_it(studio, talkative):
    finished(studio, WRONG)
    before = profile(studio).weak_points
    talkative.always("coach", Status(500))
    for _ in range(2):
        with pytest.raises(ModelOutage):
            building.finish(studio, played(studio, RIGHT, "She have a coat."))
    assert profile(studio).weak_points == before != ()


def test_a_report_is_not_marked_again_when_nothing_new_was_checked(studio):
    building.finish(studio, attempt := played(studio, RIGHT, WRONG))
    report = building.report_on(studio, attempt)
    studio.store.put(
        stored := report.model_copy(
            update={"assessment": report.assessment.model_copy(update={"focus": "Old."})}
        )
    )
    building.finish(studio, attempt)
    assert building.report_on(studio, attempt) == stored


@pytest.mark.parametrize(
    ("phrase", "line", "used"),
    [
        ("pick up", "I picked it up.", True),
        ("be allergic to", "I'm allergic to nuts.", True),
        ("I'd like", "I would like tea.", True),
        ("pull your weight", "She pulls her weight.", True),
        ("hand in", "My hand is not very often in pain.", False),
    ],
)
def test_a_useful_phrase_counts_in_any_form(phrase, line, used):
    lines = mark([Turn(speaker="learner", text=line)], {})
    evidence = Evidence(level="A2", vocabulary=(phrase,), lines=lines, own=(line,), objectives=())
    assert phrase_uses(evidence)[0].used == used


def test_two_short_lines_get_no_scores(studio):
    found = finished(studio, RIGHT + " " + SORRY, WRONG).assessment
    assert [one.score for one in found.dimensions[:4]] == [None] * 4


@pytest.mark.parametrize("text", ["我咳嗽三天了", FOREIGN])
def test_check_says_that_a_line_is_not_english_and_helps(studio, talkative, text):
    talkative.always("coach", json.dumps({"sentence": "I have had a cough for three days."}))
    attempt = help.check_before_sending(studio, turns.start(studio, me(studio), "wet_coat"), text)
    assert attempt.events[-1].text == "This is not English. You can say: I have had a cough for three days."


@pytest.mark.needs_models
def test_a_card_tests_only_what_was_fixed_if_the_line_is_still_wrong(workspace):
    def check(text):
        (plural,) = check_by_rules("I bought two book.")
        fix = plural.model_copy(update={"start": 16, "end": 20})
        return Checked(corrections=(fix,), unfixed=(Place(start=7, end=11, quote="have"),), partial=True)

    reported(workspace, ["Inside have two book and my key."], check=check)
    (card,) = notebook.cards(workspace, me(workspace))
    assert (card.front, card.back) == ("Fix only “book”: Inside have two book and my key.", "book → books")


def test_a_card_is_due_for_the_whole_of_its_day_where_the_learner_is():
    card = Card(kind="word", front="fee", back="money", added=datetime(2026, 5, 4, 14, tzinfo=UTC))
    morning = datetime(2026, 5, 4, 0, 5, tzinfo=ZoneInfo("Asia/Shanghai"))
    assert card.is_due(morning) and not card.is_due(morning - timedelta(minutes=10))
