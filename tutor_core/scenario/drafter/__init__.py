"""Writes scenarios with a model. The validator, not the model, says when one is good enough."""

from tutor_core.scenario.drafter.commission import Background, Commission, Mistake, Written
from tutor_core.scenario.drafter.revising import FIELDS, fields_meant, revised
from tutor_core.scenario.drafter.rounds import at_level, strengthened, write
from tutor_core.scenario.drafter.translate import translate

__all__ = [
    "FIELDS",
    "Background",
    "Commission",
    "Mistake",
    "Written",
    "at_level",
    "fields_meant",
    "revised",
    "strengthened",
    "translate",
    "write",
]
