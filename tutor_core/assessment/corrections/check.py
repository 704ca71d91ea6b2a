"""Checks one line: by rules alone, or by rules and the coach model together."""

from tutor_core.assessment.corrections import coach
from tutor_core.assessment.corrections.align import align
from tutor_core.assessment.corrections.classify import classify
from tutor_core.assessment.corrections.fixes import Correction, Fix, corrections
from tutor_core.assessment.corrections.tokens import tokenise
from tutor_core.language.words import is_english
from tutor_core.llm.gateway import Gateway
from tutor_core.records import Frozen

_TRUSTED = {
    "missing_a",
    "missing_the",
    "use_a",
    "use_an",
    "wrong_preposition",
    "plural",
    "agreement",
    "spelling",
}


class Checked(Frozen):
    corrections: tuple[Correction, ...]
    style: str | None = None
    """Advice from a strong model. It is shown apart and never counted as an error."""


def check_by_rules(text: str, partner_line: str = "", spoken: bool = False) -> tuple[Correction, ...]:
    return ()


def check_line(gateway: Gateway, text: str, partner_line: str = "", spoken: bool = False) -> Checked:
    tokens = tokenise(text)
    if not is_english(text) or all(token.is_mark for token in tokens):
        return Checked(corrections=())
    alignment = align(tokens, range(len(tokens)), coach.rewrite(gateway, text, ""))
    fixes = [
        Fix(edit.first, edit.last, edit.new, kind)
        for edit in alignment.edits
        if (kind := classify(edit)) in _TRUSTED and kind and edit.run == 1 and alignment.changed < 0.5
    ]
    return Checked(corrections=corrections(text, tokens, fixes))
