"""An assignment, what counts as doing it, and how each learner stands."""

from collections.abc import Collection, Sequence
from datetime import datetime
from typing import ClassVar, Literal, NamedTuple

from pydantic import AwareDatetime, Field

from tutor_core.learner.profile import Learner, Profile
from tutor_core.learner.results import Result
from tutor_core.records import NOBODY, Frozen, Record, now
from tutor_core.translation import N_, Nn_

Status = Literal["done", "late", "started", "missing", "excused", "to_do"]
STATUSES: dict[Status, str] = {
    "missing": "Missing",
    "started": "Started",
    "to_do": "To do",
    "late": "Done late",
    "done": "Done",
    "excused": "Excused",
}
"""In the order in which a teacher needs them."""


class Effort(NamedTuple):
    """What a conversation shows so far."""

    goals: int
    met: int
    own_goals: int
    own_words: int
    spoken: bool
    by_ear: bool
    help_used: int

    @classmethod
    def of(cls, result: Result) -> "Effort":
        """A result from format 1 does not say what was the learner's own, so all of it counts."""
        own_goals = result.goals_met if result.own_goals is None else result.own_goals
        own_words = result.words if result.own_words is None else result.own_words
        return cls(
            result.goals,
            result.goals_met,
            own_goals,
            own_words,
            result.spoken,
            result.by_ear,
            result.help_used or 0,
        )


class Rule(Frozen):
    """What counts as done."""

    goals: Literal["most", "all", "any"] = "most"
    words: int = Field(0, ge=0, le=1000)
    spoken: bool = False
    by_ear: bool = False
    unaided: bool = False
    recorded: bool = False
    """The teacher wants to hear it. This is not a condition of being done."""

    def still_needed(self, effort: Effort) -> list[str]:
        """What the learner has yet to do, in words for them. Empty once it is done."""
        own = effort.goals // 2 + 1 - effort.own_goals if self.goals != "any" else 0
        unmet = effort.goals - effort.met if self.goals == "all" else 0
        goals, words = max(own, unmet), self.words - effort.own_words
        needs = {
            Nn_(
                "Meet {count} more goal in your own words.",
                "Meet {count} more goals in your own words.",
                goals,
            ): goals > 0,
            Nn_("Say {count} more word of your own.", "Say {count} more words of your own.", words): words
            > 0,
            N_("Speak most of your lines."): self.spoken and not effort.spoken,
            N_("Play it with the partner's words hidden."): self.by_ear and not effort.by_ear,
            N_("Play it with no help."): self.unaided and effort.help_used > 0,
        }
        return [need for need, holds in needs.items() if holds]

    @property
    def parts(self) -> list[str]:
        """What it asks for, each in a few words."""
        parts = {
            N_("most goals"): self.goals == "most",
            N_("all goals"): self.goals == "all",
            Nn_("{count} word", "{count} words", self.words): self.words > 0,
            N_("spoken"): self.spoken,
            N_("listening only"): self.by_ear,
            N_("no help"): self.unaided,
            N_("recordings kept for the teacher"): self.recorded,
        }
        return [part for part, holds in parts.items() if holds]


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
    """When it opens. Nothing played earlier counts."""
    due: AwareDatetime
    rule: Rule = Rule()
    instructions: str = Field("", max_length=1000)

    @property
    def group(self) -> str:
        return self.class_id

    def is_for(self, learner: Learner) -> bool:
        """Whether the learner has it. Work that was due before they joined, or opens after they left, is not theirs."""
        stays = (stay for stay in learner.stays if stay.class_id == self.class_id)
        return self.owner in (NOBODY, learner.id) and any(
            stay.since <= self.due and (not stay.until or self.at <= stay.until) for stay in stays
        )


class Allowance(Record):
    """An exception for one learner, who owns it. It has the assignment's id."""

    collection: ClassVar[str] = "allowances"

    class_id: str
    excused: bool = False
    due: AwareDatetime | None = None

    @property
    def group(self) -> str:
        return self.class_id


class Progress(NamedTuple):
    """How one learner stands with one assignment."""

    status: Status
    due: datetime
    result: Result | None
    """The conversation that did it, or else the latest try."""

    def is_overdue(self, at: datetime) -> bool:
        return self.status in ("started", "missing") and at > self.due


class Homework(NamedTuple):
    assignment: Assignment
    progress: dict[str, Progress]
    """By learner."""


def homework(
    assignments: Sequence[Assignment],
    allowances: Sequence[Allowance],
    profiles: Sequence[Profile],
    at: datetime,
    unfinished: Collection[tuple[str, str, datetime]] = (),
) -> list[Homework]:
    """Each assignment with every learner's progress at this time, the earliest due date first.

    `unfinished` holds the learner, the scenario and the time of the last line, for conversations under way.
    """
    found: dict[str, Homework] = {}
    allowed = {(one.owner, one.id): one for one in allowances}
    for task in sorted(assignments, key=lambda one: (one.due, one.at, one.title)):
        begun = {
            learner
            for learner, scenario, last in unfinished
            if scenario == task.scenario and task.at <= last <= at
        }
        found.setdefault(task.id, Homework(task, {})).progress.update(
            (
                one.learner.id,
                _progress(task, allowed.get((one.learner.id, task.id)), one, at, one.learner.id in begun),
            )
            for one in profiles
            if task.is_for(one.learner)
        )
    return list(found.values())


def _progress(
    task: Assignment, allowance: Allowance | None, profile: Profile, at: datetime, begun: bool
) -> Progress:
    due = max(task.due, allowance.due or task.due) if allowance else task.due
    tries = [
        one
        for one in profile.results
        if one.scenario == task.scenario and task.at <= one.at <= at and one.lines
    ]
    done = next((one for one in tries if not task.rule.still_needed(Effort.of(one))), None)
    latest = tries[-1] if tries else None
    if done and done.at <= due:
        return Progress("done", due, done)
    if allowance and allowance.excused:
        return Progress("excused", due, done or latest)
    if done:
        return Progress("late", due, done)
    return Progress("started" if latest or begun else "missing" if at > due else "to_do", due, latest)
