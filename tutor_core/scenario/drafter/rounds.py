"""The steps of a draft: write it as the model's tier allows, teach its words, and repair what the validator finds."""

from collections import defaultdict
from contextlib import suppress
from dataclasses import replace

from tutor_core.language.cefr import Band
from tutor_core.language.skills import catalogue
from tutor_core.llm.failures import ModelOutage
from tutor_core.llm.gateway import Gateway
from tutor_core.scenario.drafter import cast, cue_cards, from_bank, glosses, inventing, material
from tutor_core.scenario.drafter.commission import Commission, Written
from tutor_core.scenario.drafter.revising import FIELDS, revised
from tutor_core.scenario.schema import Scenario
from tutor_core.scenario.validator import validate
from tutor_core.scenario.validator.passages import quoted

_REPAIRS, _MORE_GOALS = 2, 2
_SET_BY_LEVEL = ("opener", "objectives", "challenges", "vocabulary")


def write(gateway: Gateway, job: Commission) -> Written:
    """Drafts a scenario for the brief."""

    def with_model(one: Gateway) -> Written:
        writer = cue_cards if job.brief.long_turn else inventing if one.is_capable("drafter") else from_bank
        return _finished(one, job, writer.write(one, job))

    return gateway.with_fallback("drafter", with_model)


def at_level(gateway: Gateway, job: Commission, first: Written, level: Band) -> Written:
    """The same scene as `first`, for another level."""
    job = replace(
        job,
        brief=job.brief.model_copy(update={"level": level, "phrases": job.brief.phrases or first.phrases}),
    )
    if not gateway.is_capable("drafter") and (situation := from_bank.situation_of(first.scenario)):
        written = from_bank.write(gateway, job, situation)
        written = written.model_copy(update={"scenario": written.scenario.edited(id=first.scenario.id)})
        return _finished(
            gateway,
            job,
            written.model_copy(update={"caveats": tuple({from_bank.NO_MATCH} & {*first.caveats})}),
        )
    job.on_step(f"Writing it for {level}", 0.3)
    if first.scenario.long_turn:
        job = replace(job, brief=job.brief.model_copy(update={"topic": first.scenario.objectives[0]}))
        again = cue_cards.write(gateway, job).scenario.edited(id=first.scenario.id)
        return _finished(gateway, job, Written(scenario=again))
    # A small model turns goals into lines of dialogue, so it is given only the opener.
    fields = _SET_BY_LEVEL if gateway.is_capable("drafter") else _SET_BY_LEVEL[:1]
    caveats = (
        ()
        if fields == _SET_BY_LEVEL
        else ("This model changed only the first line. Check the goals and facts.",)
    )
    notes = dict.fromkeys(fields, f"Write it all again, for level {level}.")
    scenario = revised(gateway, first.scenario.edited(level=level), notes, keep_guides=False)
    return _finished(gateway, job, Written(scenario=scenario, caveats=caveats))


def strengthened(gateway: Gateway, scenario: Scenario, skill: str) -> Scenario:
    """The scenario with more goals that call for the skill. A small model's own would make little sense."""
    if not gateway.is_capable("drafter"):
        return from_bank.strengthened(scenario, skill, _MORE_GOALS)
    note = f"Add {_MORE_GOALS} that make the learner {catalogue()[skill].situation} ({skill})."
    grown = revised(gateway, scenario, {"objectives": note})
    return grown.edited(max_turns=max(grown.max_turns, 2 * len(grown.objectives)))


def _finished(gateway: Gateway, job: Commission, written: Written) -> Written:
    job.on_step("Checking it", 0.8)
    scenario, repairs = written.scenario, written.repairs
    findings = validate(scenario, job.library)
    # A small model's rewrite is likelier to spoil a field than to mend it.
    for _ in range(_REPAIRS if gateway.is_capable("drafter") else 0):
        failed: dict[str, str] = defaultdict(str)
        for finding in (finding for finding in findings if finding.field in FIELDS):
            failed[finding.field] += f"{finding.problem} {finding.fix} "
        if not failed:
            break
        job.on_step("Fixing what was found", 0.85)
        try:
            mended = revised(gateway, scenario, failed)
        except ModelOutage:  # What we have is still worth a teacher's look.
            break
        if len(left := validate(mended, job.library)) <= len(findings):
            scenario, findings, repairs = mended, left, repairs + 1
    scenario, caveats = (
        material.teaching(gateway, scenario, job.brief.phrases or written.phrases),
        written.caveats,
    )
    if unsaid := material.unsaid(scenario, job.brief.phrases):
        caveats += (
            f"No written line has {quoted(*unsaid)}. The learner is shown it, and the partner is asked to use it.",
        )
    if job.brief.characters > len(scenario.cast) and not scenario.long_turn:
        scenario = cast.grown(gateway, scenario, job.brief.characters, job.on_step)
    if gateway.is_capable("drafter"):
        job.on_step("Translating it", 0.95)
        with suppress(ModelOutage):  # The reviewer can ask for them later.
            scenario = glosses.filled_in(gateway, scenario)
    return written.model_copy(
        update={
            "scenario": scenario,
            "findings": validate(scenario, job.library),
            "repairs": repairs,
            "caveats": caveats,
        }
    )
