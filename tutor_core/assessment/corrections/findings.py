"""What a check is told about the lesson, and what it finds in a line."""

from typing import Literal

from tutor_core.assessment.corrections.fixes import Correction
from tutor_core.language.cefr import Band
from tutor_core.records import Frozen

Tone = Literal["polite", "neutral", "blunt"]


class Function(Frozen):
    """Something to do with words, such as apologising."""

    task: str
    """As an order: "Apologise"."""
    examples: tuple[str, ...]


class Lesson(Frozen):
    level: Band
    """Explanations are worded for it."""
    setting: str = ""
    functions: dict[str, Function] = {}
    """Those to look for, by the name of their target."""


class Place(Frozen):
    """Words that seem wrong, though no fix for them is sure enough to show."""

    start: int
    end: int
    quote: str


class Checked(Frozen):
    corrections: tuple[Correction, ...] = ()
    style: str | None = None
    """A better way to say it, from a capable model. It is shown apart and never counted as an error."""
    unfixed: tuple[Place, ...] = ()
    partial: bool = False
    """Whether the line may still be wrong once it is corrected. If so, it is never shown as a model."""
    uses: dict[str, int] = {}
    """For each skill or function, how many sentences of the corrected line use it."""
    tone: Tone = "neutral"
    marker: str = ""
    """What checked the line. Error counts are compared only where this is the same."""
