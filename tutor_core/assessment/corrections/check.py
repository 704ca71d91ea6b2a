"""Checks one line with the coach model or, where there is none, by the rules alone."""

from collections.abc import Sequence
from contextlib import suppress

from tutor_core.assessment.corrections import capable_coach, small_coach
from tutor_core.assessment.corrections.findings import Checked, Lesson
from tutor_core.assessment.corrections.fixes import Correction, apart, corrections, without_mishearings
from tutor_core.assessment.corrections.rules import rule_fixes
from tutor_core.assessment.corrections.spelling import irregular_fixes, spelling_fixes
from tutor_core.assessment.corrections.tokens import Token, tokenise
from tutor_core.assessment.corrections.vocabulary import in_dictionary
from tutor_core.language.words import is_english, words
from tutor_core.llm.failures import InvalidAnswer
from tutor_core.llm.gateway import Gateway


def check_by_rules(text: str, partner_line: str = "", spoken: bool = False) -> tuple[Correction, ...]:
    """The corrections that need no model."""
    tokens = tokenise(text)
    if not _is_english(text, tokens):
        return ()
    fixes = [*rule_fixes(tokens, partner_line), *irregular_fixes(tokens), *spelling_fixes(tokens)]
    return corrections(text, tokens, without_mishearings(apart(fixes), tokens, spoken))


def check_line(
    gateway: Gateway, text: str, partner_line: str = "", spoken: bool = False, lesson: Lesson | None = None
) -> Checked:
    """Finds a line's corrections and the skills that it uses. With a lesson, also its tone and functions.

    Raises ModelOutage or ModelSetupError if the coach does not answer.
    """
    if not words(text) or not _is_english(text, tokenise(text)):
        return Checked()

    def with_model(one: Gateway) -> Checked:
        if one.is_capable("coach"):
            with suppress(InvalidAnswer):  # A model that cannot fill in the form may still rewrite the line.
                return capable_coach.check(one, text, partner_line, spoken, lesson)
        return small_coach.check(one, text, partner_line, spoken, lesson)

    return gateway.with_fallback("coach", with_model)


def _is_english(text: str, tokens: Sequence[Token]) -> bool:
    return is_english(text) or all(in_dictionary(token.word) for token in tokens if not token.is_mark)
