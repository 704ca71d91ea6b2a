"""Setting scenarios for a class or some of its learners, and changing what was set."""

from collections.abc import Sequence
from datetime import date, datetime, time, timedelta, tzinfo
from typing import NamedTuple

from tutor_core.errors import RehearseError, explained
from tutor_core.language.cefr import level_of
from tutor_core.language.safety import Audience
from tutor_core.records import NOBODY, now
from tutor_core.scenario.schema import Scenario
from tutor_core.school.homework import Allowance, Assignment, Rule
from tutor_core.speech import engines
from tutor_core.storage.store import not_found
from tutor_core.use_cases.classes import rosters
from tutor_core.use_cases.permissions import require, require_staff
from tutor_core.use_cases.workspace import Workspace


class Task(NamedTuple):
    """For whom, when and how a scenario is set."""

    class_id: str
    due: datetime
    to: Sequence[str] | None = None
    """The learners' ids, or None for the whole class and whoever joins it later."""
    opens: datetime | None = None
    rule: Rule = Rule()
    instructions: str = ""
    names_level: bool = False
    """Whether its title gives the level, to tell it from other versions."""


def assign(workspace: Workspace, scenario_id: str, task: Task) -> None:
    assign_all(workspace, [(scenario_id, task)])


def assign_all(workspace: Workspace, plan: Sequence[tuple[str, Task]]) -> int:
    """Sets each scenario as its task says, or none if any cannot be set. Returns how many were not set already."""
    require_staff(workspace)
    with workspace.store.exclusive("assignments"):
        records = [one for key, task in plan for one in _records(workspace, workspace.library.get(key), task)]
        if not records:
            raise RehearseError("They already have this, with the same due date.")
        for one in records:
            workspace.store.put(one)
            for covered in _alike(workspace, one) if one.owner == NOBODY else ():
                if covered.owner != NOBODY:
                    workspace.store.remove(covered)
    return len({one.id for one in records})


def assign_by_level(workspace: Workspace, task: Task, versions: Sequence[Scenario]) -> None:
    """Sets each learner the version that is nearest their level. One with no level yet gets the easiest."""
    if len(versions) == 1:
        assign(workspace, versions[0].id, task)
        return
    groups: dict[str, list[str]] = {}
    for profile in rosters.profiles(workspace, task.class_id):
        if task.to is None or profile.learner.id in task.to:
            level = level_of(profile.working_level or "A1")
            gaps = {one.id: (abs(level_of(one.level) - level), one.level) for one in versions}
            groups.setdefault(min(gaps, key=gaps.__getitem__), []).append(profile.learner.id)
    assign_all(
        workspace,
        [(scenario, task._replace(to=members, names_level=True)) for scenario, members in groups.items()],
    )


def copy_plan(
    workspace: Workspace, source: str, target: str, first_day: date, zone: tzinfo
) -> tuple[int, list[str]]:
    """Sets a class's whole-class assignments for another, moved so that the first opens on this day.

    Returns how many were set, and the titles of the rest: retired, or set for only some learners.
    """
    rosters.get(workspace, source)
    if not (found := workspace.store.find(Assignment, NOBODY, source)):
        raise RehearseError("This class has no assignments for the whole class.")
    shift = first_day - min(one.at.astimezone(zone).date() for one in found)
    offered = {scenario.id for scenario in workspace.library.approved()}
    plan = [
        (
            one.scenario,
            Task(target, due_on(due, zone), None, opening_on(opens, zone), one.rule, one.instructions),
        )
        for one in found
        for opens, due in [(one.at.astimezone(zone).date() + shift, one.due.astimezone(zone).date() + shift)]
        if one.scenario in offered
    ]
    every = workspace.store.find(Assignment, None, source)
    left = {one.title for one in every if one.owner != NOBODY or one.scenario not in offered}
    return assign_all(workspace, plan) if plan else 0, sorted(left)


def change(workspace: Workspace, task: Assignment, due: datetime, instructions: str, rule: Rule) -> None:
    """Changes an assignment for everyone who has it. Statuses follow at once."""
    if due != task.due:
        _require_dates(task.at, due)
    _require_rule(workspace, rule)
    with workspace.store.exclusive("assignments"), explained():
        for one in _stored(workspace, task):
            changes = {"due": due, "instructions": instructions.strip(), "rule": rule}
            workspace.store.put(Assignment.model_validate(dict(one) | changes))


