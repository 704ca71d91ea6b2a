"""Who may do what to Amira's work and to her class, checked in the core."""

from datetime import timedelta
from types import SimpleNamespace

import pytest

from tests.sample_school import PASSWORD, SLIP, first_correction, me, profile, reported
from tutor_core.records import now
from tutor_core.school.homework import Rule
from tutor_core.school.roster import Entry
from tutor_core.use_cases import concerns, homework, learners
from tutor_core.use_cases.authoring import drafting, review
from tutor_core.use_cases.classes import (
    assignments,
    enrolment,
    live_console,
    marks,
    privacy,
    rosters,
    sign_in,
)
from tutor_core.use_cases.classes.assignments import Task
from tutor_core.use_cases.conversations import help, notebook, study_plan, turns
from tutor_core.use_cases.permissions import Forbidden
from tutor_core.use_cases.reports import building, line_checks, rulings, second_try

# A visitor, her classmate, a learner and the teacher of another class, herself, her teacher, the admin.
EVERYONE = ("visitor", "bo", "chen", "omar", "amira", "tess", "ada")
SELF, TEACHERS, ADMIN = {"amira"}, {"tess", "ada"}, {"ada"}
READERS, STAFF = SELF | TEACHERS, TEACHERS | {"omar"}
DUE = now() + timedelta(7)

TABLE = {
    "open her record": (READERS, lambda w, x: learners.get(w, x.her.id)),
    "read her profile": (READERS, lambda w, x: learners.profile(w, x.her)),
    "read her slips": (READERS, lambda w, x: learners.slips(w, x.profile, "agreement")),
    "read her transcript": (READERS, lambda w, x: turns.load(w, x.her, x.report.id)),
    "read her report": (READERS, lambda w, x: building.saved_report(w, x.her, x.report.id)),
    "read her coach's notes": (READERS, lambda w, x: line_checks.coach_notes(w, x.attempt)),
    "read her remarks": (READERS, lambda w, x: learners.remarks(w, x.her.id)),
    "read her plan": (READERS, lambda w, x: study_plan.plan(w, x.her, now())),
    "read her notebook": (READERS, lambda w, x: notebook.cards(w, x.her)),
    "export her data": (READERS, lambda w, x: privacy.export(w, x.her)),
    "set her goal": (READERS, lambda w, x: learners.update(w, x.her, weekly_goal=5)),
    "move her to no class": (set(), lambda w, x: learners.update(w, x.her, class_id=None)),
    "stop her data expiring": (set(), lambda w, x: learners.update(w, x.her, kind="solo")),
    "start as her": (SELF, lambda w, x: turns.start(w, x.her, "wet_coat")),
    "speak as her": (SELF, lambda w, x: turns.say(w, x.attempt, "Hello.")),
    "take her hint": (SELF, lambda w, x: help.hint(w, x.attempt)),
    "end her attempt": (SELF, lambda w, x: turns.end(w, x.attempt)),
    "save her a word": (SELF, lambda w, x: notebook.save_word(w, x.her, "strap", "a band")),
    "review her card": (SELF, lambda w, x: notebook.review(w, x.card, "good")),
    "discard her card": (SELF, lambda w, x: notebook.discard(w, x.card)),
    "retry her line": (SELF, lambda w, x: second_try.retry(w, x.report, x.line, SLIP)),
    "dispute": (SELF, lambda w, x: rulings.dispute(w, x.report, x.key)),
    "strike": (TEACHERS, lambda w, x: rulings.rule_on(w, x.report, x.key, True)),
    "override her level": (TEACHERS, lambda w, x: rulings.override_level(w, x.report, "C1")),
    "override a score": (TEACHERS, lambda w, x: rulings.override_score(w, x.report, "task", 99)),
    "comment": (TEACHERS, lambda w, x: rulings.comment(w, x.report, "Good.")),
    "accept a doubtful level": (
        TEACHERS,
        lambda w, x: rulings.accept_doubtful_level(w, x.her.id, x.report.id),
    ),
    "read her flags": (TEACHERS, lambda w, x: concerns.unseen(w, x.her.id)),
    "dispute a goal": (SELF, lambda w, x: rulings.dispute_objective(w, x.report, 0)),
    "tick a goal": (TEACHERS, lambda w, x: rulings.set_objective(w, x.report, 0, True)),
    "make an example": (TEACHERS, lambda w, x: building.add_anchor(w, x.report, "B1")),
    "see the queue": (TEACHERS, lambda w, x: rulings.queue(w, [x.profile])),
    "rename her": (TEACHERS, lambda w, x: learners.update(w, x.her, name="Mira")),
    "reset her code": (TEACHERS, lambda w, x: sign_in.issue_code(w, x.her)),
    "open the class": (TEACHERS, lambda w, x: rosters.profiles(w, x.room)),
    "rename the class": (TEACHERS, lambda w, x: rosters.rename(w, x.room, "8A")),
    "enrol": (TEACHERS, lambda w, x: enrolment.enrol(w, x.room, [Entry(name="Dev")])),
    "assign": (TEACHERS, lambda w, x: assignments.assign(w, "lost_bag", Task(x.room, now() + timedelta(7)))),
    "assign to another class's learner": (
        set(),
        lambda w, x: assignments.assign(w, "lost_bag", Task(x.room, DUE, [x.stranger])),
    ),
    "open the gradebook": (TEACHERS, lambda w, x: marks.gradebook(w, x.room)),
    "change homework": (TEACHERS, lambda w, x: assignments.change(w, x.task, DUE, "Go slowly.", Rule())),
    "excuse her": (TEACHERS, lambda w, x: assignments.allow(w, x.task, x.her.id, excused=True)),
    "excuse another class's learner": (set(), lambda w, x: assignments.allow(w, x.task, x.stranger, True)),
    "read her homework": (READERS, lambda w, x: homework.given(w, x.profile)),
    "add a correction": (
        TEACHERS,
        lambda w, x: rulings.add_correction(w, x.report, 1, "train", "bus", "word_choice"),
    ),
    "print her slip again": (TEACHERS, lambda w, x: sign_in.spare_code(w, x.her)),
    "pause the class": (TEACHERS, lambda w, x: live_console.pause_class(w, x.room, False)),
    "change her student id": (set(), lambda w, x: learners.update(w, x.her, student_id="1")),
    "make a class": (STAFF, lambda w, x: rosters.create(w, "9C")),
    "author": (STAFF, lambda w, x: drafting.duplicate(w, "wet_coat", "")),
    "review": (STAFF, lambda w, x: review.queue(w)),
    "list accounts": (ADMIN, lambda w, x: sign_in.accounts(w)),
    "add an account": (ADMIN, lambda w, x: sign_in.add_account(w, "Eve", "admin", PASSWORD)),
    "reset a password": (ADMIN, lambda w, x: sign_in.reset_password(w, "Tess", PASSWORD)),
    "expire": (ADMIN, lambda w, x: privacy.expire(w)),
    "get a setup code": (set(), lambda w, x: sign_in.issue_setup_code(w)),
    "find a learner by name": (set(), lambda w, x: learners.named(w, "Amira")),
}
# These leave nothing for the next person to try, so each that is allowed gets a school of its own.
LAST = {
    "erase her": (TEACHERS, lambda w, x: privacy.erase(w, x.her)),
    "erase the class": (TEACHERS, lambda w, x: privacy.erase_class(w, x.room)),
    "choose the class's teachers": (TEACHERS, lambda w, x: rosters.change_teachers(w, x.room, ["someone"])),
    "withdraw": (TEACHERS, lambda w, x: assignments.withdraw(w, x.task)),
    "archive the class": (TEACHERS, lambda w, x: rosters.archive(w, x.room)),
    "move her to Omar's class": (ADMIN, lambda w, x: enrolment.move(w, x.her.id, x.other_room)),
    "remove an account": (ADMIN, lambda w, x: sign_in.remove_account(w, x.account)),
}


