"""Checks one line: by rules alone, or by rules and the coach model together."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial

from tutor_core.assessment.corrections import coach
from tutor_core.assessment.corrections.fixes import Correction, Fix, corrections, kinds
from tutor_core.assessment.corrections.rules import rule_fixes
from tutor_core.assessment.corrections.spelling import irregular_fixes, spelling_fixes
from tutor_core.assessment.corrections.tagger import tagged_fixes
from tutor_core.assessment.corrections.tokens import Token, tokenise
from tutor_core.assessment.corrections.trust import accepted_edits
from tutor_core.assessment.corrections.vocabulary import classes, in_dictionary
from tutor_core.language.words import is_english
from tutor_core.llm.failures import ModelOutage, ModelSetupError
from tutor_core.llm.gateway import Gateway
from tutor_core.records import Frozen
from tutor_core.speech.sounds import sounds

_LONGEST_PASSAGE = 400
"""In characters. A small model loses its place in more, and the reply would outlast the deadline."""


class Checked(Frozen):
    corrections: tuple[Correction, ...]
    style: str | None = None
    """Advice from a capable model. It is shown apart and never counted as an error."""


def check_by_rules(text: str, partner_line: str = "", spoken: bool = False) -> tuple[Correction, ...]:
    """The corrections that need no chat model."""
    tokens = tokenise(text)
    return _merged(text, tokens, [], partner_line, spoken) if _worth_checking(text, tokens) else ()


def check_line(gateway: Gateway, text: str, partner_line: str = "", spoken: bool = False) -> Checked:
    """Finds a line's corrections with the rules and the coach model, and any advice on style.

    Raises ModelOutage or ModelSetupError if the coach gives no rewrite.
    """
    tokens = tokenise(text)
    if not _worth_checking(text, tokens):
        return Checked(corrections=())

    def with_model(span: range, one: Gateway) -> list[Fix]:
        capable = one.is_capable("coach")
        if one.require("coach").local and not capable:
            # It tends to answer a question that it is shown, so it is not given the partner's line.
            return [*tagged_fixes(tokens, span, partner_line, coach.rewrite(one, passage(span), ""))]
        rewrite = coach.rewrite(one, passage(span), partner_line)
        return [*accepted_edits(tokens, span, rewrite, partner_line, capable)]

    def advice(one: Gateway) -> str | None:
        return coach.style_advice(one, text, partner_line) if one.is_capable("coach") else None

    def passage(span: range) -> str:
        return text[tokens[span.start].start : tokens[span.stop - 1].end]

    fixes: list[Fix] = []
    for span in _passages(tokens):
        if _worth_checking(passage(span), tokens[span.start : span.stop]):
            fixes += gateway.with_fallback("coach", partial(with_model, span))
    style = None
    if gateway.is_capable("coach"):
        with suppress(ModelOutage, ModelSetupError):
            style = gateway.with_fallback("coach", advice)
    return Checked(corrections=_merged(text, tokens, fixes, partner_line, spoken), style=style)


def _merged(
    text: str, tokens: Sequence[Token], from_model: list[Fix], partner_line: str, spoken: bool
) -> tuple[Correction, ...]:
    """Combines the fixes from the rules, the model and the spelling check into corrections."""
    # The model sees the context, so it picks a misspelt word better than the dictionary does.
    fixes = [
        *rule_fixes(tokens, partner_line),
        *irregular_fixes(tokens),
        *from_model,
        *spelling_fixes(tokens),
    ]
    return corrections(
        text, tokens, (fix for fix in fixes if not (spoken and _is_transcription_error(fix, tokens)))
    )


def _is_transcription_error(fix: Fix, tokens: Sequence[Token]) -> bool:
    """Whether a fix to a spoken line is about something that the recogniser chose.

    The spelling and the full stops are the recogniser's, and it may put a stop at any pause.
    """
    old, new = " ".join(token.word for token in tokens[fix.first : fix.last]), " ".join(fix.new)
    if kinds()[fix.kind].skill == "spelling" or sounds(old) == sounds(new):
        return True
    at_a_stop = any(token.opens for token in tokens[max(fix.first, 1) : fix.first + 2])
    return at_a_stop and fix.kind in ("missing_subject", "missing_object")


def _worth_checking(text: str, tokens: Sequence[Token]) -> bool:
    """Whether the text is English that could hold an error, and not just a courtesy or shorthand."""
    words = [token.word for token in tokens if token.word.isascii() and token.word[0].isalpha()]
    if all(classes(word) & {"COURTESY", "SHORTHAND"} for word in words):
        return False
    # One word is too little to tell its language by, and can be wrong only in itself.
    if sum(not token.is_mark for token in tokens) == 1:
        return "FALSE_PLURAL" in classes(words[0]) or (not in_dictionary(words[0]) and is_english(text))
    return is_english(text) or all(in_dictionary(token.word) for token in tokens if not token.is_mark)


def _passages(tokens: Sequence[Token]) -> Iterator[range]:
    """Splits the tokens into passages short enough for the model.

    It cuts between sentences, unless one sentence is too long by itself.
    """
    start = 0
    while start < len(tokens):
        limit = tokens[start].start + _LONGEST_PASSAGE
        stop = next((at for at in range(start + 1, len(tokens)) if tokens[at].end > limit), len(tokens))
        if stop < len(tokens):
            stop = next((at for at in range(stop, start, -1) if tokens[at].opens), stop)
        yield range(start, stop)
        start = stop
