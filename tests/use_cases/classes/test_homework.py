"""What counts as done, and what a teacher can do to homework over a term."""

import csv
from datetime import UTC, timedelta
from io import BytesIO, StringIO
from zoneinfo import ZoneInfo

import openpyxl
import pytest

from studio.parts import printouts
from tests.sample_school import me, profile, reported
from tests.samples import ASKED, DESCRIBED, HAPPENED, TRICKY, shop
from tutor_core.errors import RehearseError
from tutor_core.learner.profile import Learner
from tutor_core.practice.scene import replay
from tutor_core.records import now
from tutor_core.school import gradebook
from tutor_core.school.accounts import Pass
from tutor_core.school.homework import Assignment, Effort, Rule
from tutor_core.school.roster import Entry
from tutor_core.storage.store import Unavailable
from tutor_core.use_cases import homework, learners
from tutor_core.use_cases.authoring import drafting, review, versions
from tutor_core.use_cases.classes import assignments, enrolment, live_console, marks, rosters, sign_in
from tutor_core.use_cases.classes.assignments import Task
from tutor_core.use_cases.conversations import help, study_plan, turns

pytestmark = pytest.mark.needs_models

DUE = now() + timedelta(7)
IN_EARNEST = [
    "I left my bag on the bus this morning.",
    "It is a small blue backpack.",
    "How much is the fee?",
]


def book(school, room=None):
    return marks.gradebook(school.ada, (room or school.class_a).id)


def statuses(school, room=None):
    found = book(school, room)
    names = {one.learner.id: one.learner.name for one in found.profiles}
    return [{names[who]: one.status for who, one in task.progress.items()} for task in found.homework]


def to_do(seen):
    return [one.assignment.scenario for one in study_plan.plan(seen, me(seen), now()).assignments]


def assigned(school, scenario="lost_bag", **terms):
    assignments.assign(school.tess, scenario, Task(school.class_a.id, DUE, **terms))
    return next(one.assignment for one in book(school).homework if one.assignment.scenario == scenario)


def overdue(school):
    start = now() - timedelta(9)
    for seen in (school.amira, school.bo):
        seen.store.put(me(seen).model_copy(update={"created": start}))
    task = Assignment(
        class_id=school.class_a.id, scenario="lost_bag", title="Bag", at=start, due=start + timedelta(2)
    )
    school.owner.store.put(task)
    return task


def played(seen, scenario, *lines):
    attempt = turns.start(seen, me(seen), scenario)
    for line in lines:
        attempt = turns.answer(seen, turns.say(seen, attempt, line))
    return attempt


def test_only_a_scene_played_in_earnest_is_done_and_a_learner_can_try_again(school):
    reported(school.bo, IN_EARNEST, days_ago=1)
    task = assigned(school)
    assigned(school, "cafe_order", to=[school.bo.viewer.id])
    assert [to_do(one) for one in (school.amira, school.bo, school.chen)] == [
        ["lost_bag"],
        ["lost_bag", "cafe_order"],
        [],
    ]
    reported(school.amira, ["ok", "yes", "no"])
    assert statuses(school) == [{"Amira": "started", "Bo": "to_do"}, {"Bo": "to_do"}]
    reported(school.amira, IN_EARNEST)
    assert (statuses(school)[0]["Amira"], to_do(school.amira)) == ("done", [])
    assignments.change(school.tess, task, DUE, "Take your time.", Rule(goals="all"))
    assert statuses(school)[0]["Amira"] == "started"
    assignments.withdraw(school.tess, task)
    assert to_do(school.bo) == ["cafe_order"]


def test_a_goal_met_by_copying_the_hint_is_not_the_learners_own(talkative, school):
    task, attempt = assigned(school), played(school.amira, "lost_bag")
    for _ in range(3):
        attempt = help.hint(school.amira, attempt)
    attempt = turns.answer(school.amira, turns.say(school.amira, attempt, "I left my bag on the bus."))
    assert len(replay(attempt).met) == 1
    assert homework.still_needed(task, attempt, replay(attempt)) == ["Meet 3 more goals in your own words."]
    assert statuses(school)[0]["Amira"] == "started"


