"""Did the lessons work? Each targeted skill, before and after the first scenario that aimed at it."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from tutor_core.language.skills import catalogue
from tutor_core.learner.results import Result, by_marker

FEWEST_CHANCES = 5


class Tally(NamedTuple):
    right: int = 0
    chances: int = 0


class Effect(NamedTuple):
    skill: str
    before: Tally
    """Up to and including the first scenario for the skill, whose feedback is the lesson."""
    after: Tally

    @property
    def is_clear(self) -> bool:
        """Whether both sides have enough chances to compare."""
        return min(self.before.chances, self.after.chances) >= FEWEST_CHANCES


def effects(learners: Iterable[Sequence[Result]]) -> list[Effect]:
    """Sums each targeted skill over the learners, whose results are oldest first. The weakest come first.

    For each learner, only results that were marked in the same way as their latest are compared.
    """
    sides: dict[str, tuple[list[Result], list[Result]]] = {}
    for results in learners:
        alike = next(iter(by_marker(results)), [])
        for skill in dict.fromkeys(skill for result in alike for skill in result.targets):
            if not catalogue()[skill].task:  # A function is never wrong, so it has no share to compare.
                lesson = next(at for at, result in enumerate(alike, 1) if skill in result.targets)
                before, after = sides.setdefault(skill, ([], []))
                before += alike[:lesson]
                after += alike[lesson:]
    found = [Effect(skill, _tally(skill, one), _tally(skill, other)) for skill, (one, other) in sides.items()]
    return sorted(found, key=lambda effect: effect.before.right / max(effect.before.chances, 1))


def _tally(skill: str, results: Sequence[Result]) -> Tally:
    chances = sum(result.chances.get(skill, 0) for result in results)
    return Tally(chances - sum(result.errors.get(skill, 0) for result in results), chances)
