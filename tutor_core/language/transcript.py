"""A conversation as plain turns, whether it was played here or brought in a file."""

from tutor_core.errors import RehearseError
from tutor_core.records import Frozen

LEARNER = "learner"
NARRATOR = "narrator"
MAX_LINE = 2000


class Speech(Frozen):
    """How a spoken line was said."""

    words: int
    seconds: float
    """From the first word to the last."""
    pauses: tuple[float, ...] = ()
    doubted: tuple[str, ...] = ()
    """Words that were hard to recognise."""


class Turn(Frozen):
    speaker: str
    text: str
    spoken: bool = False
    speech: Speech | None = None
    hints: tuple[str, ...] = ()
    """English that the studio offered the learner before they wrote this line."""

    @property
    def by_learner(self) -> bool:
        return self.speaker == LEARNER


def refuse_long(text: str) -> None:
    if len(text) > MAX_LINE:
        raise RehearseError(
            f"A line can have {MAX_LINE:,} characters; this one has {len(text):,}. Shorten it."
        )
