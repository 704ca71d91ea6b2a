"""Turns a proposed change of words into the correction that a learner sees."""

import tomllib
from collections.abc import Iterable, Sequence
from functools import cache
from importlib.resources import files
from itertools import pairwise
from string import Formatter
from typing import NamedTuple

from tutor_core.assessment.corrections.align import Change
from tutor_core.assessment.corrections.tokens import Token, tokenise
from tutor_core.assessment.corrections.vocabulary import in_dictionary
from tutor_core.language.cefr import Band
from tutor_core.language.skills import SkillId
from tutor_core.records import Frozen
from tutor_core.speech.sounds import sounds
from tutor_core.translation.catalogues import retold, translations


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
    translations: dict[str, str] = {}
    """A capable coach's explanation in other languages. Any other explanation is in the catalogues."""

    def explained_in(self, language: str | None) -> str:
        own = self.explanation_zh if language == "zh" else self.translations.get(language or "")
        return own or retold(self.explanation, language)


class Kind(Frozen):
    """A kind of error. Its sentences may hold {old}, {new} and {next}, the word that follows the change."""

    skill: SkillId
    en: str
    easy: str = ""
    """For A1 and A2, where `en` has a word of grammar that they would not know."""
    translations: tuple[tuple[str, str], ...] = ()
    """Only from a capable coach: each language with its explanation."""

    def needs(self) -> set[str]:
        """The slots that its sentences have."""
        return {slot for text in (self.en, self.easy) for _, slot, _, _ in Formatter().parse(text) if slot}


class Fix(NamedTuple):
    """Put the words `new` in place of tokens[first:last], which is empty for an insertion."""

    first: int
    last: int
    new: tuple[str, ...]
    kind: Kind | None = None
    """None while it is only proposed."""

    def shifted(self, by: int) -> "Fix":
        return self._replace(first=self.first + by, last=self.last + by)


@cache
def kinds() -> dict[str, Kind]:
    entries = tomllib.loads(files(__package__).joinpath("kinds.toml").read_text("utf-8"))
    return {name: Kind(**entry) for name, entry in entries.items()}


def corrected(text: str, found: Sequence[Correction]) -> str:
    """The text with the corrections applied. They must be in the order of the text."""
    for correction in reversed(found):
        text = text[: correction.start] + correction.fix + text[correction.end :]
    return text


def fix_of(change: Change, rewrite: Sequence[Token], kind: Kind | None = None) -> Fix:
    """The change as a fix, spaced as in the rewrite. Its opening capital depends on the learner's line."""
    new = rewrite[change.new.start : change.new.stop]
    return Fix(change.old.start, change.old.stop, tuple(_written(new).split()), kind)


def applied(tokens: Sequence[Token], fixes: Iterable[Fix]) -> tuple[Token, ...]:
    """The tokens with the fixes made."""
    pieces, done = [], 0
    for fix in sorted(fixes, key=lambda fix: fix[:2]):
        pieces += [_written(tokens[done : fix.first]), *fix.new]
        done = fix.last
    return tokenise(_spaced([*filter(None, pieces), _written(tokens[done:])]))


def _written(tokens: Sequence[Token]) -> str:
    """The tokens as text. The first loses a capital that only marked the start of a sentence."""
    text = "".join(map(_without_opening_capital, tokens[:1]))
    for before, token in pairwise(tokens):
        text += " " * (before.end < token.start) + token.text
    return text


def _without_opening_capital(token: Token) -> str:
    is_plain = token.opens and token.text.istitle() and in_dictionary(token.word) and not _is_i(token.word)
    return token.text.lower() if is_plain or (token.opens and "'" in token.word[2:]) else token.text


def _is_i(word: str) -> bool:
    return word.lower().partition("'")[0] == "i"


def apart(fixes: Iterable[Fix], settled: Sequence[Fix] = ()) -> list[Fix]:
    """The settled fixes, and each other one that touches none before it: they would fix one error twice."""
    kept = [*settled]
    for fix in fixes:
        if not any(fix.first <= other.last and other.first <= fix.last for other in kept):
            kept.append(fix)
    return kept


