"""What a learner makes of a scene afterwards, and what classmates say to them."""

from datetime import datetime
from typing import ClassVar

from pydantic import Field

from tutor_core.records import Record, now
from tutor_core.translation import N_

QUESTIONS = (
    N_("What was your plan, and when did you change it?"),
    N_("What did you find out that mattered most?"),
    N_("What will you do differently next time?"),
)


class Reflection(Record):
    """A learner's answers to the questions after a scene. It has the same id as the attempt."""

    collection: ClassVar[str] = "reflections"

    at: datetime = Field(default_factory=now)
    answers: dict[str, str]
    rating: int = Field(ge=1, le=5)
    examiner: str | None = None
    """A model's comment on the reasoning."""


class PeerNote(Record):
    """A note to a classmate in a shared scene.

    Its owner is its writer, and its id is the seat that it is for.
    """

    collection: ClassVar[str] = "peer_notes"

    attempt: str
    text: str = Field(min_length=1, max_length=600)

    @property
    def group(self) -> str:
        return self.attempt
