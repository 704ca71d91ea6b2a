"""Finds the errors in a learner's line. A model corrects it, and code works out what was changed."""

from tutor_core.assessment.corrections.check import check_by_rules, check_line
from tutor_core.assessment.corrections.findings import Checked, Function, Lesson, Place
from tutor_core.assessment.corrections.fixes import Correction, corrected

__all__ = [
    "Checked",
    "Correction",
    "Function",
    "Lesson",
    "Place",
    "check_by_rules",
    "check_line",
    "corrected",
]
