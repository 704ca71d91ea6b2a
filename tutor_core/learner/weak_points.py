"""Weak points: errors weighed against chances to make them, fading as the learner gets them right."""

from collections.abc import Sequence

from tutor_core.assessment.corrections import Correction, corrected
from tutor_core.assessment.evidence import MarkedLine
from tutor_core.assessment.report import Report
from tutor_core.language.words import sentences
from tutor_core.learner.results import Result
from tutor_core.records import Frozen

_RECENT = 12
_FADE_AN_ATTEMPT, _FADE_A_RIGHT_USE = 0.9, 0.93
_DOUBT = 4  # Chances added to every skill, so that one slip in one chance is not the worst weak point.
_FAINTEST = 0.04


class WeakPoint(Frozen):
    skill: str
    weight: float
    """Roughly the share of its chances that go wrong."""
    errors: int
    chances: int
    reports: tuple[str, ...]
    """Where the errors are, newest first."""


class Slip(Frozen):
    report: str
    line: str
    """The sentence that holds it, with every other mistake put right."""
    correction: Correction


def weak_points(results: Sequence[Result]) -> list[WeakPoint]:
    """The skills that the learner has often got wrong lately, worst first. `results` is oldest first."""
    recent = [result for result in results if result.lines and result.chances][-_RECENT:]
    points = [_weak_point(skill, recent) for skill in {skill for result in recent for skill in result.errors}]
    return sorted((p for p in points if p.weight >= _FAINTEST), key=lambda p: (-p.weight, p.skill))


def slips(reports: Sequence[Report], skill: str) -> list[Slip]:
    """Every correction for this skill in the reports, each with the sentence that holds it."""
    return [
        _slip(report.id, line, correction)
        for report in reports
        for line in report.assessment.evidence.lines
        for correction in line.corrections
        if correction.skill == skill
    ]


def _slip(report: str, line: MarkedLine, correction: Correction) -> Slip:
    others = [one for one in line.corrections if one != correction]
    text = corrected(line.text, others)
    start = correction.start + sum(len(o.fix) - len(o.quote) for o in others if o.start < correction.start)
    cursor = 0
    for sentence in sentences(text):
        cursor = text.index(sentence, cursor)
        if cursor <= start <= cursor + len(sentence) - len(correction.quote):
            text, start = sentence, start - cursor
            break
        cursor += len(sentence)
    moved = correction.model_copy(update={"start": start, "end": start + len(correction.quote)})
    return Slip(report=report, line=text, correction=moved)


def _weak_point(skill: str, results: Sequence[Result]) -> WeakPoint:
    """Weighs a skill's errors against its chances. Old errors fade with each attempt and right use."""
    errors = chances = 0.0
    for result in results:
        wrong, met = result.errors.get(skill, 0), result.chances.get(skill, 0)
        fade = _FADE_AN_ATTEMPT * _FADE_A_RIGHT_USE ** (met - wrong)
        errors, chances = errors * fade + wrong, chances * fade + met
    return WeakPoint(
        skill=skill,
        weight=round(errors / (chances + _DOUBT), 3),
        errors=sum(result.errors.get(skill, 0) for result in results),
        chances=sum(result.chances.get(skill, 0) for result in results),
        reports=tuple(result.id for result in reversed(results) if skill in result.errors),
    )
