"""A first draft, then at most two rounds in which failed fields go back with their findings."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from tutor_core.jobs import OnStep
from tutor_core.llm.failures import ModelOutage
from tutor_core.llm.gateway import Gateway
from tutor_core.records import Frozen
from tutor_core.scenario.draft import Brief, Finding
from tutor_core.scenario.drafter import card, cast, single_call
from tutor_core.scenario.drafter.job import FIELDS, Commission
from tutor_core.scenario.schema import Scenario
from tutor_core.scenario.validator import validate

_REPAIRS = 2


class Written(Frozen):
    scenario: Scenario
    findings: tuple[Finding, ...]
    repairs: int


def write(
    gateway: Gateway,
    brief: Brief,
    library: Sequence[Scenario],
    on_step: OnStep,
    start: Scenario | None = None,
    orders: Mapping[str, str] | None = None,
) -> Written:
    """Drafts a scenario, validates it and tries to repair what failed.

    With `start`, it begins from that scenario and writes the fields in `orders` again.
    """
    scenario = _draft(gateway, Commission(brief, library, on_step, start, orders or {}))
    best = Written(scenario=scenario, findings=validate(scenario, library), repairs=0)
    for repairs in range(1, _REPAIRS + 1):
        failed: dict[str, str] = defaultdict(str)
        for finding in best.findings:
            if finding.field in FIELDS:
                failed[finding.field] += f"{finding.problem} {finding.fix} "
        if not failed:
            break
        try:
            scenario = rewrite(gateway, brief, library, on_step, best.scenario, failed)
        except ModelOutage:  # What we have is still worth a reviewer's look.
            break
        findings = validate(scenario, library)
        if len(findings) <= len(best.findings):
            best = Written(scenario=scenario, findings=findings, repairs=repairs)
    if start is None and brief.characters > 1:
        scenario = cast.grown(gateway, best.scenario, brief.characters, on_step)
        return Written(scenario=scenario, findings=validate(scenario, library), repairs=best.repairs)
    return best


def rewrite(
    gateway: Gateway,
    brief: Brief,
    library: Sequence[Scenario],
    on_step: OnStep,
    start: Scenario,
    orders: Mapping[str, str],
) -> Scenario:
    """Writes the fields in `orders` again, once, without running the validator."""
    return _draft(gateway, Commission(brief, library, on_step, start, orders))


def _draft(gateway: Gateway, job: Commission) -> Scenario:
    """Drafts line by line with a small model, or in one call with a capable one."""

    def with_model(one: Gateway) -> Scenario:
        by_field = one.require("drafter").endpoint.preset.continues and not one.is_capable("drafter")
        return (card.write if by_field else single_call.write)(one, job)

    return gateway.with_fallback("drafter", with_model)
