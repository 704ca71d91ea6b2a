"""A learner, and the level and weak points that their reports show."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from typing import Annotated, ClassVar, Literal

from pydantic import Field, StringConstraints

from tutor_core.assessment.corrections import Correction
from tutor_core.assessment.report import Report
from tutor_core.language.cefr import Band, band_of
from tutor_core.records import Frozen, Record, now

_RECENT_LEVELS, _RECENT_REPORTS = 5, 10
_FADE = 0.7


class Learner(Record):
    """A learner owns their own record: `owner` is their `id`."""

    collection: ClassVar[str] = "learners"

    name: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200)]
    created: datetime = Field(default_factory=now)
    first_language: str | None = None
    coach_notes: Literal["report", "panel"] = "report"


class Slip(Frozen):
    report: str
    line: str
    correction: Correction


class WeakPoint(Frozen):
    skill: str
    weight: float
    slips: tuple[Slip, ...]
    """Newest first."""


def current_level(reports: Sequence[Report]) -> float | None:
    """A mean of the last rated attempts, in which the newest counts most. `reports` is oldest first."""
    levels = [estimate.level for report in reversed(reports) if (estimate := report.assessment.estimate)]
    weights = [_FADE**age for age in range(min(len(levels), _RECENT_LEVELS))]
    return (
        sum(w * level for w, level in zip(weights, levels, strict=False)) / sum(weights) if levels else None
    )


def current_band(reports: Sequence[Report]) -> Band | None:
    level = current_level(reports)
    return None if level is None else band_of(level)


def weak_points(reports: Sequence[Report]) -> list[WeakPoint]:
    """Worst first. A correction fades with each later attempt."""
    weights: dict[str, float] = defaultdict(float)
    slips: dict[str, list[Slip]] = defaultdict(list)
    played = [report for report in reports if report.assessment.evidence.own]
    for age, report in enumerate(reversed(played[-_RECENT_REPORTS:])):
        for line in report.assessment.evidence.lines:
            for correction in line.corrections:
                weights[correction.skill] += _FADE**age
                slips[correction.skill].append(Slip(report=report.id, line=line.text, correction=correction))
    ranked = sorted(weights, key=lambda skill: (-weights[skill], skill))
    return [
        WeakPoint(skill=skill, weight=round(weights[skill], 2), slips=tuple(slips[skill])) for skill in ranked
    ]


def unrated_lines(reports: Sequence[Report]) -> list[str]:
    """The learner's own English since their last rated attempt."""
    lines: list[str] = []
    for report in reports:
        lines = [] if report.assessment.estimate else [*lines, *report.assessment.evidence.own]
    return lines
