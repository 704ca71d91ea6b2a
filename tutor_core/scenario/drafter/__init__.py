"""Writes scenarios with a model. The validator, not the model, says when one is good enough."""

from tutor_core.scenario.drafter.job import FIELDS
from tutor_core.scenario.drafter.rounds import Written, rewrite, write
from tutor_core.scenario.drafter.translate import translate

__all__ = ["FIELDS", "Written", "rewrite", "translate", "write"]
