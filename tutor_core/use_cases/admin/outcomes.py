"""What each class has achieved, and what the model cost, for whoever answers for the whole school."""

from typing import NamedTuple

from tutor_core.learner.level import standings
from tutor_core.learner.profile import Learner, Profile
from tutor_core.llm.usage import Usage, added
from tutor_core.records import now
from tutor_core.school.classes import SchoolClass
from tutor_core.use_cases import achievements
from tutor_core.use_cases.classes import marks, rosters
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
        ClassOutcome(
            one,
            [_outcome(workspace, one, profile) for profile in marks.gradebook(workspace, one.id).profiles],
        )
        for one in rosters.classes(workspace, archived_too=archived_too)
    ]


def _outcome(workspace: Workspace, school_class: SchoolClass, profile: Profile) -> LearnerOutcome:
    stay = [one for one in profile.learner.stays if one.class_id == school_class.id][-1]
    start, end = stay.since, min(filter(None, (stay.until, school_class.archived, now())))
    results = [one for one in profile.results if one.counts and one.at >= start]
    levels = [one.level for one in standings(results)]
    days = workspace.store.find(Usage, profile.learner.id)
    spent = added(*(one.counts for one in days if f"{start:%Y-%m-%d}" <= one.id <= f"{end:%Y-%m-%d}"))
    return LearnerOutcome(
        profile.learner,
        len(results),
        sum(one.words for one in results),
        levels[-1] - levels[0] if len(levels) > 1 else None,
        sum(start <= one.at <= end for one in achievements.statements(workspace, profile)),
        spent.get("tokens", 0),
        spent.get("cost", 0),
    )
