"""Whether the scenario has the parts of a scene, each once and in playable measure."""

from collections.abc import Iterator, Sequence
from itertools import combinations

from tutor_core.language.cefr import Band
from tutor_core.language.details import in_digits, wanted
from tutor_core.language.embeddings import similarity
from tutor_core.language.intents import negates, plain
from tutor_core.language.topics import closeness, new_words, topic_words
from tutor_core.language.words import is_english, words
from tutor_core.scenario.draft import Finding
from tutor_core.scenario.schema import Scenario
from tutor_core.scenario.validator.consistency import figures
from tutor_core.scenario.validator.passages import passages, quoted
from tutor_core.scenario.validator.roles import head
from tutor_core.scenario.validator.rules import word_list

_OPENER_WORDS: dict[Band, int] = {"A1": 25, "A2": 35, "B1": 45, "B2": 55, "C1": 55}
_ASKING = ("ask", "find", "check", "enquire", "inquire", "request")
_SAME_MEANING = 0.88
_SYNONYM = 0.7


def findings(scenario: Scenario) -> Iterator[Finding]:
    yield from _measures(scenario)
    texts = passages(scenario)
    if not texts["facts"]:
        yield Finding(
            field="facts",
            problem=f"{scenario.partner.name} has no facts to answer questions with.",
            fix="Add a few facts, such as a price, a time or a rule.",
        )
    if not scenario.challenges:
        yield Finding(
            field="challenges",
            problem="Nothing unexpected happens in the scene.",
            fix="Add a small problem for the learner to deal with.",
        )
    lists = [("objectives", scenario.objectives), ("challenges", scenario.challenges)]
    for field, items in lists + [("facts", character.facts) for character in scenario.cast]:
        for first, second in _repeats(items):
            yield Finding(
                field=field,
                problem=f"{quoted(second)} repeats {quoted(first)}.",
                fix="Replace one of them with something new.",
            )
    if _same_person(scenario):
        yield Finding(
            field="learner_role",
            problem=f"The learner, {quoted(scenario.learner_role)}, has the same part as {scenario.partner.name}.",
            fix="Give the learner the other side of the conversation.",
        )


def _measures(scenario: Scenario) -> Iterator[Finding]:
    count = len(scenario.objectives)
    if count < 2:
        yield Finding(
            field="objectives",
            problem=f"{quoted(*scenario.objectives)} is the only objective.",
            fix="Give the learner two to five things to say.",
        )
    if scenario.max_turns < count:
        yield Finding(
            field="max_turns",
            problem=f"There are {count} objectives, but the scene ends after turn {scenario.max_turns}.",
            fix=f"Allow about {2 * count + 2} turns.",
            blocking=True,
        )
    length, most = len(scenario.opener.split()), _OPENER_WORDS[scenario.level]
    if length > most:
        yield Finding(
            field="opener",
            problem=f"The opener has {length} words, which is too long for {scenario.level}.",
            fix=f"Cut it to {most} words or fewer.",
        )


def _repeats(items: Sequence[str]) -> list[tuple[str, str]]:
    return [pair for pair in combinations(filter(is_english, items), 2) if _same_thing(*pair)]


def _same_thing(first: str, second: str) -> bool:
    if words(first) == words(second) and figures(first) == figures(second):
        return True
    asking = plain(first).startswith(_ASKING), plain(second).startswith(_ASKING)
    if asking[0] != asking[1] or figures(first) != figures(second) or negates(first) != negates(second):
        return False
    kinds = wanted(first), wanted(second)
    if all(kinds) and not kinds[0] & kinds[1]:
        return False
    one, other = _gist(first), _gist(second)
    only_one, only_other = new_words(one, other), new_words(other, one)
    cosine = float(similarity([first], [second])[0, 0])
    if only_one and only_other:
        # "Order a drink" and "Order some food" are close as sentences; the words that differ decide.
        near = closeness(only_one, only_other) + closeness(only_other, only_one)
        return cosine >= _SAME_MEANING - 0.1 and min(near) >= _SYNONYM
    if only_one or only_other:
        return cosine >= (0.7 if kinds[0] & kinds[1] or figures(first) else _SAME_MEANING)
    if kinds[0] & kinds[1] or figures(first):
        return True
    # "Say why you want it" and "Say what you want" differ only in a question word.
    asked = [set(words(text)) & {"why", "how", "when", "where", "who"} for text in (first, second)]
    return asked[0] == asked[1] and cosine >= (0.6 if one else _SAME_MEANING)


def _gist(text: str) -> list[str]:
    return new_words(topic_words(in_digits(text)), list(word_list("framing")))


def _same_person(scenario: Scenario) -> bool:
    learner, partner = scenario.learner_role, scenario.partner
    if not is_english(learner):
        return False
    if words(learner)[: len(words(partner.name))] == words(partner.name) and plain(learner) != plain(
        partner.role
    ):
        return not plain(learner).startswith(f"{plain(partner.name)}'s")
    if head(learner) in word_list("peers"):
        return words(learner) == words(partner.role) and len(words(learner)) > 3
    if {"new", "another", "other", "junior", "senior", "fellow", "trainee"} & set(
        words(f"{learner} {partner.role}")
    ):
        return words(learner) == words(partner.role)
    return (
        head(learner) == head(partner.role)
        or float(similarity([learner], [partner.role])[0, 0]) > _SAME_MEANING
    )
