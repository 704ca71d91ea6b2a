"""Scenarios that the library already has."""

from collections.abc import Iterable, Iterator

from tutor_core.language.embeddings import similarity
from tutor_core.language.words import is_english
from tutor_core.scenario.draft import Finding
from tutor_core.scenario.schema import Scenario
from tutor_core.scenario.validator.passages import quoted

_SAME_SCENE = 0.82


def findings(scenario: Scenario, library: Iterable[Scenario]) -> Iterator[Finding]:
    """Yields a finding if the library already has nearly the same scene."""
    if twin := near_duplicate(scenario, library):
        yield Finding(
            field="setting",
            problem=f"This is nearly the same scene as {quoted(twin.title)} ({twin.level}).",
            fix="Choose another place or problem, or use that scenario.",
        )


def near_duplicate(scenario: Scenario, others: Iterable[Scenario]) -> Scenario | None:
    """The closest scenario that is nearly the same as this one, or None.

    An earlier version does not count, nor does the same situation rewritten for another level.
    """
    if not is_english(_situation(scenario)):
        return None
    peers = [other for other in others if other.id != scenario.id and other.level == scenario.level]
    twins = [other for other in peers if _likeness(scenario, other) >= _SAME_SCENE]
    return max(twins, key=lambda other: _likeness(scenario, other), default=None)


def _likeness(one: Scenario, other: Scenario) -> float:
    """How alike two scenarios are in situation and objectives.

    Two scenes in one place differ if the learner has other things to do there.
    """
    situation = similarity([_situation(one)], [_situation(other)])[0, 0]
    tasks = similarity([". ".join(one.objectives)], [". ".join(other.objectives)])[0, 0]
    return float(situation + tasks) / 2


def _situation(scenario: Scenario) -> str:
    return f"{scenario.setting} {scenario.learner_role}. {scenario.partner.role}."
