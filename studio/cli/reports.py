"""An assessment, as JSON and for people."""

from collections.abc import Iterator, Sequence
from typing import Any

from tutor_core.assessment.corrections import Checked
from tutor_core.assessment.evidence import ObjectiveResult
from tutor_core.assessment.level import Estimate
from tutor_core.assessment.report import Assessment
from tutor_core.language.cefr import band_of
from tutor_core.language.skills import skill_name
from tutor_core.language.words import counted


def level_json(estimate: Estimate | None, words_needed: int) -> dict[str, Any]:
    return {
        "cefr": estimate and estimate.band,
        "level": estimate and estimate.level,
        "range": estimate and [estimate.low, estimate.high],
        "words_needed": words_needed,
    }


def objectives_json(objectives: Sequence[ObjectiveResult]) -> dict[str, Any]:
    return {"objectives": [objective.model_dump() for objective in objectives]}


def assessment_json(assessment: Assessment) -> dict[str, Any]:
    lines, examination = assessment.evidence.lines, assessment.examination
    return {
        **level_json(assessment.estimate, assessment.words_needed),
        "errors": [{"turn": line.turn, **error.model_dump()} for line in lines for error in line.corrections],
        "unchecked": [line.turn for line in lines if not line.checked],
        "unfixed": [{"turn": line.turn, **place.model_dump()} for line in lines for place in line.unfixed],
        "partial": [line.turn for line in lines if line.partial],
        "targets": [
            target.model_dump(include={"skill", "right", "chances"}) for target in assessment.targets
        ],
        "phrases": [phrase.model_dump() for phrase in assessment.phrases],
        **objectives_json(assessment.evidence.objectives),
        "can_do": [one.model_dump() for one in assessment.can_do],
        "prompts": [one.model_dump(exclude={"line"}) for one in talk.prompts]
        if (talk := assessment.evidence.talk)
        else [],
        "dimensions": [dimension.model_dump(exclude={"parts"}) for dimension in assessment.dimensions],
        "went_well": assessment.went_well,
        "focus": assessment.focus,
        "examiner": examination
        and {
            "cefr": examination.band,
            "comments": [comment.model_dump() for comment in examination.comments],
            "doubtful": assessment.doubtful,
        },
    }


def level_text(estimate: Estimate | None, words_needed: int) -> str:
    if estimate is None:
        return (
            f"Level: not enough to rate. It needs {counted(words_needed, 'more word')} of the learner's own."
        )
    spread = f"{band_of(estimate.low)} to {band_of(estimate.high)}"
    return f"Level: {estimate.band} (likely {spread}). This is an estimate, not an exam result."


def objectives_text(objectives: Sequence[ObjectiveResult]) -> str:
    return "\n".join(f"[{'x' if objective.met else ' '}] {objective.text}" for objective in objectives)


def corrections_text(text: str, checked: Checked) -> str:
    unfixed = "".join(f"\n    {place.quote} -> ?  This seems wrong too." for place in checked.unfixed)
    return (
        text
        + "".join(
            f"\n    {one.quote} -> {one.fix}  [{skill_name(one.skill)}] {one.explanation}"
            for one in checked.corrections
        )
        + unfixed
    )


def assessment_text(assessment: Assessment) -> str:
    return "\n".join(filter(None, _assessment_lines(assessment)))


def _assessment_lines(assessment: Assessment) -> Iterator[str]:
    evidence = assessment.evidence
    yield level_text(assessment.estimate, assessment.words_needed)
    yield objectives_text([*evidence.objectives, *(evidence.talk.prompts if evidence.talk else ())])
    yield from (f"Shown: {one.text}" for one in assessment.can_do)
    yield from (
        corrections_text(line.text, line) for line in evidence.lines if line.corrections or line.unfixed
    )
    yield from (f"{skill_name(one.skill)}: {one.right} of {one.chances} right" for one in assessment.targets)
    if evidence.unchecked:
        yield f"Not fully checked yet: {counted(evidence.unchecked, 'line')}."
    for one in assessment.dimensions:
        score = "not scored" if one.score is None else f"{one.score}/100"
        yield f"{one.name.capitalize()}, {score}. {one.observation} {one.quote or ''}".rstrip()
    if examination := assessment.examination:
        advice = "; ask a teacher" if assessment.doubtful else ""
        yield f"Second opinion: {examination.band or 'no level'}{advice}."
        yield from (f'    "{one.quote}": {one.comment}' for one in examination.comments)
    yield f"Next time: {assessment.focus}"
