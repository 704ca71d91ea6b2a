"""The report on a conversation, put together from its evidence."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any, ClassVar

from tutor_core.assessment.evidence import Evidence, Shown
from tutor_core.assessment.examiner import Examination
from tutor_core.assessment.level import Estimate, count_words, estimate_level, without_repeats, words_needed
from tutor_core.assessment.rubric import dimensions
from tutor_core.assessment.scene_skills import SceneSkill
from tutor_core.assessment.scoring import Dimension
from tutor_core.assessment.targets import PhraseUse, TargetUse, phrase_uses, target_uses
from tutor_core.language.cefr import level_of
from tutor_core.language.skills import skill_name
from tutor_core.records import Frozen, Record
from tutor_core.translation import N_

_GOOD = 75
_PRAISE = {
    "grammar": N_("Your grammar was clear."),
    "vocabulary": N_("You used a good range of words."),
    "fluency": N_("You gave full answers."),
    "interaction": N_("You kept the conversation going."),
    "linking": N_("You joined your ideas well."),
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
    targets: tuple[TargetUse, ...] = ()
    phrases: tuple[PhraseUse, ...] = ()
    scene_skills: tuple[SceneSkill, ...] = ()
    examination: Examination | None = None
    can_do: tuple[Shown, ...] = ()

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
    help_used: int | None = None
    """How often the learner asked for help. Format 1 did not record this."""
    by_ear: bool = False
    """Whether the partner was heard and not read."""
    expired: bool = False
    """Its quotations are gone, and the teacher's rulings are part of it."""


def assess(evidence: Evidence, carried: Sequence[str] = ()) -> Assessment:
    """Estimates the level and gives the scores for an attempt's evidence.

    `carried` holds lines from earlier attempts that were too short to rate.
    """
    alone = estimate_level(evidence.own)
    # Earlier lines count only if this attempt has some English of its own, but too little to rate.
    carried = () if alone or not evidence.own else carried
    rated = without_repeats([*carried, *evidence.own]) if carried else [*evidence.own]
    return Assessment(
        carried=count_words(carried),
        estimate=alone or estimate_level(rated),
        words_needed=words_needed(rated),
        phrases=phrase_uses(evidence),
        **_conclusions(evidence, dimensions(evidence)),
    )


def rescored(found: Assessment, evidence: Evidence, given: Mapping[str, int]) -> Assessment:
    """The assessment after rulings on its corrections and objectives. `given` scores replace the rubric's."""
    fresh = [
        old if old.name in ("fluency", "interaction") else new  # No ruling bears on these two.
        for old, new in zip(found.dimensions, dimensions(evidence), strict=True)
    ]
    scores = tuple(
        one.model_copy(update={"score": given[one.name], "parts": ()}) if one.name in given else one
        for one in fresh
    )
    return found.model_copy(update=_conclusions(evidence, scores))


def _conclusions(evidence: Evidence, scores: tuple[Dimension, ...]) -> dict[str, Any]:
    """The fields of an assessment that follow from its evidence and scores."""
    targets = target_uses(evidence)
    scored = [dimension for dimension in scores if dimension.score is not None]
    weakest = min(scored, key=lambda dimension: dimension.score or 0) if len(scored) > 1 else scores[0]
    return {
        "evidence": evidence,
        "dimensions": scores,
        "targets": targets,
        "can_do": evidence.shown,
        "went_well": _went_well(evidence, scores, targets),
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
        "targets": tuple(
            one.model_copy(update={"right_lines": (), "wrong_lines": ()}) for one in found.targets
        ),
        "focus": "",
        "can_do": tuple(one.model_copy(update={"line": None}) for one in found.can_do),
        "examination": found.examination and found.examination.model_copy(update={"comments": ()}),
    }
    return report.model_copy(update={"assessment": found.model_copy(update=kept), "expired": True})


def _went_well(
    evidence: Evidence, scores: Sequence[Dimension], targets: Sequence[TargetUse]
) -> tuple[str, ...]:
    """Up to three things that the learner did well, the best first."""
    met = sum(objective.met for objective in evidence.objectives)
    flawless = sorted((one for one in targets if one.right == one.chances > 1), key=lambda one: -one.right)
    praise = [
        N_("“{skill}” was right all {count} times.", skill=skill_name(one.skill), count=one.right)
        for one in flawless[:1]
    ]
    praise += (
        [N_("You met {count} of {total} goals.", count=met, total=len(evidence.objectives))] if met else []
    )
    best = sorted(scores, key=lambda dimension: -(dimension.score or 0))
    praise += [_PRAISE[d.name] for d in best if d.name in _PRAISE and (d.score or 0) >= _GOOD]
    return tuple(praise[:3])