def allow(
    workspace: Workspace,
    task: Assignment,
    learner_id: str,
    excused: bool = False,
    due: datetime | None = None,
) -> None:
    """Excuses a learner, or gives them a later due date. With neither, they are like everyone else again."""
    (stored, *_) = _stored(workspace, task)
    require(learner_id in {one.id for one in rosters.members(workspace, task.class_id)})
    if due and due <= stored.due:
        raise RehearseError("Choose a day after the due date.")
    workspace.store.put(
        Allowance(id=task.id, owner=learner_id, class_id=task.class_id, excused=excused, due=due)
    )


def withdraw(workspace: Workspace, task: Assignment) -> None:
    allowances = workspace.store.find(Allowance, None, task.class_id)
    for one in (*_stored(workspace, task), *(one for one in allowances if one.id == task.id)):
        workspace.store.remove(one)


def set_audience(workspace: Workspace, class_id: str, audience: Audience) -> None:
    """Says whom the class holds, unless that would leave it homework that it may not play."""
    rosters.get(workspace, class_id)
    published = workspace.library.published()
    for one in workspace.store.find(Assignment, None, class_id):
        if one.due > now() and one.scenario in published and not published[one.scenario].suits(audience):
            raise RehearseError(f"“{one.title}” is for adults. Withdraw that assignment first.")
    rosters.change(workspace, class_id, audience=audience)


def classes_set(workspace: Workspace, scenario_id: str) -> int:
    """How many of the school's classes have this scenario as homework that is not due yet."""
    require_staff(workspace)
    found = workspace.store.find(Assignment)
    return len({one.class_id for one in found if one.scenario == scenario_id and one.due > now()})


def due_on(day: date, zone: tzinfo) -> datetime:
    """The moment at which work for that day is due: its end, in the teacher's time zone."""
    return datetime.combine(day, time.max, zone)


def opening_on(day: date, zone: tzinfo) -> datetime:
    return datetime.combine(day, time.min, zone)


def usual_due_day(zone: tzinfo) -> date:
    return now().astimezone(zone).date() + timedelta(7)


def require_possible(workspace: Workspace, task: Task, scenario: Scenario) -> None:
    """Raises unless the viewer can set this scenario for these learners, with these dates and this rule."""
    school_class = rosters.active(workspace, task.class_id)
    require({*(task.to or ())} <= {learner.id for learner in rosters.members(workspace, task.class_id)})
    if task.to is not None and not task.to:
        raise RehearseError("Choose at least one learner.")
    if not scenario.suits(school_class.audience):
        raise RehearseError(
            f"“{scenario.title}” is for adults, and {school_class.name} is not a class of adults."
        )
    _require_dates(task.opens, task.due)
    _require_rule(workspace, task.rule)


def _records(workspace: Workspace, scenario: Scenario, task: Task) -> list[Assignment]:
    """The records to store, leaving out learners who have this already."""
    require_possible(workspace, task, scenario)
    with explained():
        made = Assignment(
            class_id=task.class_id,
            scenario=scenario.id,
            title=f"{scenario.title} ({scenario.level})" if task.names_level else scenario.title,
            at=max(task.opens or now(), now()),
            due=task.due,
            rule=task.rule,
            instructions=task.instructions.strip(),
        )
    have = {one.owner for one in _alike(workspace, made)}
    owners = set() if NOBODY in have else {*(task.to or [NOBODY])} - have
    return [made.model_copy(update={"owner": owner}) for owner in owners]


def _alike(workspace: Workspace, task: Assignment) -> list[Assignment]:
    given = workspace.store.find(Assignment, None, task.class_id)
    return [one for one in given if (one.scenario, one.due) == (task.scenario, task.due)]


def _stored(workspace: Workspace, task: Assignment) -> list[Assignment]:
    rosters.active(workspace, task.class_id)
    if found := [one for one in workspace.store.find(Assignment, None, task.class_id) if one.id == task.id]:
        return found
    raise not_found()


def _require_dates(opens: datetime | None, due: datetime) -> None:
    if due < now():
        raise RehearseError("The due date has passed. Choose today or a later day.")
    if opens and due < opens:
        raise RehearseError("It would be due before it opens. Choose a later due date.")


def _require_rule(workspace: Workspace, rule: Rule) -> None:
    if rule.goals == "any" and not rule.words:
        raise RehearseError("With no goals to meet, say how many words are needed.")
    settings = workspace.settings
    if (rule.spoken and not engines.can_hear(settings)) or (rule.by_ear and not engines.can_speak(settings)):
        raise RehearseError("Voice is not set up on this server, so nobody could do that. See Settings.")
