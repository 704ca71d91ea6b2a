"""Setting a scenario for a class or some of its learners, and the gradebook of what they did."""

from collections.abc import Sequence
from datetime import date, datetime, time, timedelta, tzinfo
from typing import NamedTuple

from tutor_core.errors import RehearseError
from tutor_core.learner.profile import Profile
from tutor_core.records import NOBODY, now
from tutor_core.school import classes as school
from tutor_core.school.classes import Assignment, Homework
from tutor_core.school.gradebook import gradebook as workbook
from tutor_core.use_cases.classes.rosters import get, members, profiles
from tutor_core.use_cases.permissions import require
from tutor_core.use_cases.workspace import Workspace


class Audience(NamedTuple):
    class_id: str
    due: datetime
    to: Sequence[str] | None
    """The learners' ids, or None for the whole class."""


def assign(
    workspace: Workspace, class_id: str, scenario_id: str, due: datetime, to: Sequence[str] | None = None
) -> None:
    """Sets a scenario for the learners with these ids, or for the whole class and whoever joins it later."""
    require_possible(workspace, class_id, due, to)
    scenario = workspace.library.get(scenario_id)
    task = Assignment(class_id=class_id, scenario=scenario.id, title=scenario.title, due=due)
    given = workspace.store.find(Assignment, None, class_id)
    have = {one.owner for one in given if (one.scenario, one.due) == (scenario.id, due)}
    if NOBODY in have or not (owners := {*(to or [NOBODY])} - have):
        raise RehearseError("They already have this assignment, with the same due date.")
    for owner in owners:
        workspace.store.put(task.model_copy(update={"owner": owner}))


def withdraw(workspace: Workspace, class_id: str, assignment_id: str) -> None:
    get(workspace, class_id)
    for one in workspace.store.find(Assignment, None, class_id):
        if one.id == assignment_id:
            workspace.store.remove(one)


def homework(workspace: Workspace, class_id: str, of: Sequence[Profile]) -> list[Homework]:
    get(workspace, class_id)
    return school.homework(workspace.store.find(Assignment, None, class_id), of, now())


def gradebook(workspace: Workspace, class_id: str, zone: tzinfo) -> bytes:
    found = profiles(workspace, class_id)
    return workbook(found, homework(workspace, class_id, found)[::-1], zone)


def due_on(day: date, zone: tzinfo) -> datetime:
    """The moment at which work for that day is due: its end, in the teacher's time zone."""
    return datetime.combine(day, time.max, zone)


def usual_due_day(zone: tzinfo) -> date:
    return now().astimezone(zone).date() + timedelta(7)


def require_possible(workspace: Workspace, class_id: str, due: datetime, to: Sequence[str] | None) -> None:
    """Raises unless the viewer can set work for these learners, with this due time."""
    require({*(to or ())} <= {learner.id for learner in members(workspace, class_id)})
    if to is not None and not to:
        raise RehearseError("Choose at least one learner.")
    if due < now():
        raise RehearseError("The due date has passed. Choose today or a later day.")
