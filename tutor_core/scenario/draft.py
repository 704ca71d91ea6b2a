"""A scenario that waits for review: why it exists, and what the validator found."""

from datetime import datetime
from typing import Annotated, Any, Literal

from pydantic import Field, StringConstraints

from tutor_core.language.cefr import Band
from tutor_core.language.safety import Audience
from tutor_core.language.skills import SkillId
from tutor_core.records import Frozen, now
from tutor_core.scenario.fields import AnyCaseBand
from tutor_core.scenario.schema import Scenario

Status = Literal["waiting", "changes_requested", "rejected"]
Source = Literal[
    "weak_points", "brief", "request", "level_change", "import", "by_hand", "copy", "new_version"
]
MAX_NOTES, MAX_SOURCE, MAX_PHRASES = 4000, 20_000, 15
Phrase = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=80)]


class Finding(Frozen):
    """A problem that the validator found in one field, and how to fix it."""

    field: str
    problem: str
    fix: str
    blocking: bool = False
    """The scene cannot be played like this, so no reviewer can overrule it."""


class Brief(Frozen):
    """What an author asks the drafter for."""

    level: AnyCaseBand
    targets: tuple[SkillId, ...] = Field((), max_length=3)
    topic: str = Field("", max_length=200)
    notes: str = Field("", max_length=MAX_NOTES)
    characters: int = Field(1, ge=1, le=3)
    long_turn: bool = False
    audience: Audience = "all"
    phrases: tuple[Phrase, ...] = Field((), max_length=MAX_PHRASES)
    """Words and phrases that must be practised."""
    source: str = Field("", max_length=MAX_SOURCE)
    """Material to base the scene on, such as a coursebook page."""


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
    caveats: tuple[str, ...] = ()
    """Where the drafter fell short of the brief."""
    family: str | None = None
    """Shared by the versions of one draft for different levels."""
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


class Trial(Frozen):
    """How a simulated learner got on with a draft."""

    played: str
    """The fingerprint of the scenario as it was then."""
    lines: tuple[tuple[str, str], ...]
    """Each is a speaker, and what they said."""
    goals: dict[str, bool]
    chances: dict[str, int]
    """For each target, the learner's sentences that called for it."""


class Review(Frozen):
    origin: Origin
    status: Status = "waiting"
    note: str = ""
    findings: tuple[Finding, ...] = ()
    trial: Trial | None = None


class Draft(Frozen):
    scenario: Scenario
    review: Review

    @property
    def id(self) -> str:
        return self.scenario.id

    @property
    def passed(self) -> bool:
        return not self.review.findings

    @property
    def trial_is_current(self) -> bool:
        return bool(self.review.trial and self.review.trial.played == self.scenario.fingerprint)

    def as_file(self) -> dict[str, Any]:
        """The draft as a scenario file with a `review` key added. Any scenario file is also a draft."""
        return self.scenario.as_file() | {"review": self.review.model_dump(mode="json")}


class Order(Frozen):
    """A brief, and why it was given."""

    brief: Brief
    other_levels: tuple[Band, ...] = ()
    """Each gets a version of the same scene."""
    source: Source = "brief"
    reasons: tuple[Reason, ...] = ()
    based_on: str | None = None
    asked_by: str | None = None
