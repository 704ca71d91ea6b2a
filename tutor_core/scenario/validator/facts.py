"""Whether the character's facts are concrete, and answer what the learner is told to ask."""

import re
from collections.abc import Iterator, Sequence

from tutor_core.language import numbers
from tutor_core.language.topics import closeness, new_words, topic_words
from tutor_core.language.words import is_english, plain, words
from tutor_core.scenario import details
from tutor_core.scenario.draft import Finding
from tutor_core.scenario.schema import Scenario
from tutor_core.scenario.validator.passages import passages, quoted
from tutor_core.scenario.validator.rules import pattern, word_list
from tutor_core.scenario.validator.text import text_problem

_DETAILS: dict[details.Kind, str] = {
    "price": "price",
    "time": "time",
    "day": "day",
    "duration": "length of time",
    "frequency": "frequency",
    "count": "number",
    "place": "place",
}
_ANSWERS: dict[details.Kind, set[details.Kind]] = {
    "day": {"day", "time", "duration", "frequency"},
    "duration": {"duration", "time", "day", "count"},
    "frequency": {"frequency", "duration", "day"},
}
_ASKS = re.compile(
    r"(?:\w+ly )?(?:ask|find out|check|[ei]nquire)\b"
    r"(?! (?:\w+ )?(?:to|if|whether|why|for (?:an?|more|some|another))\b)"
)
_MOST_WORDS = 30
_ON_SUBJECT = 0.4


def findings(scenario: Scenario) -> Iterator[Finding]:
    """Yields a finding for each unusable fact, and each objective that asks for what no fact gives."""
    facts = passages(scenario)["facts"]
    for fact in facts:
        if not text_problem(fact, "facts") and (problem := fact_problem(fact)):
            fix = "State one exact thing that the character knows, such as a price, a time or a rule."
            yield Finding(field="facts", problem=problem, fix=fix)
    if not facts or not all(map(is_english, facts)):
        return
    scene = f"{scenario.title} {scenario.setting} {scenario.learner_role} {scenario.partner.role}"
    for objective in scenario.objectives:
        if kind := _unanswered(objective, facts, scene):
            yield Finding(
                field="facts",
                problem=f"No fact answers the objective {quoted(objective)}.",
                fix=f"Add a fact that gives the {_DETAILS[kind]}.",
            )


def fact_problem(text: str) -> str | None:
    """Why the text is not a usable fact, or None if it is one."""
    if problem := text_problem(text, "facts"):
        return problem
    said = plain(text)
    if said.endswith("?") or pattern("facts", "instruction").search(said):
        return f"{quoted(text)} is a question or an instruction, not a fact."
    if len(words(said)) > _MOST_WORDS:
        return f"{quoted(text)} is too long to say in one turn."
    if details.given(text) & {"price", "time", "day", "duration", "count", "code", "age"}:
        return None
    if pattern("facts", "hedge").search(said) or _empty(text):
        return f"{quoted(text)} is too vague to answer a question."
    return None


def _empty(fact: str) -> bool:
    """Whether little is left once praise and filler are taken away."""
    said = words(fact)
    content = new_words(topic_words(fact), [*word_list("praise"), *word_list("filler")])
    praises = not word_list("praise").isdisjoint(said) and not details.names(fact)
    return len(said) < 2 or len(content) <= (2 if praises else 0)


def _unanswered(objective: str, facts: Sequence[str], scene: str) -> details.Kind | None:
    """The kind of detail that the objective asks for and no fact gives, or None."""
    kinds = [kind for kind in _DETAILS if kind in details.wanted(objective)]
    if not kinds or not _ASKS.match(plain(objective)):
        return None
    subject = new_words(details.subject(objective), list(word_list("framing")))
    in_facts = max(closeness(subject, topic_words(" ".join(facts))), default=0) > _ON_SUBJECT
    in_scene = max(closeness(subject, topic_words(scene)), default=1) > _ON_SUBJECT
    given = any(_gives(kind, fact) for kind in kinds for fact in facts)
    # A place can be given in too many ways to list, so any fact on the subject will do.
    answered = (given and (in_facts or in_scene)) or (in_facts and kinds == ["place"])
    return None if answered else kinds[0]


def _gives(kind: details.Kind, fact: str) -> bool:
    if kind == "price":
        # "Prices vary" speaks of a price and gives none.
        return "price" in details.given(fact) or bool(
            pattern("facts", "price").search(numbers.in_digits(fact))
        )
    return bool(details.covered(fact) & _ANSWERS.get(kind, {kind}))