@pytest.mark.parametrize(
    ("rule", "need"),
    [
        (Rule(), None),
        (Rule(goals="all"), "Meet 1 more goal in your own words."),
        (Rule(goals="any", words=50), "Say 20 more words of your own."),
        (Rule(spoken=True), "Speak most of your lines."),
        (Rule(by_ear=True), "Play it with the partner's words hidden."),
        (Rule(unaided=True), "Play it with no help."),
    ],
)
def test_each_rule_says_what_is_still_needed(rule, need):
    effort = Effort(goals=4, met=3, own_goals=3, own_words=30, spoken=False, by_ear=False, help_used=2)
    assert rule.still_needed(effort) == ([need] if need else [])


def test_conditions_are_set_as_the_scene_starts_and_words_that_were_shown_do_not_count(
    audio, talkative, school
):
    assigned(school, "wet_coat", rule=Rule(unaided=True, by_ear=True))
    attempts = [played(seen, "wet_coat", HAPPENED, DESCRIBED) for seen in (school.amira, school.bo)]
    with pytest.raises(RehearseError, match="no help"):
        help.hint(school.amira, attempts[0])
    turns.show_the_words(school.bo, attempts[1])
    for seen, attempt in zip((school.amira, school.bo), attempts, strict=True):
        turns.end(seen, attempt)
    assert statuses(school) == [{"Amira": "done", "Bo": "started"}]


def test_past_its_date_work_is_late_or_missing_unless_the_teacher_allows_for_it(school):
    task, bo = overdue(school), school.bo.viewer.id
    reported(school.amira, IN_EARNEST)
    newcomer = school.enrolled("Dev", school.class_a)
    assert statuses(school) == [{"Amira": "late", "Bo": "missing"}]
    assert (to_do(school.bo), to_do(newcomer), [*book(school).overdue[0].progress]) == (
        ["lost_bag"],
        [],
        [bo],
    )
    assignments.allow(school.tess, task, school.amira.viewer.id, due=DUE)
    assignments.allow(school.tess, task, bo, excused=True)
    assert (statuses(school), to_do(school.bo), book(school).overdue) == (
        [{"Amira": "done", "Bo": "excused"}],
        [],
        [],
    )
    assignments.allow(school.tess, task, bo)
    assignments.change(school.tess, task, DUE, "", Rule())
    assert statuses(school)[0]["Bo"] == "to_do"


def test_a_plan_with_one_bad_part_sets_nothing(school):
    room, draft = school.class_a.id, drafting.duplicate(school.tess, "wet_coat", "Tess")
    for bad, cause in (
        ((draft.id, Task(room, DUE)), "no approved scenario"),
        (("wet_coat", Task(room, now() - timedelta(1))), "has passed"),
        (("wet_coat", Task(room, DUE, [])), "at least one"),
        (("wet_coat", Task(room, DUE, opens=DUE + timedelta(1))), "before it opens"),
        (("wet_coat", Task(room, DUE, rule=Rule(goals="any"))), "how many words"),
        (("wet_coat", Task(school.class_b.id, DUE)), "cannot open"),
    ):
        with pytest.raises(RehearseError, match=cause):
            assignments.assign_all(school.tess, [("lost_bag", Task(room, DUE)), bad])
    assert statuses(school) == []
    assigned(school)
    with pytest.raises(RehearseError, match="already have"):
        assigned(school)


def test_a_sequence_opens_in_turn_and_is_copied_to_next_terms_class(school):
    assigned(school)
    later = Task(
        school.class_a.id, DUE + timedelta(7), opens=DUE, rule=Rule(words=40), instructions="Slowly."
    )
    assignments.assign(school.tess, "cafe_order", later)
    assert to_do(school.amira) == ["lost_bag"]
    rosters.archive(school.tess, school.class_a.id)
    new, first = rosters.create(school.tess, "8A"), now().date() + timedelta(100)
    assert assignments.copy_plan(school.tess, school.class_a.id, new.id, first, UTC) == (2, [])
    copies = [one.assignment for one in book(school, new).homework]
    assert [((one.at.date() - first).days, (one.due.date() - first).days) for one in copies] == [
        (0, 7),
        (7, 14),
    ]
    assert (copies[1].rule.words, copies[1].instructions) == (40, "Slowly.")


