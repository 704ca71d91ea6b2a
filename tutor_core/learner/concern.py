"""A flag on something that a learner wrote, which a teacher must look at."""

from datetime import datetime
from typing import ClassVar, Literal

from pydantic import Field

from tutor_core.records import Record, now

Place = Literal["conversation", "help", "reflection", "request", "report", "notebook", "comment"]


class Concern(Record):
    """A flag on something that a learner wrote. For a line of an attempt, it has the line's id."""

    collection: ClassVar[str] = "concerns"

    at: datetime = Field(default_factory=now)
    text: str
    place: Place
    attempt: str | None = None
    urgent: bool = True
    """False for a line that is only rude. Nobody is called about that."""
    alerted: tuple[str, ...] = ()
    """The ways in which the school has been told."""
    seen_by: str | None = None
    """The name of the teacher who has looked at it."""
