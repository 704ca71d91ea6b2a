"""Scenarios that the library already has."""

from collections.abc import Iterable, Iterator

from tutor_core.language.cefr import level_of
from tutor_core.language.embeddings import similarity
from tutor_core.language.words import is_english, words
from tutor_core.scenario.draft import Finding
from tutor_core.scenario.schema import Scenario
from tutor_core.scenario.validator.passages import quoted

_SAME_SCENE = 0.66
_SAME_WORDING = 0.85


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
    twins = [other for other in others if other.id != scenario.id and _duplicates(scenario, other)]
    return max(twins, key=lambda other: _likeness(scenario, other), default=None)


def _duplicates(one: Scenario, other: Scenario) -> bool:
    gap = abs(level_of(one.level) - level_of(other.level))
    if gap > 1:
        return False
    if _shared_wording(one, other) >= _SAME_WORDING:
        return True
    return gap == 0 and is_english(_situation(one)) and _likeness(one, other) >= _SAME_SCENE


def _likeness(one: Scenario, other: Scenario) -> float:
    """How alike two scenarios are in situation and objectives.

    Two scenes in one place differ if the learner has other things to do there.
    """
    situation = similarity([_situation(one)], [_situation(other)])[0, 0]
    tasks = similarity([". ".join(one.objectives)], [". ".join(other.objectives)])[0, 0]
    return float(situation + tasks) / 2


def _situation(scenario: Scenario) -> str:
    return f"{scenario.setting} {scenario.learner_role}. {scenario.partner.role}."


def _shared_wording(one: Scenario, other: Scenario) -> float:
    first, second = (
        set(
            words(
                " ".join(
                    (_situation(scenario), scenario.opener, *scenario.objectives, *scenario.partner.facts)
                )
            )
        )
        for scenario in (one, other)
    )
    return len(first & second) / max(len(first), len(second), 1)
