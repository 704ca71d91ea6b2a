"""What each class has achieved, and what the model cost, for whoever answers for the whole school."""

from datetime import datetime
from typing import NamedTuple

from tutor_core.learner.level import standings
from tutor_core.learner.profile import Learner
from tutor_core.llm.usage import Usage, added
from tutor_core.records import now
from tutor_core.school.classes import SchoolClass
from tutor_core.use_cases import achievements, learners
from tutor_core.use_cases.classes import rosters
from tutor_core.use_cases.permissions import require_admin
from tutor_core.use_cases.workspace import Workspace


class LearnerOutcome(NamedTuple):
    """It covers the learner's time in the class."""

    learner: Learner
    conversations: int
    words: int
    level_change: float | None
    """In bands, from their first rated conversation to their latest. None with fewer than two."""
    statements: int
    tokens: float
    cost: float


class ClassOutcome(NamedTuple):
    school_class: SchoolClass
    learners: list[LearnerOutcome]

    @property
    def level_changes(self) -> list[float]:
        return [one.level_change for one in self.learners if one.level_change is not None]


def by_class(workspace: Workspace, archived_too: bool = False) -> list[ClassOutcome]:
    require_admin(workspace)
    workspace.meter.write()
    return [
        ClassOutcome(one, [_outcome(workspace, one, each) for each in _ever_in(workspace, one)])
        for one in rosters.classes(workspace, archived_too=archived_too)
    ]


def _ever_in(workspace: Workspace, school_class: SchoolClass) -> list[Learner]:
    listed = learners.ever_in_class(workspace, school_class.id)
    return [one for one in listed if any(stay.class_id == school_class.id for stay in one.stays)]


def _outcome(workspace: Workspace, school_class: SchoolClass, learner: Learner) -> LearnerOutcome:
    def was_here(moment: datetime) -> bool:
        stays = (one for one in learner.stays if one.class_id == school_class.id)
        return any(one.since <= moment <= (one.until or school_class.archived or now()) for one in stays)

    def was_here_on(day: str) -> bool:
        """Spending is kept by the day, which counts for the class that they were last in on it."""
        stays = [one for one in learner.stays if f"{one.since:%Y-%m-%d}" <= day]
        return bool(stays) and stays[-1].class_id == school_class.id

    profile = learners.profile(workspace, learner)
    results = [one for one in profile.results if one.counts and was_here(one.at)]
    levels = [one.level for one in standings(results)]
    spent = added(*(one.counts for one in workspace.store.find(Usage, learner.id) if was_here_on(one.id)))
    return LearnerOutcome(
        learner,
        len(results),
        sum(one.words for one in results),
        levels[-1] - levels[0] if len(levels) > 1 else None,
        sum(was_here(one.at) for one in achievements.statements(workspace, profile)),
        spent.get("tokens", 0),
        spent.get("cost", 0),
    )
