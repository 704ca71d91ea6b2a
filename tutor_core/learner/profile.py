"""A learner, and the profile that is built from their results."""

from collections import Counter
from collections.abc import Sequence
from datetime import datetime
from typing import Annotated, ClassVar, Literal

from pydantic import Field, StringConstraints

from tutor_core.language.cefr import Band
from tutor_core.language.skills import catalogue
from tutor_core.learner.level import standings
from tutor_core.learner.results import Result
from tutor_core.learner.weak_points import WeakPoint, weak_points
from tutor_core.records import Frozen, Record, now
from tutor_core.translation import N_

Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200)]


class Stay(Frozen):
    """A learner's time in one class."""

    class_id: str
    since: datetime
    until: datetime | None = None
    finished: bool = False
    """They left after it was archived, so they stay in its gradebook."""


class Learner(Record):
    """A learner and their preferences. They own their own record: `owner` is their `id`."""

    collection: ClassVar[str] = "learners"

    name: Name
    created: datetime = Field(default_factory=now)
    kind: Literal["solo", "school", "sample"] = "solo"
    """Where they were added, which decides whether their transcripts expire."""
    class_id: str | None = None
    earlier_classes: tuple[Stay, ...] = ()
    joined: datetime | None = None
    """When they were moved to their class, if they did not start in it."""
    student_id: str = Field("", max_length=100)
    """The school's own, from the roster."""
    stated_level: Band | None = None
    language: str | None = None
    """That of their pages. With none, it is their browser's."""
    first_language: str | None = None
    """Briefs and corrections are also shown in it."""
    interests: str = Field("", max_length=200)
    """In their own words. The drafter is told them."""
    coach_notes: Literal["report", "panel"] = "report"
    course: str | None = Field(None, max_length=64)
    """The id of the one that they follow by themselves."""
    weekly_goal: int = Field(3, ge=1, le=21)
    replies: Literal["text", "spoken", "listening"] = "text"
    """In listening mode a reply is spoken and its text is hidden."""
    accent: Literal["american", "british"] = "american"
    slow_speech: bool = False
    confirm_transcript: bool = True

    @property
    def stays(self) -> tuple[Stay, ...]:
        """Every class that they have been in, the present one last."""
        present = [Stay(class_id=self.class_id, since=self.joined or self.created)] if self.class_id else []
        return (*self.earlier_classes, *present)


class Played(Frozen):
    count: int
    best: Result


class Profile(Frozen):
    """What a learner's results add up to."""

    learner: Learner
    results: tuple[Result, ...]
    """Oldest first."""
    level: float | None
    band: Band | None
    weak_points: tuple[WeakPoint, ...]
    scenarios: dict[str, Played]
    last_lesson: str | None

    @property
    def working_level(self) -> Band | None:
        return self.band or self.learner.stated_level

    @property
    def trainable(self) -> list[str]:
        """The weak skills that a scene can draw out, worst first."""
        return [point.skill for point in self.weak_points if catalogue()[point.skill].situation]


def build_profile(learner: Learner, results: Sequence[Result]) -> Profile:
    """Works out a learner's level, weak points and best attempts from their results."""
    ordered = sorted(results, key=lambda result: result.at)
    standing = [*standings(ordered)][-1:]
    tries: dict[str, list[Result]] = {}
    for result in ordered:
        if result.counts:
            tries.setdefault(result.scenario, []).append(result)
    return Profile(
        learner=learner,
        results=tuple(ordered),
        level=round(standing[0].level, 2) if standing else None,
        band=standing[0].band if standing else None,
        weak_points=tuple(weak_points(ordered)),
        scenarios={
            scenario: Played(count=len(own), best=max(own, key=lambda one: (one.goals_met, one.score or 0)))
            for scenario, own in tries.items()
        },
        last_lesson=next((_summary(result) for result in reversed(ordered) if result.counts), None),
    )


def labels(learners: Sequence[Learner]) -> dict[str, str]:
    """Names by id, with a number where two are the same. Give the learners oldest first."""
    same, seen = Counter(learner.name for learner in learners), Counter[str]()
    found = {}
    for learner in learners:
        seen[learner.name] += 1
        found[learner.id] = learner.name + (f" ({seen[learner.name]})" if same[learner.name] > 1 else "")
    return found


def _summary(result: Result) -> str:
    text = N_(
        "“{title}”: {count} of {total} goals met.",
        title=result.title,
        count=result.goals_met,
        total=result.goals,
    )
    for skill, _ in Counter(result.errors).most_common(1):
        text += " " + N_("Most corrections were about “{skill}”.", skill=catalogue()[skill].name)
    return text
