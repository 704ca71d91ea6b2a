"""Words that are too hard for the level."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from tutor_core.language.cefr import Band, level_of
from tutor_core.language.words import WORD, frequency, lemmas, sentences, word_level, words
from tutor_core.scenario.draft import Finding
from tutor_core.scenario.schema import Scenario
from tutor_core.scenario.validator.passages import passages, quoted

# Learners meet these early, whatever the level list and word frequencies say.
_EVERYDAY = frozenset(
    words("""
    hello goodbye okay wifi online offline email laptop smartphone headphone charger selfie texting website password
    noodle dumpling burger hamburger pasta spaghetti sushi taco curry yogurt yoghurt muffin croissant pancake donut
    cappuccino latte espresso cola soda lemonade smoothie vanilla strawberry mango pineapple ketchup mushroom fries
    cafe bakery menu dessert snack vegetarian allergy allergic cashier receptionist waiter waitress clerk dentist
    hoodie sneaker sweater scarf backpack suitcase luggage metro subway taxi scooter gym yoga karaoke badminton
    classmate roommate flatmate teammate homework notebook puppy kitten hamster panda penguin giraffe dinosaur
    euro yuan cent politely apologise apologize greet favourite colour neighbour centre theatre maths toothache
    """)
)
# The list's levels are estimates for rarer words, so a word must also be this rare to count as hard.
_RARER_THAN: dict[Band, float] = {"A1": 4.75, "A2": 4.3, "B1": 3.5, "B2": 2.9, "C1": 2.2}
_VERY_RARE: dict[Band, float] = {"A1": 3.3, "A2": 3.0, "B1": 2.4, "B2": 0, "C1": 0}
_MUST_UNDERSTAND = ("opener", "objectives")
_BRIEF = ("setting", "learner_role", "role", "facts")
_ALSO_MET = (
    *_BRIEF,
    "closing",
    "objective_guides",
    "challenge_guides",
)


def findings(scenario: Scenario) -> Iterator[Finding]:
    """Yields a finding for each field whose words are too hard for the scenario's level."""
    texts = passages(scenario)
    # A word that is in the title, or in two parts of the scenario, is its subject: the author chose it.
    parts = Counter(
        word for field in (*_MUST_UNDERSTAND, *_BRIEF) for word in {*words(" ".join(texts[field]))}
    )
    subject = [*texts["title"], *(word for word, count in parts.items() if count > 1)]
    known = [*scenario.vocabulary, *scenario.glossary, *texts["cast"], *subject]
    for field in (*_MUST_UNDERSTAND, *_ALSO_MET):
        by_text = [hard_words(text, scenario.level, known) for text in texts[field]]
        # A lone hard word can be guessed from its sentence, unless it is very rare and the task hangs on it.
        hard = list(dict.fromkeys(word for found in by_text for word in found))
        crowded = any(len(found) > 1 for found in by_text) or len(hard) > max(2, len(by_text) // 3)
        if crowded or (
            field in _MUST_UNDERSTAND and any(_commonness(word) < _VERY_RARE[scenario.level] for word in hard)
        ):
            yield Finding(
                field=field,
                problem=f"Too hard for {scenario.level}: {quoted(*hard)}.",
                fix="Use easier words, or add these to the vocabulary.",
            )


def hard_words(text: str, level: Band, taught: Iterable[str] = ()) -> list[str]:
    """Words about two levels or more above `level`. Names and forms of taught words are not hard."""
    known = _EVERYDAY.union(*(lemmas(word) for entry in taught for word in words(entry)))
    found = (
        word
        for sentence in sentences(text)
        for match in WORD.finditer(sentence)
        for word in words(match.group())
        if word.isascii() and not _is_name(match)
    )
    plain_words = (word.removesuffix("'s") for word in found)
    return list(
        dict.fromkeys(word for word in plain_words if known.isdisjoint(lemmas(word)) and _hard(word, level))
    )


def _is_name(match: re.Match[str]) -> bool:
    word = match.group()
    if not word[0].isupper():
        return False
    return match.start() > 0 or word.isupper() or (word_level(word.lower()) or 6) == 6


def _hard(word: str, level: Band) -> bool:
    if len(word) < 4 or "'" in word or _commonness(word) >= _RARER_THAN[level]:
        return False
    listed = word_level(word) or 6
    return listed >= min(level_of(level) + 1.6, 6) and not _made_of_easy_parts(word, level)


def _commonness(word: str) -> float:
    return max(map(frequency, lemmas(word)))


def _made_of_easy_parts(word: str, level: Band) -> bool:
    """Whether the word is built from easy ones, as "goldfish", "unpack" and "rebook" are."""

    def easy(part: str) -> bool:
        return (
            len(part) > 3 and frequency(part) > 4 and (word_level(part) or 6) <= min(level_of(level) + 1, 2)
        )

    splits = ((word[:cut], word[cut:]) for cut in range(2, len(word) - 3))
    return any((first in ("re", "un") or easy(first)) and easy(second) for first, second in splits)
