"""A learner's side of assignments: what they were set, what they may play, and what is still needed."""

from datetime import datetime

from tutor_core.assessment.evidence import brief_of, own_goals
from tutor_core.assessment.level import count_words, own_english
from tutor_core.errors import RehearseError
from tutor_core.language.safety import Audience
from tutor_core.learner.profile import Learner, Profile
from tutor_core.practice.events import Attempt
from tutor_core.practice.scene import Scene
from tutor_core.records import NOBODY, now
from tutor_core.scenario.schema import Scenario
from tutor_core.school.classes import SchoolClass
from tutor_core.school.homework import Allowance, Assignment, Effort, Homework, homework
from tutor_core.translation import N_
from tutor_core.use_cases import learners
from tutor_core.use_cases.permissions import may_read, require
from tutor_core.use_cases.workspace import Workspace


def class_of(workspace: Workspace, learner: Learner) -> SchoolClass | None:
    require(may_read(workspace, learner.id))
    return (
        next(iter(workspace.store.find(SchoolClass, NOBODY, learner.class_id)), None)
        if learner.class_id
        else None
    )


def given(workspace: Workspace, profile: Profile) -> list[Homework]:
    """Every assignment that has opened for the learner, in any class that they have been in."""
    learner, store = profile.learner, workspace.store
    require(may_read(workspace, learner.id))
    classes = {stay.class_id for stay in learner.stays}
    tasks = [
        one for key in classes for owner in (NOBODY, learner.id) for one in store.find(Assignment, owner, key)
    ]
    opened = [
        one for one in tasks if one.at <= now() and one.is_for(learner) and not _left_behind(one, profile)
    ]
    return homework(opened, store.find(Allowance, learner.id) if opened else [], [profile], now())


def waiting(workspace: Workspace, profile: Profile) -> list[Homework]:
    """The assignments of the learner's class that they have yet to do, the earliest due first."""
    school_class = class_of(workspace, profile.learner)
    if not school_class or school_class.archived:
        return []
    return [
        one
        for one in given(workspace, profile)
        if one.assignment.class_id == school_class.id
        and one.progress[profile.learner.id].status in ("to_do", "started", "missing")
    ]


def waiting_for(workspace: Workspace, profile: Profile, scenario_id: str) -> list[Assignment]:
    return [one.assignment for one in waiting(workspace, profile) if one.assignment.scenario == scenario_id]


def offered(workspace: Workspace, learner: Learner) -> list[Scenario]:
    """The approved scenarios that suit the learner's class, easiest first."""
    audience = _audience(workspace, learner)
    return [scenario for scenario in workspace.library.approved() if scenario.suits(audience)]


def playable(workspace: Workspace, learner: Learner, scenario_id: str) -> Scenario:
    """The scenario, if it is offered. One that was assigned stays playable, in its last version that suits."""
    tasks = given(workspace, learners.profile(workspace, learner)) if learner.class_id else []
    if any(one.assignment.scenario == scenario_id for one in tasks):
        current = workspace.library.published().get(scenario_id)
        for version in filter(None, [current, *reversed(workspace.library.versions(scenario_id))]):
            if version.suits(_audience(workspace, learner)):
                return version
    require_suitable(workspace, learner, scenario := workspace.library.get(scenario_id))
    return scenario


def require_suitable(workspace: Workspace, learner: Learner, scenario: Scenario) -> None:
    if not scenario.suits(_audience(workspace, learner)):
        raise RehearseError(N_("That scenario is for classes of adults."))


def still_needed(task: Assignment, attempt: Attempt, scene: Scene) -> list[str]:
    """What a conversation that is under way lacks, to count for the assignment."""
    own, lines = own_english(scene.own_part().turns(), brief_of(scene.scenario)), scene.learner_lines
    return task.rule.still_needed(
        Effort(
            goals=len(scene.scenario.objectives),
            met=len(scene.met),
            own_goals=own_goals((line.text for line in scene.met.values()), own),
            own_words=count_words(own),
            spoken=2 * sum(bool(line.speech) for line in lines) > len(lines),
            by_ear=attempt.by_ear,
            help_used=scene.help_used,
        )
    )


def _audience(workspace: Workspace, learner: Learner) -> Audience:
    """Someone who studies alone approves their own scenarios."""
    school_class = class_of(workspace, learner)
    return school_class.audience if school_class else "adult"


def _left_behind(task: Assignment, profile: Profile) -> bool:
    """Whether the learner left its class before it was due, and had not played it."""
    ends: list[datetime | None] = [
        stay.until for stay in profile.learner.stays if stay.class_id == task.class_id
    ]
    played = any(one.scenario == task.scenario and one.at >= task.at for one in profile.results)
    return not played and all(end and end < task.due for end in ends)
