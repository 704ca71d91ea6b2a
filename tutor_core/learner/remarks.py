"""What people say about an attempt. The report is never changed: rulings are applied as it is read."""

from collections.abc import Sequence
from datetime import datetime
from typing import ClassVar, Literal, cast

from pydantic import Field

from tutor_core.assessment.corrections import Correction
from tutor_core.assessment.evidence import MarkedLine
from tutor_core.assessment.level import Estimate
from tutor_core.assessment.report import Report, rescored
from tutor_core.language.cefr import Band, level_of
from tutor_core.language.skills import catalogue
from tutor_core.records import Record, now
from tutor_core.translation.catalogues import retold

Kind = Literal[
    "dispute", "strike", "uphold", "add", "level", "score", "comment", "tick", "untick", "worry", "seen"
]
"""`worry` is how format 1 stored a concern. The migration copies each to a record of its own."""
Need = Literal["worry", "dispute", "doubt"]


class Remark(Record):
    """One thing that a teacher or learner said about an attempt, such as a dispute, ruling or comment."""

    collection: ClassVar[str] = "remarks"

    attempt: str
    kind: Kind
    at: datetime = Field(default_factory=now)
    by: str = ""
    """A teacher's name. The learner's own remarks have none."""
    subject: str = ""
    """The key of a correction or of an objective, or a dimension."""
    value: str = ""
    """A band, a score, or the fix of an added correction."""
    was: str = ""
    """What the assessor had said: a band, a score, or the skill of a correction."""
    text: str = Field("", max_length=2000)

    @property
    def group(self) -> str:
        return self.attempt


def key_of(line: MarkedLine, correction: Correction) -> str:
    """The key by which remarks refer to a correction."""
    return f"{line.turn}:{correction.start}:{correction.end}"


def verdicts(remarks: Sequence[Remark]) -> dict[str, Remark]:
    """The latest dispute or ruling on each correction and objective, by its key.

    `remarks` is oldest first, here and below.
    """
    kinds = ("dispute", "strike", "uphold", "add", "tick", "untick")
    return {remark.subject: remark for remark in remarks if remark.kind in kinds}


def needs(remarks: Sequence[Remark], doubtful: bool, flagged: bool = False) -> list[Need]:
    """Why the attempt still waits for a person, most pressing first."""
    kinds = [remark.kind for remark in remarks]
    waiting: dict[Need, bool] = {
        "worry": flagged,
        "dispute": any(verdict.kind == "dispute" for verdict in verdicts(remarks).values()),
        "doubt": doubtful and not {"level", "seen"} & {*kinds},
    }
    return [need for need, waits in waiting.items() if waits]


def with_additions(report: Report, remarks: Sequence[Remark]) -> Report:
    """The report with the corrections that teachers added. One replaces any that it overlaps."""
    added = [remark for remark in remarks if remark.kind == "add"]
    if report.expired or not added:
        return report
    lines = {line.turn: line for line in report.assessment.evidence.lines}
    for remark in added:
        turn, start, end = map(int, remark.subject.split(":"))
        line, skill = lines[turn], catalogue()[remark.was]
        new = Correction(
            start=start,
            end=end,
            quote=line.text[start:end],
            fix=remark.value,
            skill=remark.was,
            explanation=skill.explanation,
            explanation_zh=retold(skill.explanation, "zh"),
        )
        others = [one for one in line.corrections if one.end <= start or end <= one.start]
        lines[turn] = line.model_copy(
            update={
                "corrections": tuple(sorted([*others, new], key=lambda one: one.start)),
                "unfixed": tuple(one for one in line.unfixed if one.end <= start or end <= one.start),
            }
        )
    evidence = report.assessment.evidence.model_copy(update={"lines": tuple(lines.values())})
    return report.model_copy(update={"assessment": rescored(report.assessment, evidence, {})})


def ruled(report: Report, remarks: Sequence[Remark]) -> Report:
    """The report with the teachers' rulings applied: corrections, objectives, scores and level."""
    if report.expired:
        return report
    found = with_additions(report, remarks).assessment
    struck = {key for key, verdict in verdicts(remarks).items() if verdict.kind == "strike"}
    scores = {remark.subject: int(remark.value) for remark in remarks if remark.kind == "score"}
    ticks = {remark.subject: remark.kind == "tick" for remark in remarks if remark.kind in ("tick", "untick")}
    if struck or scores or ticks:
        lines = tuple(
            line.model_copy(
                update={"corrections": tuple(c for c in line.corrections if key_of(line, c) not in struck)}
            )
            for line in found.evidence.lines
        )
        objectives = tuple(
            one.model_copy(update={"met": met, "line": one.line if met else None})
            for place, one in enumerate(found.evidence.objectives)
            for met in [ticks.get(objective_key(place), one.met)]
        )
        found = rescored(
            found, found.evidence.model_copy(update={"lines": lines, "objectives": objectives}), scores
        )
    for band in [cast(Band, remark.value) for remark in remarks if remark.kind == "level"][-1:]:
        level, words = level_of(band), found.estimate.words if found.estimate else 0
        estimate = Estimate(level=level, band=band, low=level, high=level, words=words)
        found = found.model_copy(update={"estimate": estimate})
    return report.model_copy(update={"assessment": found})


def objective_key(place: int) -> str:
    return f"objective:{place}"