def without_mishearings(fixes: Sequence[Fix], tokens: Sequence[Token], spoken: bool) -> list[Fix]:
    """The fixes, less those that are about the recogniser's spelling or full stops in a spoken line."""

    def is_the_recognisers(fix: Fix) -> bool:
        old, skill = (
            " ".join(token.word for token in tokens[fix.first : fix.last]),
            fix.kind and fix.kind.skill,
        )
        at_a_stop = any(token.opens for token in tokens[max(fix.first, 1) : fix.first + 2])
        cut_off = at_a_stop and skill in ("subjects", "pronouns")  # It may put a stop at any pause.
        return skill == "spelling" or sounds(old) == sounds(" ".join(fix.new)) or cut_off

    return [fix for fix in fixes if not (spoken and is_the_recognisers(fix))]


def corrections(
    text: str, tokens: Sequence[Token], fixes: Iterable[Fix], level: Band | None = None
) -> tuple[Correction, ...]:
    """Turns fixes that do not overlap into corrections, in the order of the text.

    To add or drop a word, a correction takes in a word beside it. If both are taken, it joins its neighbour.
    """
    ordered = sorted(fixes, key=lambda fix: fix[:2])
    taken, widened = {at for fix in ordered for at in range(fix.first, fix.last)}, list[tuple[Fix, Fix]]()
    for fix in ordered:
        wide = _widened(fix, tokens, taken)
        taken |= {*range(wide.first, wide.last)}
        previous = widened[-1][1] if widened else None
        if previous and previous.last == wide.first and (_is_bare(previous) or _is_bare(wide)):
            lead = fix if _is_bare(previous) else widened[-1][0]
            widened[-1] = lead, Fix(previous.first, wide.last, previous.new + wide.new)
        else:
            widened.append((fix, wide))
    return tuple(_correction(text, tokens, fix, wide, level) for fix, wide in widened if not _is_bare(wide))


def _is_bare(fix: Fix) -> bool:
    return fix.first == fix.last or not fix.new


def _widened(fix: Fix, tokens: Sequence[Token], taken: set[int]) -> Fix:
    """A fix that only adds or drops, with the token after or before it. A word is preferred to a mark."""
    free = [at for at in (fix.last, fix.first - 1) if 0 <= at < len(tokens) and at not in taken]
    if not (_is_bare(fix) and free):
        return fix
    at = min(free, key=lambda at: tokens[at].is_mark)
    if at == fix.last:
        return fix._replace(last=at + 1, new=(*fix.new, tokens[at].word))
    return fix._replace(first=at, new=(tokens[at].word, *fix.new))


def _correction(text: str, tokens: Sequence[Token], fix: Fix, wide: Fix, level: Band | None) -> Correction:
    assert fix.kind
    old, covered = tokens[fix.first : fix.last], tokens[wide.first : wide.last]
    slots = {
        "old": text[old[0].start : old[-1].end] if old else "",
        "new": _spaced([_as_typed(word, old, text) for word in fix.new]),
        "next": "".join(token.text for token in tokens[fix.last : fix.last + 1] if not token.is_mark),
    }
    start, end = covered[0].start, covered[-1].end
    new = _in_case(_spaced([_as_typed(word, covered, text) for word in wide.new]), covered[0], text)
    # A fix that starts with a word where the learner had a mark needs a space before it.
    gap = " " * (covered[0].is_mark and new[0].isalnum() and not text[:start][-1:].isspace() and start > 0)
    template = (level in ("A1", "A2") and fix.kind.easy) or fix.kind.en
    others = dict(fix.kind.translations)
    return Correction(
        start=start,
        end=end,
        quote=text[start:end],
        fix=gap + new,
        skill=fix.kind.skill,
        explanation=template.format(**slots),
        explanation_zh=others.pop("zh", "") or translations("zh").gettext(template).format(**slots),
        translations=others,
    )


def _spaced(words: Sequence[str]) -> str:
    """Joins words, with no space before a stop."""
    return "".join(word if word[:1] in ".,!?;:" else f" {word}" for word in words).lstrip()


def _as_typed(word: str, old: Sequence[Token], text: str) -> str:
    """Writes a fix's word with the learner's own capitals and style of apostrophe."""
    if kept := [token for token in old if token.word == word]:
        return _without_opening_capital(kept[0])
    word = word.capitalize() if _is_i(word) else word
    return word.replace("'", "’") if "’" in text else word


def _in_case(fix: str, head: Token, text: str) -> str:
    """Matches the fix's capitals to the line: all of them, or the one that opens a sentence."""
    if text.isupper():
        return fix.upper()
    return fix[0].upper() + fix[1:] if head.opens and head.text[0].isupper() else fix
