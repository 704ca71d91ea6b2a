"""Use cases for running a class: its learners, assignments and gradebook."""

from collections import Counter
from collections.abc import Sequence
from datetime import datetime, tzinfo

from tutor_core import learners, signing_in
from tutor_core.errors import RehearseError
from tutor_core.language.intents import plain
from tutor_core.learner.profile import Learner, Profile
from tutor_core.permissions import leads, require, require_admin, require_staff
from tutor_core.records import NOBODY, new_id, now
from tutor_core.school import classes as school
from tutor_core.school.accounts import new_code
from tutor_core.school.classes import Assignment, Homework, SchoolClass
from tutor_core.school.gradebook import gradebook as workbook
from tutor_core.school.roster import MAX_LEARNERS, Entry
from tutor_core.workspace import Workspace


def classes(workspace: Workspace) -> list[SchoolClass]:
    """The viewer's own."""
    found = [one for one in workspace.store.find(SchoolClass) if leads(workspace, one)]
    return sorted(found, key=lambda one: (one.sample, plain(one.name)))


def get(workspace: Workspace, class_id: str) -> SchoolClass:
    require_staff(workspace)
    found = workspace.store.get(SchoolClass, NOBODY, class_id)
    require(leads(workspace, found))
    return found


def create(workspace: Workspace, name: str, sample: bool = False) -> SchoolClass:
    require_staff(workspace)
    with workspace.store.exclusive("classes"):
        taken = {one.code for one in workspace.store.find(SchoolClass)}
        while (code := new_code(6)) in taken:
            continue
        made = SchoolClass(name=_checked(name), code=code, teachers=(workspace.viewer.id,), sample=sample)
        workspace.store.put(made)
    return made


def rename(workspace: Workspace, class_id: str, name: str) -> None:
    get(workspace, class_id)
    change = {"name": _checked(name)}
    workspace.store.update(SchoolClass, NOBODY, class_id, lambda one: one.model_copy(update=change))


def set_teachers(workspace: Workspace, class_id: str, account_ids: Sequence[str]) -> None:
    require_admin(workspace)
    change = {"teachers": tuple(account_ids)}
    workspace.store.update(SchoolClass, NOBODY, class_id, lambda one: one.model_copy(update=change))


def members(workspace: Workspace, class_id: str) -> list[Learner]:
    get(workspace, class_id)
    return [learner for learner in learners.everyone(workspace) if learner.class_id == class_id]


def profiles(workspace: Workspace, class_id: str) -> list[Profile]:
    return [learners.profile(workspace, learner) for learner in members(workspace, class_id)]


def enrol(workspace: Workspace, class_id: str, entries: Sequence[Entry]) -> dict[str, str]:
    """The new learners' codes, by id. Names that the class has are skipped, so a list can be sent twice."""
    if get(workspace, class_id).sample:
        raise RehearseError("The sample class takes no real learners. Make a class of your own.")
    with workspace.store.exclusive("learners"):
        present, new = Counter(plain(one.name) for one in members(workspace, class_id)), []
        room = MAX_LEARNERS - present.total()
        for entry in entries:
            present[plain(entry.name)] -= 1
            if present[plain(entry.name)] < 0:
                one = new_id()
                new.append(Learner(id=one, owner=one, kind="school", class_id=class_id, **dict(entry)))
        if len(new) > room:
            raise RehearseError(f"A class has at most {MAX_LEARNERS} learners, so nobody was added.")
        for learner in new:
            workspace.store.put(learner)
    return {learner.id: signing_in.issue_code(workspace, learner) for learner in new}


def assign(
    workspace: Workspace, class_id: str, scenario_id: str, due: datetime, to: Sequence[str] | None = None
) -> None:
    """To the learners with these ids, or to the whole class and whoever joins it later."""
    require({*(to or ())} <= {learner.id for learner in members(workspace, class_id)})
    if to is not None and not to:
        raise RehearseError("Choose at least one learner.")
    if due < now():
        raise RehearseError("The due date has passed. Choose today or a later day.")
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


def _checked(name: str) -> str:
    if not 0 < len(name.strip()) <= 200:
        raise RehearseError("Give the class a name, of up to 200 characters.")
    return name.strip()