@pytest.fixture
def things(school, talkative):
    her, report = me(school.amira), reported(school.amira)
    assignments.assign(school.tess, "cafe_order", Task(school.class_a.id, DUE))
    return SimpleNamespace(
        task=marks.gradebook(school.tess, school.class_a.id).homework[0].assignment,
        other_room=school.class_b.id,
        her=her,
        report=report,
        key=first_correction(report),
        line=report.assessment.evidence.lines[1],
        attempt=turns.start(school.amira, her, "wet_coat"),
        profile=profile(school.amira),
        card=notebook.cards(school.amira, her)[0],
        room=school.class_a.id,
        stranger=school.chen.viewer.id,
        account=sign_in.accounts(school.ada)[-1],
    )


def stored(home):
    return {path: path.read_bytes() for path in home.rglob("*.json")}


def allowed(action, seen, things, home):
    seen.meter.write()  # Or its timer would, in the middle of the action.
    before = stored(home)
    try:
        action(seen, things)
    except Forbidden:
        assert stored(home) == before
        return False
    return True


@pytest.mark.needs_models
def test_each_role_can_do_only_what_the_table_says(school, things, home):
    found = {
        name: {who for who in EVERYONE if allowed(action, getattr(school, who), things, home)}
        for name, (_, action) in TABLE.items()
    }
    assert found == {name: who for name, (who, _) in TABLE.items()}


@pytest.mark.parametrize(("name", "who"), [(name, who) for name in LAST for who in sorted(LAST[name][0])])
@pytest.mark.needs_models
def test_what_cannot_be_undone_is_for_her_teachers_or_the_admin(school, things, home, name, who):
    may, action = LAST[name]
    assert not any(allowed(action, getattr(school, other), things, home) for other in {*EVERYONE} - may)
    before = stored(home)
    action(getattr(school, who), things)
    assert stored(home) != before


def test_lists_hold_only_ones_own_learners_and_classes(school):
    def seen(who):
        view = getattr(school, who)
        return [one.name for one in (*learners.everyone(view), *rosters.classes(view))]

    assert {who: seen(who) for who in EVERYONE} == {
        "visitor": [],
        "amira": ["Amira"],
        "bo": ["Bo"],
        "chen": ["Chen"],
        "tess": ["Amira", "Bo", "7A"],
        "omar": ["Chen", "7B"],
        "ada": ["Amira", "Bo", "Chen", "7A", "7B"],
    }


def test_a_class_that_changes_hands_takes_its_learners_with_it(school):
    rosters.change_teachers(school.ada, school.class_a.id, [school.omar.viewer.id], [school.tess.viewer.id])
    assert learners.get(school.omar, school.amira.viewer.id).name == "Amira"
    with pytest.raises(Forbidden):
        learners.get(school.tess, school.amira.viewer.id)