def test_homework_stays_playable_when_its_scenario_is_retired_or_made_adult(talkative, school):
    assigned(school, "wet_coat")
    draft = drafting.new_version(school.tess, "wet_coat", "Tess")
    review.approve(school.tess, review.edit(school.tess, draft, shop(audience="adult")), "Tess", "Fine.")
    versions.retire(school.tess, "wet_coat", "Tess")
    assert to_do(school.amira) == ["wet_coat"]
    turns.end(school.amira, attempt := played(school.amira, "wet_coat", HAPPENED, ASKED))
    assert (attempt.scenario.audience, statuses(school)[0]["Amira"]) == ("all", "done")
    with pytest.raises(RehearseError, match="no approved scenario"):
        played(school.chen, "wet_coat")


def test_a_scenario_for_adults_never_reaches_a_class_of_children(talkative, school):
    (draft,) = drafting.import_scenarios(school.tess, [shop(id="wine", audience="adult")], "Tess")
    review.approve(school.tess, draft, "Tess", "Fine.")
    for refused in (lambda: assigned(school, "wine"), lambda: played(school.amira, "wine")):
        with pytest.raises(RehearseError, match="adults"):
            refused()
    assert "wine" not in [one.id for one in homework.offered(school.amira, me(school.amira))]
    assignments.set_audience(school.tess, school.class_a.id, "adult")
    assert assigned(school, "wine") and played(school.amira, "wine")
    with pytest.raises(RehearseError, match="Withdraw"):
        assignments.set_audience(school.tess, school.class_a.id, "all")


def test_a_learner_moves_with_their_history_and_code_and_owes_nothing_from_before(school):
    overdue(school)
    school.owner.store.put(
        Assignment(
            class_id=school.class_b.id,
            scenario="cafe_order",
            title="Cafe",
            at=now() - timedelta(5),
            due=now() - timedelta(1),
        )
    )
    reported(school.amira, IN_EARNEST)
    before, amira = profile(school.amira).results, school.amira.viewer.id
    code = enrolment.move(school.ada, amira, school.class_b.id) or school.codes["Amira"]
    assert sign_in.as_learner(school.visitor, school.class_b.code, code, "tab").startswith(amira)
    with pytest.raises(RehearseError, match="wrong"):
        sign_in.as_learner(school.visitor, school.class_a.code, code, "tab")
    assert learners.profile(school.omar, me(school.amira)).results == before
    assert (statuses(school), statuses(school, school.class_b), to_do(school.amira)) == (
        [{"Bo": "missing"}],
        [{}],
        [],
    )
    terms = marks.terms(school.omar, marks.gradebook(school.omar, school.class_b.id))
    (kept,) = next(one.homework for one in terms if one.profile.learner.id == amira)
    assert kept.progress[amira].status == "late"


def test_a_code_that_the_new_class_has_already_is_replaced(school):
    (own,), (other,) = (school.owner.store.find(Pass, seen.viewer.id) for seen in (school.amira, school.chen))
    school.owner.store.put(other.model_copy(update={"start": own.start}))
    code = enrolment.move(school.ada, own.owner, school.class_b.id)
    assert sign_in.as_learner(school.visitor, school.class_b.code, code, "tab").startswith(own.owner)


def test_an_archived_gradebook_stays_as_it_was_even_after_its_learners_move_on(school):
    task = assigned(school)
    reported(school.amira, IN_EARNEST)
    rosters.archive(school.tess, school.class_a.id)
    reported(school.bo, IN_EARNEST)
    enrolment.move(school.ada, school.amira.viewer.id, school.class_b.id)
    assert (statuses(school), to_do(school.bo), rosters.classes(school.tess)) == (
        [{"Amira": "done", "Bo": "to_do"}],
        [],
        [],
    )
    assert (
        marks.outcome(school.tess, marks.gradebook(school.tess, school.class_a.id).homework[0]).errors == []
    )
    with pytest.raises(RehearseError, match="archived"):
        assignments.withdraw(school.tess, task)
    rosters.archive(school.tess, school.class_a.id, False)
    assert statuses(school) == [{"Amira": "done", "Bo": "done"}]


def test_next_terms_roster_brings_learners_back_with_their_history(school):
    entries = [Entry(name="Amira", student_id="71")]
    enrolment.enrol(school.tess, school.class_a.id, entries)
    reported(school.amira)
    rosters.archive(school.tess, school.class_a.id)
    new = rosters.create(school.tess, "8A")
    assert [*enrolment.enrol(school.tess, new.id, entries)] == [school.amira.viewer.id]
    assert len(book(school, new).profiles[0].results) == 1


