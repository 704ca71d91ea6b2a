"""Weak points: errors weighed against chances to make them, fading as the learner gets them right."""

from collections import Counter
from collections.abc import Sequence

from tutor_core.assessment.corrections import Correction, corrected
from tutor_core.assessment.evidence import MarkedLine
from tutor_core.assessment.report import Report
from tutor_core.language.words import sentences
from tutor_core.learner.results import Result, by_marker
from tutor_core.records import Frozen

_RECENT = 12
_SETTLED = 3
"""Results from a new marker, after which those of the one before no longer count."""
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
    """The sentence that holds it, with every other mistake put right. If that is not sure, it is as typed."""
    correction: Correction


def weak_points(results: Sequence[Result]) -> list[WeakPoint]:
    """The skills that the learner has often got wrong lately, worst first. `results` is oldest first."""
    points: dict[str, WeakPoint] = {}
    seen = 0
    for alike in by_marker(results):
        if seen < _SETTLED:
            recent = alike[-_RECENT:]
            found = (
                _weak_point(skill, recent) for skill in {skill for one in recent for skill in one.errors}
            )
            points = {point.skill: point for point in found if point.weight >= _FAINTEST} | points
        seen += len(alike)
    return sorted(points.values(), key=lambda point: (-point.weight, point.skill))


def key_fixes(report: Report) -> list[Slip]:
    """The two corrections that matter most, of different skills: a target first, then the commonest error."""
    counts = Counter(one.skill for line in report.assessment.evidence.lines for one in line.corrections)
    ranked = sorted(
        counts, key=lambda skill: (skill not in report.targets, skill == "spelling", -counts[skill])
    )
    return [slips([report], skill)[0] for skill in ranked[:2]]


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
    others = [one for one in line.corrections if one != correction and not line.partial]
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
