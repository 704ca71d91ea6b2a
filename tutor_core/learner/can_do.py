"""What a learner has shown that they can do, and the samples of their English that show the change."""

from collections.abc import Sequence
from datetime import datetime
from textwrap import shorten
from typing import ClassVar, NamedTuple

from pydantic import Field

from tutor_core.assessment.report import Report
from tutor_core.language.words import words
from tutor_core.learner.results import Result
from tutor_core.records import Record, now
from tutor_core.scenario.fields import Text

_SAMPLE_LINES, _ENOUGH_FOR_A_SAMPLE = 3, 15
_SAMPLE_LINE, _EXCERPT = 400, 160


class CanDoRuling(Record):
    """A teacher's grant or withdrawal of a statement."""

    collection: ClassVar[str] = "can_do_rulings"

    text: Text
    granted: bool
    by: str
    at: datetime = Field(default_factory=now)

    @property
    def group(self) -> str:
        return "all"


class Sample(Record):
    """A few of the learner's own lines. It has their attempt's id, and is stored only to outlast that."""

    collection: ClassVar[str] = "samples"

    at: datetime
    title: str
    lines: tuple[str, ...]


class Earned(NamedTuple):
    text: str
    at: datetime
    """When it was first earned."""
    result: Result | None
    """The latest conversation that earned it. With none, a teacher granted it."""
    granted_by: str = ""
    line: str | None = None

    @property
    def excerpt(self) -> str:
        return shorten(self.line or "", _EXCERPT, placeholder=" …")


def earned(results: Sequence[Result], rulings: Sequence[CanDoRuling]) -> list[Earned]:
    """The statements that stand, newest first. One that was withdrawn can be earned again afterwards."""
    found: dict[str, Earned] = {}
    steps: list[Result | CanDoRuling] = [*results, *rulings]
    for step in sorted(steps, key=lambda one: one.at):
        if isinstance(step, Result):
            found |= {
                text: Earned(text, found[text].at if text in found else step.at, step) for text in step.can_do
            }
        elif step.granted:
            found.setdefault(step.text, Earned(step.text, step.at, None, step.by))
        else:
            found.pop(step.text, None)
    return sorted(found.values(), key=lambda one: one.at, reverse=True)


def first_and_latest(results: Sequence[Result]) -> list[Result]:
    """Of the conversations with enough of the learner's own English. `results` is oldest first."""
    full = [
        one
        for one in results
        if (one.words if one.own_words is None else one.own_words) >= _ENOUGH_FOR_A_SAMPLE
    ]
    return full[:1] + full[1:][-1:]


def sample_of(report: Report) -> Sample:
    """The longest lines, in the order in which they were said."""
    evidence = report.assessment.evidence
    strays = [line.text for line in evidence.lines if not line.responds]  # A rude line is one.
    own = [one for one in evidence.own if not any({*words(one)} <= {*words(stray)} for stray in strays)]
    longest = sorted(own, key=len)[-_SAMPLE_LINES:]
    lines = tuple(shorten(line, _SAMPLE_LINE, placeholder=" …") for line in own if line in longest)
    return Sample(id=report.id, owner=report.owner, at=report.at, title=report.title, lines=lines)
