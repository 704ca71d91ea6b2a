"""Setting a course for a class, and following one alone."""

from datetime import date, timedelta, tzinfo
from typing import NamedTuple

from tutor_core.errors import RehearseError
from tutor_core.learner.profile import Learner, Profile
from tutor_core.scenario.course import Unit
from tutor_core.school.homework import Effort, Rule
from tutor_core.use_cases import homework, learners
from tutor_core.use_cases.classes import assignments, rosters
from tutor_core.use_cases.classes.assignments import Task
from tutor_core.use_cases.courses import keeping
from tutor_core.use_cases.courses.keeping import Listed
from tutor_core.use_cases.workspace import Workspace

A_WEEK, LONGEST_UNIT = 7, 60
_USUAL = Rule()


class Following(NamedTuple):
    listed: Listed
    done: list[Unit]
    left: list[Unit]


def assign(
    workspace: Workspace,
    course_id: str,
    class_id: str,
    first_day: date,
    zone: tzinfo,
    days: int = A_WEEK,
    rule: Rule = _USUAL,
) -> int:
    """Sets every unit or none. Each is open for `days`, and the next opens as it falls due. Returns how many."""
    listed, school_class = keeping.get(workspace, course_id), rosters.active(workspace, class_id)
    if not listed.is_ready:
        raise RehearseError(
            f"Some scenarios of “{listed.course.title}” are not approved, so it cannot be set yet."
        )
    if listed.is_for_adults and school_class.audience != "adult":
        raise RehearseError(
            f"“{listed.course.title}” is for adults, and {school_class.name} is not a class of adults."
        )
    if not 1 <= days <= LONGEST_UNIT:
        raise RehearseError(f"A unit can last from 1 to {LONGEST_UNIT} days.")
    plan = []
    for place, unit in enumerate(listed.course.units):
        opens = first_day + timedelta(place * days)
        due = assignments.due_on(opens + timedelta(days - 1), zone)
        plan.append(
            (unit.scenario, Task(class_id, due, None, assignments.opening_on(opens, zone), rule, unit.aim))
        )
    return assignments.assign_all(workspace, plan)


def offered(workspace: Workspace, learner: Learner) -> list[Listed]:
    """The courses to follow alone. A learner in a class follows their teacher's."""
    if homework.class_of(workspace, learner):
        return []
    return [one for one in keeping.everything(workspace) if one.is_ready]


def follow(workspace: Workspace, learner: Learner, course_id: str | None) -> Learner:
    return learners.update(
        workspace, learner, course=course_id and keeping.get(workspace, course_id).course.id
    )


def following(workspace: Workspace, profile: Profile) -> Following | None:
    """How far the learner is in their course. A unit is done as homework is, and a retired one is passed over."""
    if profile.learner.class_id or not profile.learner.course:
        return None
    passed = {one.scenario for one in profile.results if not _USUAL.still_needed(Effort.of(one))}
    for listed in keeping.everything(workspace):
        if listed.course.id == profile.learner.course:
            units = [one for one in listed.course.units if one.scenario in listed.approved]
            return Following(
                listed,
                [one for one in units if one.scenario in passed],
                [one for one in units if one.scenario not in passed],
            )
    return None
