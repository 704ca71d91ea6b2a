"""A class, its assignments, and the groups in it that share a weak point."""

from collections.abc import Sequence
from datetime import datetime
from typing import ClassVar, Literal, NamedTuple

from pydantic import AwareDatetime, Field

from tutor_core.learner.profile import Learner, Name, Profile
from tutor_core.learner.results import Result
from tutor_core.records import NOBODY, Record, now

Status = Literal["done", "late", "missing", "to do"]
_WORST = 3


class SchoolClass(Record):
    collection: ClassVar[str] = "classes"

    name: Name
    code: str
    """It only names the class and goes on the board, so it is no secret."""
    teachers: tuple[str, ...]
    sample: bool = False


class Assignment(Record):
    """A scenario set as homework.

    There is one record for the whole class, owned by nobody, or one for each chosen learner, all with the
    same id.
    """

    collection: ClassVar[str] = "assignments"

    class_id: str
    scenario: str
    title: str
    at: datetime = Field(default_factory=now)
    due: AwareDatetime

    @property
    def group(self) -> str:
        return self.class_id

    def is_for(self, learner: Learner) -> bool:
        """Whether the learner has this assignment. Work that was due before they joined does not count."""
        return self.owner in (NOBODY, learner.id) and learner.created <= self.due

    def answer(self, profile: Profile) -> Result | None:
        """The result of the learner's first real try at the scenario since it was set, or None."""
        return next(
            (r for r in profile.results if r.scenario == self.scenario and r.at >= self.at and r.counts), None
        )

    def status(self, profile: Profile, at: datetime) -> Status:
        if result := self.answer(profile):
            return "done" if result.at <= self.due else "late"
        return "missing" if at > self.due else "to do"


class Homework(NamedTuple):
    assignment: Assignment
    statuses: dict[str, Status]
    """By learner."""


def homework(assignments: Sequence[Assignment], profiles: Sequence[Profile], at: datetime) -> list[Homework]:
    """Each assignment with every learner's status, the latest due date first."""
    found: dict[str, Homework] = {}
    for one in sorted(assignments, key=lambda one: one.due, reverse=True):
        found.setdefault(one.id, Homework(one, {})).statuses.update(
            (profile.learner.id, one.status(profile, at))
            for profile in profiles
            if one.is_for(profile.learner)
        )
    return list(found.values())


def groups(profiles: Sequence[Profile]) -> dict[str, list[Profile]]:
    """Groups the learners by the weak skills that they share, the largest group first."""
    sharing: dict[str, list[Profile]] = {}
    for profile in profiles:
        for skill in profile.trainable[:_WORST]:
            sharing.setdefault(skill, []).append(profile)
    ranked = sorted(sharing, key=lambda skill: (-len(sharing[skill]), skill))
    return {skill: sharing[skill] for skill in ranked if len(sharing[skill]) > 1}
