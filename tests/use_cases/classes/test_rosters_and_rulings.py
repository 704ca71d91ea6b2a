from datetime import UTC, timedelta
from io import BytesIO
from zoneinfo import ZoneInfo

import openpyxl
import pytest

from studio.parts import charts, printouts
from tests.sample_school import LINES, SLIP, first_correction, me, profile, reported
from tests.samples import TRICKY
from tutor_core.assessment.examiner import Examination
from tutor_core.errors import RehearseError
from tutor_core.records import now
from tutor_core.school.classes import Assignment, groups
from tutor_core.use_cases import concerns, learners
from tutor_core.use_cases.authoring import drafting
from tutor_core.use_cases.classes import assignments, rosters
from tutor_core.use_cases.conversations import notebook, study_plan, turns
from tutor_core.use_cases.reports import building, rulings

pytestmark = pytest.mark.needs_models

DUE = now() + timedelta(7)


def statuses(school):
    found = rosters.profiles(school.tess, school.class_a.id)
    names = {one.learner.id: one.learner.name for one in found}
    return [
        {names[who]: status for who, status in task.statuses.items()}
        for task in assignments.homework(school.tess, school.class_a.id, found)
    ]


def to_do(seen):
    return [task.scenario for task in study_plan.plan(seen, me(seen), now()).assignments]


def waiting(school):
    found = rulings.queue(school.tess, rosters.profiles(school.tess, school.class_a.id))
    return [(item.learner.name, item.needs) for item in found]


def test_work_goes_to_a_class_or_to_chosen_learners_until_it_is_done_or_withdrawn(school):
    room = school.class_a.id
    reported(school.bo, days_ago=1)
    assignments.assign(school.tess, room, "lost_bag", DUE)
    assignments.assign(school.tess, room, "cafe_order", DUE - timedelta(1), [school.bo.viewer.id])
    assert [to_do(one) for one in (school.amira, school.bo, school.chen)] == [
        ["lost_bag"],
        ["cafe_order", "lost_bag"],
        [],
    ]
    reported(school.amira)
    reported(school.bo, ["Hello."])
    assert statuses(school) == [{"Amira": "done", "Bo": "to do"}, {"Bo": "to do"}]
    assert to_do(school.amira) == []
    assignments.withdraw(school.tess, room, assignments.homework(school.tess, room, [])[1].assignment.id)
    assert to_do(school.bo) == ["lost_bag"]


def test_past_its_date_work_is_late_or_missing_but_not_for_one_who_joined_since(school):
    start = now() - timedelta(9)
    for seen in (school.amira, school.bo):
        seen.store.put(me(seen).model_copy(update={"created": start}))
    task = {"class_id": school.class_a.id, "scenario": "lost_bag", "title": "Bag"}
    school.owner.store.put(Assignment(**task, at=start, due=start + timedelta(2)))
    reported(school.amira)
    newcomer = school.enrolled("Dev", school.class_a)
    assert statuses(school) == [{"Amira": "late", "Bo": "missing"}]
    assert (to_do(school.bo), to_do(newcomer)) == (["lost_bag"], [])


def test_a_bad_assignment_is_refused(school):
    draft = drafting.duplicate(school.tess, "wet_coat", "Tess")
    assignments.assign(school.tess, school.class_a.id, "lost_bag", DUE)
    for arguments, cause in (
        ((draft.id, DUE), "no approved scenario"),
        (("wet_coat", now() - timedelta(1)), "has passed"),
        (("wet_coat", DUE, []), "at least one"),
        (("lost_bag", DUE), "already have"),
    ):
        with pytest.raises(RehearseError, match=cause):
            assignments.assign(school.tess, school.class_a.id, *arguments)
    assert len(statuses(school)) == 1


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


def test_the_gradebook_opens_with_every_name_as_text_and_local_times(school):
    report = reported(school.enrolled("=1+1", school.class_a))
    school.enrolled("张伟", school.class_a)
    assignments.assign(school.tess, school.class_a.id, "cafe_order", DUE)
    zone = ZoneInfo("Asia/Shanghai")
    book = openpyxl.load_workbook(BytesIO(assignments.gradebook(school.tess, school.class_a.id, zone)))
    names = [(cell.value, cell.data_type) for cell in book["Learners"]["A"][1:]]
    assert names == [("Amira", "s"), ("Bo", "s"), ("=1+1", "s"), ("张伟", "s")]
    row = [cell.value for cell in book["Learners"][4]]
    assert (row[1], row[3], row[-1]) == (report.assessment.estimate.band, 1, "to do")
    name, when, *_ = book["Conversations"][2]
    assert (name.data_type, when.value.hour) == ("s", report.at.astimezone(zone).hour)


def test_printouts_have_a_part_for_each_learner_with_names_as_typed(school):
    reported(school.enrolled(TRICKY, school.class_a), LINES)
    sheets = printouts.sheets(rosters.profiles(school.tess, school.class_a.id), UTC)
    slips = printouts.slips(school.class_a, {TRICKY: "ABCD-EFGH"}, "http://127.0.0.1")
    assert (sheets.count("<section>"), sheets.count("<circle")) == (3, 1)
    assert school.class_a.code in slips and "ABCD-EFGH" in slips
    assert all("&lt;img" in page and "<img" not in page for page in (sheets, slips))


def test_a_disputed_goal_waits_for_the_teacher_whose_tick_changes_the_score_and_the_homework(school):
    def standing():
        (result,) = profile(school.amira).results
        (task,) = assignments.homework(school.tess, school.class_a.id, [profile(school.amira)])
        return result.goals_met, result.scores["task"], task.statuses[report.owner]

    assignments.assign(school.tess, school.class_a.id, "lost_bag", now() + timedelta(7))
    report = reported(school.amira, ["Good afternoon."], days_ago=-1)
    assert standing() == (0, 0, "to do")
    rulings.dispute_objective(school.amira, report, 1)
    assert (waiting(school), standing()) == ([("Amira", ["dispute"])], (0, 0, "to do"))
    with pytest.raises(RehearseError, match="already"):
        rulings.dispute_objective(school.amira, report, 1)
    rulings.set_objective(school.tess, report, 1, True)
    assert (waiting(school), standing()) == ([], (1, 25, "done"))
    rulings.set_objective(school.tess, report, 1, False)
    assert standing() == (0, 0, "to do")


def test_a_learner_with_no_teacher_changes_a_tick_and_can_change_it_back(workspace):
    report = reported(workspace, ["Good afternoon."])
    for expected in (1, 0):
        rulings.dispute_objective(workspace, report, 0)
        assert profile(workspace).results[0].goals_met == expected
