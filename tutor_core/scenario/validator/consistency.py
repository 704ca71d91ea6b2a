"""Whether the facts agree with each other, and with the opener and the setting."""

import re
from collections.abc import Iterator
from itertools import combinations, product

from tutor_core.language import details
from tutor_core.language.intents import negates, plain
from tutor_core.language.topics import new_words, topic_words
from tutor_core.language.words import is_english, sentences
from tutor_core.scenario.draft import Finding
from tutor_core.scenario.schema import Scenario
from tutor_core.scenario.validator.passages import passages, quoted
from tutor_core.scenario.validator.rules import pattern, table, word_list

_CLAUSE = re.compile(r"[;,] (?:and |but |so )?| but | and (?=(?:the|an?|we|it|you) )")
_WEEKDAY = re.compile(r"\b(?:mon|tues|wednes|thurs|fri|satur|sun)day")
_LOCATED = re.compile(r"(.+?) (?:is|are) ((?:on|in|next to|opposite|behind|near|upstairs|downstairs)\b.*)")
_MEASURES = {"price", "time", "duration", "count", "age"}


def findings(scenario: Scenario) -> Iterator[Finding]:
    facts = [fact for fact in passages(scenario)["facts"] if is_english(fact)]
    told = [*sentences(scenario.opener), *sentences(scenario.setting)]
    scene = topic_words(f"{scenario.title} {scenario.setting} {scenario.learner_role}")
    pairs = [pair for character in scenario.cast for pair in combinations(character.facts, 2)]
    for first, second in (*pairs, *product(facts, (line for line in told if not line.endswith("?")))):
        if any(_clash(one, other, scene) for one, other in product(_clauses(first), _clauses(second))):
            yield Finding(
                field="facts",
                problem=f"{quoted(first)} disagrees with {quoted(second)}.",
                fix="Decide which is true, and change the other.",
            )


def figures(text: str) -> set[str]:
    return set(
        re.findall(r"\d+(?:[.:]\d+)?", re.sub(r"(?<=\d),(?=\d{3})|[.:]00\b", "", details.in_digits(text)))
    )


def _clauses(text: str) -> list[str]:
    said = plain(text).rstrip(".!")
    for word in table("same"):
        said = pattern("same", word).sub(word, said)
    return _CLAUSE.split(said)


def _clash(first: str, second: str, scene: list[str]) -> bool:
    places = _LOCATED.match(first), _LOCATED.match(second)
    if (
        places[0]
        and places[1]
        and _subject(places[0][1])
        and _same_subject(places[0][1], places[1][1], scene)
    ):
        levels = [
            set(re.findall(r"\b(\w+ floor|upstairs|downstairs|left|right)\b", text))
            for text in (first, second)
        ]
        if all(levels) and levels[0] != levels[1] and ("floor" in first) == ("floor" in second):
            return True
    if not _same_subject(first, second, scene):
        return False
    days = set(_WEEKDAY.findall(first)), set(_WEEKDAY.findall(second))
    numbers = figures(first), figures(second)
    if all(days) and days[0].isdisjoint(days[1]):
        # Hours or prices may differ from day to day; one event cannot.
        return numbers[0] == numbers[1] and not re.search(
            r"days\b|\b(?:open|close|every|also|free)", f"{first} {second}"
        )
    if all(numbers):
        shared = details.given(first) & details.given(second) & _MEASURES
        return (
            bool(shared)
            and bool(days[0]) == bool(days[1])
            and not (numbers[0] <= numbers[1] or numbers[1] <= numbers[0])
        )
    if any(numbers):
        priced, other = (first, second) if numbers[0] else (second, first)
        return "price" in details.given(priced) and "free" in other.split() and not negates(other)
    if bool(days[0]) != bool(days[1]) and "every day" not in f"{first} {second}":
        return False
    return bool(_subject(first)) and _denies(first) != _denies(second)


def _denies(clause: str) -> bool:
    return negates(clause) != bool(re.search(r"\bclosed\b", clause))


def _same_subject(first: str, second: str, scene: list[str]) -> bool:
    """ "We close" and "The museum closes" match in a museum; "A ticket" and "A child's ticket" do not."""
    one, other = _subject(first), _subject(second)
    extra = new_words(one, other), new_words(other, one)
    shared = len(one) > len(extra[0])
    return shared and not all(extra) and not new_words(extra[0] + extra[1], scene)


def _subject(clause: str) -> list[str]:
    said = _WEEKDAY.sub("", details.in_digits(clause)).replace("closed", "open")
    return new_words(topic_words(said), list(word_list("measures")))
