"""An attempt: a snapshot of its scenario and an append-only list of what happened."""

from datetime import datetime
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import Field

from tutor_core.language.cefr import Band
from tutor_core.language.transcript import LEARNER
from tutor_core.records import Frozen, Record, new_id, now
from tutor_core.scenario.schema import Scenario

Response = Literal["react", "answer", "choice", "simplify", "offer_phrase", "return"]
Aim = Literal["objective", "challenge", "draw_out", "wrap_up", "close"]
Tool = Literal["idea", "starter", "model_line", "simpler", "word", "check"]
Ending = Literal["learner", "completed", "turn_limit"]


class Beat(Frozen):
    """What a reply was for: how it met the learner's line, and where it led next."""

    response: Response
    aim: Aim
    subject: str | None = None
    """The objective, the challenge or the skill that it aimed at."""


class _Event(Frozen):
    id: str = Field(default_factory=new_id)
    at: datetime = Field(default_factory=now)


class Line(_Event):
    kind: Literal["line"] = "line"
    speaker: str
    text: str
    spoken: bool = False
    reply_to: str | None = None
    beat: Beat | None = None
    fallback: bool = False
    """A stock line stood in for a failed reply."""
    trouble: str | None = None
    """The outage that caused the fallback, if one did."""

    @property
    def by_learner(self) -> bool:
        return self.speaker == LEARNER


class ObjectiveMet(_Event):
    kind: Literal["objective"] = "objective"
    objective: str
    line: str


class Help(_Event):
    kind: Literal["help"] = "help"
    tool: Tool
    text: str
    offered: tuple[str, ...] = ()
    """English that the learner might copy from it."""
    kept: str | None = None
    """The whole line behind a hint, not shown yet."""
    word: str | None = None
    """What was looked up. Its meaning is `text`."""


class Undone(_Event):
    kind: Literal["undo"] = "undo"
    line: str


class Ended(_Event):
    kind: Literal["end"] = "end"
    reason: Ending


Event = Annotated[Line | ObjectiveMet | Help | Undone | Ended, Field(discriminator="kind")]


class Attempt(Record):
    collection: ClassVar[str] = "attempts"

    scenario: Scenario
    learner_level: Band | None = None
    revisit: tuple[str, ...] = ()
    """The learner's weak skills when it began."""
    carried_words: int = 0
    """Words from earlier attempts that were too short to rate."""
    unaided: bool = False
    events: tuple[Event, ...]

    @classmethod
    def open(cls, scenario: Scenario, owner: str, **memory: Any) -> Self:
        opener = Line(speaker=scenario.partner.name, text=scenario.opener)
        return cls(owner=owner, scenario=scenario, events=(opener,), **memory)

    def then(self, *events: Event) -> Self:
        return self.model_copy(update={"events": (*self.events, *events)})

    @property
    def started(self) -> datetime:
        return self.events[0].at
