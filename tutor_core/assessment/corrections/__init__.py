"""Finds the errors in a learner's line: rules and a model propose fixes, and code decides which to show."""

from tutor_core.assessment.corrections.check import Checked, check_by_rules, check_line
from tutor_core.assessment.corrections.fixes import Correction, corrected

__all__ = ["Checked", "Correction", "check_by_rules", "check_line", "corrected"]
