"""Whether a model's reply states a fact as its author wrote it."""

import re

from tutor_core.language import numbers
from tutor_core.language.sentence_form import negates
from tutor_core.language.topics import new_words, topic_words
from tutor_core.language.words import plain, sentences
from tutor_core.scenario import details

_HALF_DAY = re.compile(r"(?<=\d) ?([ap])\.?m\b")
_LIMIT = re.compile(r"\b(?:before|after|until|only|except|over|under|more|less|least|up to|if|unless)\b")
_OPENING = re.compile(r"^(?:no problem|don't worry|yes|no)[,!] ")
_HEDGE = re.compile(r"\b(?:maybe|perhaps|probably|might|i think|i guess|not sure|used to)\b")


def states_fact(reply: str, fact: str) -> bool:
    """Whether the reply has the fact's numbers, names, key words and negation. If in doubt, False."""
    key = topic_words(numbers.in_digits(fact))
    # A question states nothing, and "No problem." beside the fact does not deny it.
    telling = " ".join(
        _OPENING.sub("", plain(sentence))
        for sentence in sentences(reply)
        if not sentence.endswith("?") and (new_words(key, topic_words(sentence)) != key or _numbers(sentence))
    )
    said = topic_words(numbers.in_digits(telling).replace("dollar", ""))
    exact = topic_words(" ".join(details.names(fact))) + details.days(fact)
    # "It's $8" may leave out what the question already named, but must not put something else in its place.
    spare = len(key) // 2 + 1 if _numbers(fact) and not new_words(said, key) else len(key) // 5
    return (
        bool(telling)
        and _numbers(telling) == _numbers(fact)
        and negates(telling) == negates(fact)
        and set(_LIMIT.findall(plain(fact))) == set(_LIMIT.findall(telling))
        and set(_HEDGE.findall(telling)) <= set(_HEDGE.findall(plain(fact)))
        and details.given(fact) & {"price", "duration"} <= details.given(telling)
        and not new_words(exact, said)
        and len(new_words(key, said)) <= spare
    )


def _numbers(text: str) -> list[str]:
    return numbers.figures(text) + _HALF_DAY.findall(numbers.in_digits(text))
