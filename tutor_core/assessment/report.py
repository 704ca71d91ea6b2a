"""The report on a conversation, put together from its evidence."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any, ClassVar

from tutor_core.assessment.evidence import Evidence
from tutor_core.assessment.examiner import Examination
from tutor_core.assessment.level import MIN_WORDS, Estimate, count_words, estimate_level
from tutor_core.assessment.rubric import Dimension, dimensions
from tutor_core.assessment.scene_skills import SceneSkill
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
    carried: int
    """Words from earlier attempts that were too short to rate. They count toward this estimate."""
    estimate: Estimate | None
    words_needed: int
    dimensions: tuple[Dimension, ...]
    went_well: tuple[str, ...]
    focus: str
    scene_skills: tuple[SceneSkill, ...] = ()
    examination: Examination | None = None

    @property
    def doubtful(self) -> bool:
        """Whether the examiners are more than one band from the estimate, or from each other."""
        if not (self.estimate and self.examination and self.examination.band):
            return False
        opinions = [level_of(band) for band in self.examination.opinions]
        gap = abs(level_of(self.examination.band) - level_of(self.estimate.band))
        return max(gap, max(opinions) - min(opinions)) > 1


class Report(Record):
    """The stored assessment of one attempt. It has the same id as the attempt."""

    collection: ClassVar[str] = "reports"

    at: datetime
    scenario: str
    title: str
    targets: tuple[str, ...]
    assessment: Assessment
    expired: bool = False
    """Its quotations are gone, and the teacher's rulings are part of it."""


def assess(evidence: Evidence, carried: Sequence[str] = ()) -> Assessment:
    """Estimates the level and gives the scores for an attempt's evidence.

    `carried` holds lines from earlier attempts that were too short to rate.
    """
    alone = estimate_level(evidence.own)
    # Earlier lines count only if this attempt has some English of its own, but too little to rate.
    carried = () if alone or not evidence.own else carried
    rated = [*carried, *evidence.own]
    return Assessment(
        carried=count_words(carried),
        estimate=alone or estimate_level(rated),
        words_needed=max(MIN_WORDS - count_words(rated), 0),
        **scoring(evidence),
    )


def scoring(evidence: Evidence, given: Mapping[str, int] = {}) -> dict[str, Any]:
    """The fields of an assessment that follow from its corrections. `given` scores replace the rubric's."""
    scores = tuple(
        found.model_copy(update={"score": given[found.name], "parts": ()}) if found.name in given else found
        for found in dimensions(evidence)
    )
    scored = [dimension for dimension in scores if dimension.score is not None]
    weakest = min(scored, key=lambda dimension: dimension.score or 0) if len(scored) > 1 else scores[0]
    return {
        "evidence": evidence,
        "dimensions": scores,
        "went_well": _went_well(evidence, scores),
        "focus": weakest.advice,
    }


def without_quotations(report: Report) -> Report:
    """The report with the learner's words removed, for when its transcript expires.

    Levels, scores and counts stay. Advice is removed, since it can quote the learner.
    """
    found = report.assessment
    goals = tuple(goal.model_copy(update={"line": None}) for goal in found.evidence.objectives)
    kept = {
        "evidence": found.evidence.model_copy(update={"lines": (), "own": (), "objectives": goals}),
        "dimensions": tuple(
            one.model_copy(update={"observation": "", "quote": None, "advice": ""})
            for one in found.dimensions
        ),
        "scene_skills": tuple(one.model_copy(update={"quote": None}) for one in found.scene_skills),
        "focus": "",
        "examination": found.examination and found.examination.model_copy(update={"comments": ()}),
    }
    return report.model_copy(update={"assessment": found.model_copy(update=kept), "expired": True})


def _went_well(evidence: Evidence, scores: Sequence[Dimension]) -> tuple[str, ...]:
    met = sum(objective.met for objective in evidence.objectives)
    praise = [f"You met {met} of {len(evidence.objectives)} goals."] if met else []
    best = sorted(scores, key=lambda dimension: -(dimension.score or 0))
    praise += [_PRAISE[d.name] for d in best if d.name in _PRAISE and (d.score or 0) >= _GOOD]
    return tuple(praise[:3])
