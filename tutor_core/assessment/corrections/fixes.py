"""Turns a proposed change of words into the correction that a learner sees."""

import tomllib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from tutor_core.assessment.corrections.tokens import Token
from tutor_core.assessment.corrections.vocabulary import in_dictionary
from tutor_core.language.skills import SkillId
from tutor_core.records import Frozen


class Correction(Frozen):
    """One error in a line: where it is, how to fix it and why."""

    start: int
    end: int
    quote: str
    fix: str
    """Replaces the quote. Neither is ever empty: to add or drop a word, both include the word beside it."""
    skill: SkillId
    explanation: str
    explanation_zh: str

    def explained_in(self, language: str | None) -> str:
        return self.explanation_zh if language == "zh" else self.explanation


class Kind(Frozen):
    """A kind of error. Its sentences may hold {old}, {new} and {next}, the word that follows the change."""

    skill: SkillId
    en: str
    zh: str


@dataclass(frozen=True)
class Fix:
    """Put the words `new` in place of tokens[first:last], which is empty for an insertion."""

    first: int
    last: int
    new: tuple[str, ...]
    kind: str


@cache
def kinds() -> dict[str, Kind]:
    entries = tomllib.loads(files(__package__).joinpath("kinds.toml").read_text("utf-8"))
    return {name: Kind(**entry) for name, entry in entries.items()}


def corrected(text: str, found: Sequence[Correction]) -> str:
    """The text with the corrections applied. They must be in the order of the text."""
    for correction in reversed(found):
        text = text[: correction.start] + correction.fix + text[correction.end :]
    return text


def corrections(text: str, tokens: Sequence[Token], fixes: Iterable[Fix]) -> tuple[Correction, ...]:
    """Turns fixes into corrections that do not overlap, in the order of the text.

    Of two fixes that touch, the first given wins: they usually fix the same error in different ways.
    """
    kept: dict[Fix, Correction] = {}
    for fix in fixes:
        if any(_compete(fix, other) for other in kept):
            continue
        made = _correction(text, tokens, fix)
        if all(made.end <= other.start or other.end <= made.start for other in kept.values()):
            kept[fix] = made
    return tuple(sorted(kept.values(), key=lambda correction: correction.start))


def _compete(one: Fix, other: Fix) -> bool:
    """Whether two fixes touch, so that only one of them should be kept."""
    # A misspelling beside a grammar error is a second error.
    if "spelling" in (one.kind, other.kind):
        return False
    return one.first <= other.last and other.first <= one.last


def _correction(text: str, tokens: Sequence[Token], fix: Fix) -> Correction:
    first, last = fix.first, fix.last
    old = tokens[first:last]
    new = [_as_typed(word, old, text) for word in fix.new]
    following = tokens[last].text if last < len(tokens) and not tokens[last].is_mark else ""
    slots = {"old": " ".join(token.text for token in old), "new": " ".join(new), "next": following}
    if not old or not new:
        if following:
            new, last = [*new, following], last + 1
        elif first:
            new, first = [tokens[first - 1].text, *new], first - 1
    start, end = tokens[first].start, tokens[last - 1].end
    kind = kinds()[fix.kind]
    return Correction(
        start=start,
        end=end,
        quote=text[start:end],
        fix=" ".join(_in_case(new, tokens[first], text)),
        skill=kind.skill,
        explanation=kind.en.format(**slots),
        explanation_zh=kind.zh.format(**slots),
    )


def _as_typed(word: str, old: Sequence[Token], text: str) -> str:
    """Writes a fix's word with the learner's own capitals and style of apostrophe."""
    if kept := [token.text for token in old if token.word == word]:
        return kept[0]
    if word.partition("'")[0] == "i":
        word = word.capitalize()
    return word.replace("'", "’") if "’" in text else word


def _in_case(words: list[str], head: Token, text: str) -> list[str]:
    """Matches the fix's capitals to the line. A sentence's opening capital moves to the fix's first word."""
    if text.isupper():
        return [word.upper() for word in words]
    is_i = head.word.partition("'")[0] == "i"
    if not words or not head.text[0].isupper() or (is_i and not head.opens):
        return words
    if head.is_name and head.text in words:
        return words
    common = not is_i and in_dictionary(head.word)
    rest = [word.lower() if word == head.text and common else word for word in words[1:]]
    return [words[0][0].upper() + words[0][1:], *rest]
