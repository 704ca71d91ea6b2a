"""An assessment, as JSON and for people."""

from collections.abc import Sequence
from typing import Any

from studio.cli.terminal import say
from tutor_core.assessment.corrections import Correction
from tutor_core.assessment.evidence import ObjectiveResult
from tutor_core.assessment.level import Estimate
from tutor_core.assessment.report import Assessment
from tutor_core.language.cefr import band_of
from tutor_core.language.skills import catalogue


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
        **objectives_json(assessment.evidence.objectives),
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


def print_level(estimate: Estimate | None, words_needed: int) -> None:
    if estimate:
        spread = f"{band_of(estimate.low)} to {band_of(estimate.high)}"
        say(f"Level: {estimate.band} (likely {spread}). This is an estimate, not an exam result.")
    else:
        say(f"Level: not enough to rate. It needs {words_needed} more words of the learner's own.")


def print_objectives(objectives: Sequence[ObjectiveResult]) -> None:
    for objective in objectives:
        say(f"[{'x' if objective.met else ' '}] {objective.text}")


def print_corrections(text: str, corrections: Sequence[Correction]) -> None:
    say(text)
    for error in corrections:
        say(
            f"    {error.quote} -> {error.fix or '(remove)'}  [{catalogue()[error.skill].name}] {error.explanation}"
        )


def print_assessment(assessment: Assessment) -> None:
    print_level(assessment.estimate, assessment.words_needed)
    print_objectives(assessment.evidence.objectives)
    for line in assessment.evidence.lines:
        if line.corrections:
            print_corrections(line.text, line.corrections)
    if unchecked := assessment.evidence.unchecked:
        say(f"Not fully checked yet: {unchecked} line(s).")
    for dimension in assessment.dimensions:
        score = "not scored" if dimension.score is None else f"{dimension.score}/100"
        say(
            f"{dimension.name.capitalize()}, {score}. {dimension.observation} {dimension.quote or ''}".rstrip()
        )
    if examination := assessment.examination:
        say(
            f"Second opinion: {examination.band or 'no level'}{'; ask a teacher' if assessment.doubtful else ''}."
        )
        for comment in examination.comments:
            say(f'    "{comment.quote}": {comment.comment}')
    say(f"Next time: {assessment.focus}")
