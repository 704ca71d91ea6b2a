"""Finds misspelt words and regular endings on irregular words, with no model."""

import re
from collections.abc import Iterator, Sequence
from string import ascii_lowercase

from tutor_core.assessment.corrections.fixes import Fix, kinds
from tutor_core.assessment.corrections.tokens import Token
from tutor_core.assessment.corrections.vocabulary import classes, in_dictionary, inflect, same_word
from tutor_core.language.words import frequency

_PINYIN = re.compile(
    r"(?:(?:[zcs]h|[bpmfdtnlgkhjqxrzcsyw])(?>[iu]?[ao]ng|[ei]ng|[iu]?an|[eiu]n|i?ao|u?ai|ei|ou|i[aeu]|u[aeio]|[aeiou]))+"
)
_BEFORE_NAMES = frozenset({"name", "called", "named", "mr", "mrs", "ms", "dr", "miss", "hi", "hello", "dear"})
_IRREGULAR_PLURALS = frozenset({"children", "men", "women", "feet", "teeth", "mice", "sheep"})
_VOWELS = "aeiouy"
# On the Zipf scale. Frequent misspellings such as "definately" reach 3, and so do many real words.
_RAREST_WORD = 3.2
_RAREST_FIX = 3.3
_COMMON = 4.3
_LEAD = 1.4
_CLEAR_WINNER = 0.6


def irregular_fixes(tokens: Sequence[Token]) -> Iterator[Fix]:
    """Yields fixes for regular endings on irregular words, such as "buyed" and "childs".

    These are errors of grammar, so they count in speech too.
    """
    for at, token in enumerate(tokens):
        word = token.word
        if token.is_name or in_dictionary(word) or frequency(word) > _RAREST_FIX:
            continue
        if word.endswith("ed"):
            perfect = any("HAVE" in classes(earlier.word) for earlier in tokens[max(at - 2, 0) : at])
            stems = (word[:-1], word[:-2], re.sub(r"(.)\1ed$", r"\1", word))
            verbs = [stem for stem in stems if "BASE" in classes(stem) and frequency(stem) > _COMMON]
            if verbs and not inflect(verbs[0], "PAST").endswith("ed"):
                yield Fix(
                    at,
                    at + 1,
                    (inflect(verbs[0], "PARTICIPLE" if perfect else "PAST"),),
                    kinds()["irregular_past"],
                )
        elif (
            word.endswith("s")
            and classes(stem := word[:-1]) & {"NOUN", "PEOPLE"}
            and frequency(stem) > _COMMON
        ):
            plural = stem if "PEOPLE" in classes(stem) else inflect(stem, "PLURAL")
            if plural in _IRREGULAR_PLURALS or plural.endswith("ves"):
                yield Fix(at, at + 1, (plural,), kinds()["irregular_plural"])


def spelling_fixes(tokens: Sequence[Token]) -> Iterator[Fix]:
    """Yields a fix for each misspelt word that has one clear correction."""
    for at, token in enumerate(tokens):
        # With no context to go on, any capital may be a name's.
        if token.text[0].islower() and not _may_be_name(tokens, at) and (right := _respelt(token.word)):
            yield Fix(at, at + 1, (right,), kinds()["spelling"])


def _may_be_name(tokens: Sequence[Token], at: int) -> bool:
    """Whether the word at this index could be a name.

    Chat writes names in lower case too, so the words before it count, and so does looking like pinyin.
    """
    word = tokens[at].word
    return (
        tokens[at].is_name
        or any(earlier.word in _BEFORE_NAMES for earlier in tokens[max(at - 2, 0) : at])
        or (not in_dictionary(word) and _PINYIN.fullmatch(word) is not None)
    )


def _respelt(word: str) -> str | None:
    """The common word that is one typo away, or None if there is no clear choice."""
    if not re.fullmatch("[a-z]{4,20}", word) or re.search(r"(.)\1\1$", word):
        return None
    if in_dictionary(word) or frequency(word) > _RAREST_WORD:
        return None
    ranked = sorted(
        (
            (frequency(other) - cost, other)
            for other, cost in _typo_variants(word)
            if frequency(other) >= _RAREST_FIX and in_dictionary(other)
        ),
        reverse=True,
    )
    if not ranked:
        return None
    score, best = ranked[0]
    rival = next((other_score for other_score, other in ranked if other != best), 0.0)
    clear = score - rival >= _CLEAR_WINNER and score - frequency(word) >= _LEAD
    return best if clear and not same_word(word, best) else None


def _typo_variants(word: str) -> Iterator[tuple[str, float]]:
    """Each string one usual slip away, and how unlikely that slip is, in steps of the Zipf scale.

    A stray letter is no usual slip: a word from another language often looks like one.
    """
    short = 0.7 if len(word) < 6 else 0.0
    for at in range(len(word) + 1):
        head, tail = word[:at], word[at:]
        first = 1.0 if at == 0 else 0.0
        if len(tail) > 1:
            yield head + tail[1] + tail[0] + tail[2:], 0.0
        if tail and (head.endswith(tail[0]) or tail[0] in _VOWELS):
            yield head + tail[1:], 0.0 if head.endswith(tail[0]) else 0.7 + short + first
        for letter in ascii_lowercase:
            yield head + letter + tail, 0.0 if head.endswith(letter) else 0.3 + short / 2 + first
            if tail and any(letter in sounds and tail[0] in sounds for sounds in (_VOWELS, "csz", "lr")):
                yield head + letter + tail[1:], 0.3 + short + first
