"""Use cases for lines and transcripts that come from files. Nothing is stored."""

from collections.abc import Sequence

from tutor_core.assessment.corrections import Checked, Lesson, check_by_rules, check_line
from tutor_core.assessment.evidence import Evidence, mark, partner_line, tick
from tutor_core.assessment.examiner import examine
from tutor_core.assessment.level import estimate_level, own_english
from tutor_core.assessment.report import Assessment, assess
from tutor_core.assessment.rubric import scale_for
from tutor_core.language.transcript import LEARNER, Turn, refuse_long
from tutor_core.llm.failures import ModelOutage
from tutor_core.llm.gateway import Gateway


def turn(speaker: str, text: str) -> Turn:
    return Turn(speaker=LEARNER if speaker.strip().lower() == LEARNER else speaker, text=text)


def check(gateway: Gateway, text: str) -> Checked:
    """Finds the corrections for one line. With no chat model, only the rules are used."""
    refuse_long(text)
    return (
        check_line(gateway, text)
        if gateway.routes["coach"].model
        else Checked(corrections=check_by_rules(text), partial=True)
    )


def assess_transcript(
    gateway: Gateway, turns: Sequence[Turn], objectives: Sequence[str]
) -> tuple[Assessment, ModelOutage | None]:
    """Assesses a transcript.

    If the model goes down, the rest is left unchecked and the outage is returned.
    """
    for said in turns:
        refuse_long(said.text if said.by_learner else "")
    checks: dict[int, Checked] = {}
    own, outage = own_english(turns), None
    estimate = estimate_level(own)
    lesson = Lesson(level=estimate.band if estimate else "A1")
    try:
        for index, turn in enumerate(turns):
            if turn.by_learner and gateway.routes["coach"].model:
                checks[index] = check_line(
                    gateway, turn.text, partner_line(turns, index), turn.spoken, lesson
                )
    except ModelOutage as error:
        outage = error
    evidence = Evidence(
        level=lesson.level,
        scale=scale_for(lesson.level),
        vocabulary=(),
        lines=mark(turns, checks),
        own=tuple(own),
        objectives=tick(objectives, turns),
    )
    assessment = assess(evidence)
    if own and not outage and gateway.is_capable("assessor"):
        try:
            examination = examine(gateway, evidence, rated=bool(estimate))
            assessment = assessment.model_copy(update={"examination": examination})
        except ModelOutage as error:
            outage = error
    return assessment, outage
