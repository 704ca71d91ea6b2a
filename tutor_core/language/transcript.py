"""A conversation as plain turns, whether it was played here or brought in a file."""

from tutor_core.errors import RehearseError
from tutor_core.language.words import words
from tutor_core.records import Frozen
from tutor_core.translation import N_

LEARNER = "learner"
NARRATOR = "narrator"
MAX_LINE, MAX_TALK = 2000, 8000
LONGEST_TALK = 300
"""In seconds."""
CLEAR = 7.5
"""A word that scores less is marked. The raters' own scale has most of a word's sounds right from 7 up."""


class WordScore(Frozen):
    word: str
    """As it is written in the line."""
    score: float | None
    """From 0 to 10. A number has none."""

    @property
    def is_unclear(self) -> bool:
        return self.score is not None and self.score < CLEAR


class Pronunciation(Frozen):
    """How easy a spoken line was to understand, from 0 to 10."""

    score: float
    words: tuple[WordScore, ...]

    @property
    def unclear(self) -> list[str]:
        """Its unclear words in plain form, the least clear first."""
        low = sorted((one for one in self.words if one.is_unclear), key=lambda one: one.score or 0)
        return [*dict.fromkeys(word for one in low for word in words(one.word))]


class Speech(Frozen):
    """How a spoken line was said."""

    words: int
    seconds: float
    """From the first word to the last."""
    pauses: tuple[float, ...] = ()
    doubted: tuple[str, ...] = ()
    """Words that were hard to recognise."""
    pronunciation: Pronunciation | None = None
    recording: str | None = None
    """The id of its sound, which may be kept or not."""

    @property
    def unsure(self) -> set[str]:
        """The words that may not be what was said: the recogniser doubted them, or the sound does not fit them."""
        return {*self.doubted, *(self.pronunciation.unclear if self.pronunciation else ())}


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


def refuse_long(text: str, most: int = MAX_LINE) -> None:
    if len(text) > most:
        raise RehearseError(
            N_(
                "A line can have {total} characters; this one has {count}. Shorten it.",
                total=f"{most:,}",
                count=f"{len(text):,}",
            )
        )
