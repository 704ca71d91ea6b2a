"""Checks a scenario: its form in code, and its sense with a small trained model. It never sees how it was made."""

from tutor_core.scenario.validator.check import validate
from tutor_core.scenario.validator.duplicates import near_duplicate

__all__ = ["near_duplicate", "validate"]
