"""A learner's second try at a line that was corrected."""

from typing import NamedTuple

from tutor_core.assessment.corrections import Correction, check_line, corrected
from tutor_core.assessment.evidence import MarkedLine
from tutor_core.assessment.report import Report
from tutor_core.errors import RehearseError
from tutor_core.language.transcript import MAX_LINE, refuse_long
from tutor_core.language.words import is_english, words
from tutor_core.translation import N_
from tutor_core.use_cases import concerns, learners
from tutor_core.use_cases.permissions import is_self, require
from tutor_core.use_cases.workspace import Workspace


class Retry(NamedTuple):
    corrections: tuple[Correction, ...]
    fixed: bool
    partial: bool = False
    """Whether the line may still have other mistakes."""


def retry(workspace: Workspace, report: Report, line: MarkedLine, text: str) -> Retry:
    """Checks whether a rewritten line fixes its mistakes.

    This is only practice: the report stays as it is.
    """
    require(is_self(workspace, report.owner))
    concerns.screen(workspace, report.owner, text[:MAX_LINE], "report", report.id)
    refuse_long(text)
    typed, right = _spaced(words(text)), _spaced(words(corrected(line.text, line.corrections)))
    if typed == right:
        return Retry((), True, line.partial)
    if not is_english(text) or 2 * len({*words(text)} & {*words(line.text)}) < len({*words(line.text)}) / 2:
        raise RehearseError(N_("Write the same line again in English, with the mistake fixed."))
    mistakes = [_around(line.text, correction) for correction in line.corrections]
    if any(mistake in typed and mistake not in right for mistake in mistakes):
        return Retry((), False)  # The model might miss this time what it found before.
    found = check_line(learners.gateway_for(workspace, report.owner, report.id), text, line.prompt)
    return Retry(found.corrections, not found.corrections, found.partial)


def _around(text: str, correction: Correction) -> str:
    """The mistake, with the two words on each side of it."""
    before, after = words(text[: correction.start])[-2:], words(text[correction.end :])[:2]
    return _spaced([*before, *words(correction.quote), *after])


def _spaced(found: list[str]) -> str:
    return f" {' '.join(found)} "