def test_a_double_click_makes_one_class_and_a_teacher_shares_theirs(school):
    made = rosters.create(school.tess, "8A")
    assert rosters.create(school.tess, "8A") == made != rosters.create(school.omar, "8A")
    rosters.change_teachers(school.tess, made.id, added=[school.omar.viewer.id])
    assert [one.name for one in rosters.classes(school.omar)] == ["7B", "8A", "8A"]
    with pytest.raises(RehearseError, match="You would lose"):
        rosters.change_teachers(school.tess, made.id, removed=[school.tess.viewer.id])


def test_a_roster_is_matched_by_student_id_and_enrolled_whole_or_not_at_all(school, monkeypatch):
    room, store = school.class_a.id, school.owner.store
    twins = [Entry(name="Amira", student_id="1"), Entry(name="Amira", student_id="2")]
    assert len(enrolment.enrol(school.tess, room, [*twins, twins[1]])) == 1
    assert enrolment.enrol(school.tess, room, [Entry(name="Mira", student_id="1")]) == {}
    before, put = store.find(Learner), store.put

    def until_the_disk_fills(record):
        if isinstance(record, Pass) and len(store.find(Pass)) > len(before):
            raise Unavailable("The disk is full.")
        put(record)

    monkeypatch.setattr(store, "put", until_the_disk_fills)
    with pytest.raises(RehearseError, match="full"):
        enrolment.enrol(school.tess, room, [Entry(name=name) for name in ("Dev", "Eli", "Fay")])
    assert len(store.find(Learner)) == len(store.find(Pass)) == len(before)


def test_a_paused_class_stays_paused_on_one_card(talkative, school):
    first = played(school.amira, "wet_coat")
    live_console.pause_class(school.tess, school.class_a.id)
    assert played(school.amira, "cafe_order").id == first.id
    assert replay(played(school.bo, "cafe_order")).paused
    assert [one.signs for one in live_console.running(school.tess, school.class_a.id)] == [("paused",)] * 2
    live_console.pause_class(school.tess, school.class_a.id, False)
    assert not replay(played(school.bo, "wet_coat")).paused
    with pytest.raises(RehearseError, match="Nobody is practising"):
        live_console.send_hint(school.omar, [], "Go on.")


def test_the_gradebook_opens_with_every_name_as_text_and_local_times(school):
    report = reported(school.enrolled("=1+1", school.class_a))
    enrolment.enrol(school.tess, school.class_a.id, [Entry(name="张伟\ufffe", student_id="0071")])
    assigned(school, "cafe_order")
    zone, (_, profiles, tasks) = ZoneInfo("Asia/Shanghai"), book(school)
    sheets = openpyxl.load_workbook(BytesIO(gradebook.as_workbook(profiles, tasks, zone)))
    names = [(cell.value, cell.data_type) for cell in sheets["Learners"]["A"][1:]]
    assert names == [("Amira", "s"), ("Bo", "s"), ("=1+1", "s"), ("张伟", "s")]
    name, when, *_ = sheets["Conversations"][2]
    assert (name.data_type, when.value.hour) == ("s", report.at.astimezone(zone).hour)
    rows = [*csv.DictReader(StringIO(gradebook.as_csv(profiles, tasks, zone).decode("utf-8-sig")))]
    assert [(row["Learner"], row["Student id"]) for row in rows[2:]] == [("'=1+1", ""), ("张伟", "0071")]
    assert (rows[2]["CEFR"], [*rows[2].values()][-1]) == (report.assessment.estimate.band, "to do")


def test_printouts_have_a_part_for_each_learner_with_text_as_typed(school):
    reported(school.enrolled(TRICKY, school.class_a))
    assigned(school)
    reports = printouts.reports(marks.terms(school.tess, book(school)), "7A", UTC)
    slips = printouts.slips(school.class_a, {TRICKY: "ABCD-EFGH"}, "http://127.0.0.1")
    cards = printouts.role_cards(shop(setting=TRICKY))
    assert (reports.count("<section>"), reports.count("<circle"), reports.count("Left on the bus")) == (
        3,
        1,
        3,
    )
    assert school.class_a.code in slips and "ABCD-EFGH" in slips and "<svg" in slips
    assert cards.index("Describe your coat") < cards.index("You are Noor") < cards.index("Delivery costs $5.")
    assert all("&lt;img" in page and "<img" not in page for page in (reports, slips, cards))
