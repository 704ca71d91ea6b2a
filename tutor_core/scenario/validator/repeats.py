"""Objectives, challenges and facts that say the same thing twice."""

from collections.abc import Iterator
from itertools import combinations

from tutor_core.language.embeddings import similarity
from tutor_core.language.numbers import figures, in_digits
from tutor_core.language.sentence_form import negates
from tutor_core.language.topics import closeness, new_words, topic_words
from tutor_core.language.words import is_english, words
from tutor_core.scenario.details import wanted
from tutor_core.scenario.draft import Finding
from tutor_core.scenario.schema import Scenario
from tutor_core.scenario.validator.consistency import standard_wording
from tutor_core.scenario.validator.passages import quoted
from tutor_core.scenario.validator.rules import word_list

_ASKING = ("ask", "find", "check", "enquire", "inquire", "request")
_QUESTION_WORDS = frozenset({"why", "how", "when", "where", "who", "what"})
_ALIKE, _CLOSE, _SAME = 0.6, 0.78, 0.88
_SYNONYM = 0.7


def findings(scenario: Scenario) -> Iterator[Finding]:
    """Yields a finding for each pair of objectives, challenges or facts that say the same thing."""
    lists = [("objectives", scenario.objectives), ("challenges", scenario.challenges)]
    for field, items in lists + [("facts", character.facts) for character in scenario.cast]:
        for first, second in combinations(filter(is_english, items), 2):
            if _same_thing(first, second):
                yield Finding(
                    field=field,
                    problem=f"{quoted(second)} repeats {quoted(first)}.",
                    fix="Replace one of them with something new.",
                )


def _same_thing(first: str, second: str) -> bool:
    first, second = standard_wording(first), standard_wording(second)
    cosine = float(similarity([first], [second])[0, 0])
    kinds = wanted(first), wanted(second)
    if _stance(first) != _stance(second) or (all(kinds) and not kinds[0] & kinds[1]):
        return False
    one, other = _gist(first), _gist(second)
    if cosine < _ALIKE:
        return "price" in kinds[0] & kinds[1] and not one and not other
    extra = new_words(one, other), new_words(other, one)
    same_detail = bool(kinds[0] & kinds[1] or figures(first))
    if all(extra):
        # "Order a drink" and "Order some food" are close as sentences; the words that differ decide.
        return cosine >= _CLOSE and min(closeness(*extra) + closeness(*reversed(extra))) >= _SYNONYM
    if any(extra):
        return cosine >= (_CLOSE if same_detail else _SAME)
    if same_detail:
        return True
    if "describe" in first or "describe" in second:
        return ("describe" in first and "describe" in second) or cosine >= _SAME
    # "Say why you want it" and "Say what you want" differ only in a question word.
    asked = _QUESTION_WORDS & set(words(first)), _QUESTION_WORDS & set(words(second))
    if asked[0] != asked[1]:
        return not all(asked) and cosine >= _CLOSE
    return bool(one) or cosine >= _SAME


def _stance(said: str) -> tuple[bool, bool, set[str]]:
    """What two texts must share to be repeats: whether they ask, whether they negate, and their numbers."""
    return said.startswith(_ASKING), negates(said), {*figures(said)} - {"1"}


def _gist(said: str) -> list[str]:
    return new_words(topic_words(in_digits(said)), [*word_list("framing"), *word_list("staff")])
