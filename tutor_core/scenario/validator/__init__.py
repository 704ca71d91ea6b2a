"""Checks a scenario against the rules, in code alone. It sees the draft, never how it was made."""

from tutor_core.scenario.validator.check import validate
from tutor_core.scenario.validator.duplicates import near_duplicate
from tutor_core.scenario.validator.facts import fact_problem
from tutor_core.scenario.validator.hard_words import hard_words
from tutor_core.scenario.validator.objectives import objective_problem
from tutor_core.scenario.validator.point_of_view import opener_problem
from tutor_core.scenario.validator.roles import head
from tutor_core.scenario.validator.targets import draws_out
from tutor_core.scenario.validator.world import world_problems

__all__ = [
    "draws_out",
    "fact_problem",
    "hard_words",
    "head",
    "near_duplicate",
    "objective_problem",
    "opener_problem",
    "validate",
    "world_problems",
]
