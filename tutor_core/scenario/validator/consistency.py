"""Whether the facts agree with each other, and with the opener and the setting."""

import re
from collections.abc import Iterator
from itertools import combinations, product

from tutor_core.language.numbers import figures, in_digits
from tutor_core.language.sentence_form import negates
from tutor_core.language.topics import new_words, topic_words
from tutor_core.language.words import is_english, plain, sentences, words
from tutor_core.scenario import details
from tutor_core.scenario.draft import Finding
from tutor_core.scenario.schema import Scenario
from tutor_core.scenario.validator.passages import passages, quoted
from tutor_core.scenario.validator.rules import pattern, table, word_list

_CLAUSE = re.compile(r"[;,] (?:and |but |so )?| but | and (?=(?:the|an?|we|it|you) )")
_WEEKDAY = re.compile(r"\b(?:mon|tues|wednes|thurs|fri|satur|sun)day")
_LOCATED = re.compile(r"(.+?) (?:is|are) (on|in|next to|opposite|behind|upstairs|downstairs)\b(.*)")
_PLACE_SORTS = ({"on"}, {"in"}, {"next to", "opposite", "behind"}, {"upstairs", "downstairs"})
_BACKDROP = re.compile(r"(?<=\d) in the (?:\w+ )?(?:room|hall|restaurant|office)$")


def findings(scenario: Scenario) -> Iterator[Finding]:
    """Yields a finding for each fact that disagrees with another fact, the opener or the setting."""
    facts = [fact for fact in passages(scenario)["facts"] if is_english(fact)]
    told = [*sentences(scenario.opener), *sentences(scenario.setting)]
    scene = topic_words(f"{scenario.title} {scenario.setting} {scenario.learner_role}")
    pairs = [pair for character in scenario.cast for pair in combinations(character.facts, 2)]
    for first, second in (*pairs, *product(facts, (line for line in told if not line.endswith("?")))):
        if any(_contradict(one, other, scene) for one, other in product(_clauses(first), _clauses(second))):
            yield Finding(
                field="facts",
                problem=f"{quoted(first)} disagrees with {quoted(second)}.",
                fix="Decide which is true, and change the other.",
            )


def standard_wording(text: str) -> str:
    """The text in lower case, with one word for each set of synonyms, such as "begins" and "starts"."""
    said = plain(text).rstrip(".!")
    for word in table("same"):
        said = pattern("same", word).sub(word, said)
    return said


def _clauses(text: str) -> list[str]:
    return _CLAUSE.split(standard_wording(text))


def _contradict(first: str, second: str, scene: list[str]) -> bool:
    if _in_two_places(first, second, scene):
        return True
    first, second = _BACKDROP.sub("", first), _BACKDROP.sub("", second)
    if not _same_subject(first, second, scene):
        return False
    both = f"{first} {second}"
    days = set(_WEEKDAY.findall(first)), set(_WEEKDAY.findall(second))
    numbers = {*figures(first)}, {*figures(second)}
    if all(days) and days[0].isdisjoint(days[1]):
        # Hours or prices may differ from day to day; one event cannot.
        return numbers[0] == numbers[1] and not re.search(r"\b(?:open|close|shuts|also|free)", both)
    if any(days) and not all(days) and "every day" not in both:
        return False
    if all(numbers):
        nested = numbers[0] <= numbers[1] or numbers[1] <= numbers[0]
        return not nested and _measured(first) == _measured(second)
    if any(numbers):
        priced, other = (first, second) if numbers[0] else (second, first)
        return "price" in details.given(priced) and "free" in other.split() and not negates(other)
    return _denies(first) != _denies(second)


def _in_two_places(first: str, second: str, scene: list[str]) -> bool:
    one, other = _LOCATED.match(first), _LOCATED.match(second)
    if not one or not other or not _same_subject(one[1], other[1], scene):
        return False
    if _WEEKDAY.search(first + second) or negates(first) or negates(second):
        return False
    places = set(words(one[3])) - {"the"}, set(words(other[3])) - {"the"}
    # "Upstairs" and "by the window" can both be true. Two floors, or two neighbours, hardly can.
    same_sort = any({one[2], other[2]} <= sort for sort in _PLACE_SORTS)
    return same_sort and (
        not (places[0] <= places[1] or places[1] <= places[0])
        or {one[2], other[2]} == {"upstairs", "downstairs"}
    )


def _measured(clause: str) -> str:
    """What a clause's number stands for. A bare one is a time or a count, and its subject says which."""
    return next((kind for kind in ("price", "duration", "age") if kind in details.given(clause)), "bare")


def _denies(clause: str) -> bool:
    return negates(clause) != bool(re.search(r"\bclosed\b", clause))


def _same_subject(first: str, second: str, scene: list[str]) -> bool:
    """Whether two clauses are about the same thing.

    "We close" and "The museum closes" match in a museum; "A ticket" and "A child's ticket" do not.
    """
    one, other = _subject(first), _subject(second)
    extra = new_words(one, other), new_words(other, one)
    shared = len(one) > len(extra[0])
    unsaid = any(re.match(r"(?:we|it|they) ", clause) for clause in (first, second))
    added = extra[0] + extra[1]
    return (
        shared
        and not all(extra)
        and ((unsaid and len(added) == 1 and "shuts" in one) or not new_words(added, scene))
    )


def _subject(clause: str) -> list[str]:
    said = _WEEKDAY.sub("", in_digits(clause)).replace("closed", "open")
    return new_words(topic_words(said), list(word_list("measures")))
