"""The report on a conversation, put together from its evidence."""

from collections.abc import Sequence
from datetime import datetime
from typing import ClassVar

from tutor_core.assessment.evidence import Evidence
from tutor_core.assessment.examiner import Examination
from tutor_core.assessment.level import MIN_WORDS, Estimate, count_words, estimate_level
from tutor_core.assessment.rubric import Dimension, dimensions
from tutor_core.language.cefr import level_of
from tutor_core.records import Frozen, Record

_GOOD = 75
_PRAISE = {
    "grammar": "Your grammar was clear.",
    "vocabulary": "You used a good range of words.",
    "fluency": "You gave full answers.",
    "interaction": "You kept the conversation going.",
}


class Assessment(Frozen):
    evidence: Evidence
    carried: tuple[str, ...]
    """Lines from earlier attempts that were too short to rate. They count toward this estimate."""
    estimate: Estimate | None
    words_needed: int
    dimensions: tuple[Dimension, ...]
    went_well: tuple[str, ...]
    focus: str
    examination: Examination | None = None

    @property
    def doubtful(self) -> bool:
        """The examiners are more than one band from the estimate, or from each other."""
        if not (self.estimate and self.examination and self.examination.band):
            return False
        opinions = [level_of(band) for band in self.examination.opinions]
        gap = abs(level_of(self.examination.band) - level_of(self.estimate.band))
        return max(gap, max(opinions) - min(opinions)) > 1


class Report(Record):
    """Its id is its attempt's."""

    collection: ClassVar[str] = "reports"

    at: datetime
    scenario: str
    title: str
    targets: tuple[str, ...]
    assessment: Assessment


def assess(evidence: Evidence, carried: Sequence[str] = ()) -> Assessment:
    alone = estimate_level(evidence.own)
    # Old lines only top up an attempt that cannot stand alone, and that says something itself.
    carried = () if alone or not evidence.own else carried
    rated = [*carried, *evidence.own]
    scores = dimensions(evidence)
    scored = [dimension for dimension in scores if dimension.score is not None]
    weakest = min(scored, key=lambda dimension: dimension.score or 0) if len(scored) > 1 else scores[0]
    return Assessment(
        evidence=evidence,
        carried=tuple(carried),
        estimate=alone or estimate_level(rated),
        words_needed=max(MIN_WORDS - count_words(rated), 0),
        dimensions=scores,
        went_well=_went_well(evidence, scores),
        focus=weakest.advice,
    )


def _went_well(evidence: Evidence, scores: Sequence[Dimension]) -> tuple[str, ...]:
    met = sum(objective.met for objective in evidence.objectives)
    praise = [f"You met {met} of {len(evidence.objectives)} goals."] if met else []
    best = sorted(scores, key=lambda dimension: -(dimension.score or 0))
    praise += [_PRAISE[d.name] for d in best if d.name in _PRAISE and (d.score or 0) >= _GOOD]
    return tuple(praise[:3])
