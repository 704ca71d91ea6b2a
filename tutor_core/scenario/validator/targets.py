"""Whether the objectives make a learner need the skills that the scenario targets."""

from collections.abc import Iterator

from tutor_core.language.skills import catalogue
from tutor_core.language.words import is_english, plain
from tutor_core.scenario.draft import Finding
from tutor_core.scenario.schema import Scenario
from tutor_core.scenario.validator.passages import quoted
from tutor_core.scenario.validator.rules import pattern, table


def findings(scenario: Scenario) -> Iterator[Finding]:
    """Yields a finding for each target skill that no objective needs."""
    for target in scenario.targets:
        can_tell = target in table("draws_out")
        if can_tell and not any(draws_out(target, objective) for objective in scenario.objectives):
            skill = catalogue()[target]
            yield Finding(
                field="objectives",
                problem=f"No objective needs the target skill {quoted(skill.name)}.",
                fix=f"Make the learner {skill.situation}. For example: {quoted(skill.objectives[0])}.",
            )


def draws_out(skill: str, objective: str) -> bool:
    """Whether doing the objective calls for the skill. Naming the grammar does not."""
    if not catalogue()[skill].situation:
        return True
    if skill not in table("draws_out"):
        return objective in catalogue()[skill].objectives
    said = plain(objective).rstrip(".!")
    if not is_english(said) or pattern("objectives", "study").search(said):
        return False
    return pattern("draws_out", skill).search(said) is not None
