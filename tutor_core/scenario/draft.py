"""A scenario that waits for review: why it exists, and what the validator found."""

from datetime import datetime
from typing import Any, Literal

from pydantic import Field

from tutor_core.language.skills import SkillId
from tutor_core.records import Frozen, now
from tutor_core.scenario.fields import AnyCaseBand
from tutor_core.scenario.schema import Scenario

Status = Literal["waiting", "changes_requested", "rejected"]
Source = Literal[
    "weak_points", "brief", "request", "level_change", "import", "by_hand", "copy", "new_version"
]
MAX_NOTES = 4000


class Finding(Frozen):
    """A problem that the validator found in one field, and how to fix it."""

    field: str
    problem: str
    fix: str
    blocking: bool = False
    """The scene cannot be played like this, so no reviewer can overrule it."""


class Brief(Frozen):
    """All that the drafter is told. It holds no learner's name."""

    level: AnyCaseBand
    targets: tuple[SkillId, ...] = Field((), max_length=3)
    topic: str = Field("", max_length=200)
    notes: str = Field("", max_length=MAX_NOTES)
    characters: int = Field(1, ge=1, le=3)


class Reason(Frozen):
    """The weak skill that a draft was made for, and the reports that show it.

    It points at the evidence instead of copying it, so that a learner's words stay in their own records.
    """

    skill: str
    learner: str
    reports: tuple[str, ...]


class Origin(Frozen):
    """Who made a draft, how and why."""

    source: Source
    by: str = ""
    at: datetime = Field(default_factory=now)
    brief: Brief | None = None
    reasons: tuple[Reason, ...] = ()
    based_on: str | None = None
    model: str | None = None
    traces: str | None = None
    """The group under which its model calls are filed."""
    repairs: int = 0
    asked_by: str | None = None
    """The id of the learner whose own situation the brief describes."""

    def mentions(self, learner_id: str) -> bool:
        return learner_id in (self.asked_by, *(reason.learner for reason in self.reasons))

    def share_of(self, learner_id: str) -> dict[str, Any]:
        """The parts of this origin that are about the learner."""
        return {
            "reasons": [one.model_dump(mode="json") for one in self.reasons if one.learner == learner_id],
            "request": self.brief.notes if self.brief and self.asked_by == learner_id else None,
        }

    def without(self, learner_id: str) -> "Origin":
        """This origin with everything about the learner removed."""
        kept: dict[str, object] = {"reasons": tuple(one for one in self.reasons if one.learner != learner_id)}
        if self.asked_by == learner_id:
            kept |= {"asked_by": None, "brief": None, "traces": None}
        return self.model_copy(update=kept)


class Review(Frozen):
    origin: Origin
    status: Status = "waiting"
    note: str = ""
    findings: tuple[Finding, ...] = ()


class Draft(Frozen):
    scenario: Scenario
    review: Review

    @property
    def id(self) -> str:
        return self.scenario.id

    @property
    def passed(self) -> bool:
        return not self.review.findings

    def as_file(self) -> dict[str, Any]:
        """The draft as a scenario file with a `review` key added. Any scenario file is also a draft."""
        return self.scenario.as_file() | {"review": self.review.model_dump(mode="json")}


class Order(Frozen):
    """A brief, and why it was given."""

    brief: Brief
    source: Source = "brief"
    reasons: tuple[Reason, ...] = ()
    based_on: str | None = None
    asked_by: str | None = None
