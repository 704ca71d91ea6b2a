"""Which of a character's facts a line asks about, and whether a reply gives one."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

from tutor_core.language import details
from tutor_core.language.embeddings import similarity
from tutor_core.language.intents import asks, clauses, negates, plain, stalls
from tutor_core.language.topics import coverage, new_words, topic_words
from tutor_core.language.words import is_english, sentences, words

_MOST_FACTS = 2
_MOST_CLAUSES = 12
_SURE = 4.3  # Like the weights in `_scores`, in log-odds against "no fact answers this".
_OTHER_SIDE = {"i": "you", "me": "you", "my": "your", "you": "I", "your": "my"}
_PERSON = re.compile(rf"\b(?:{'|'.join(_OTHER_SIDE)})\b(?!')")
_POINTS_BACK = re.compile(r"\b(?:it|that|this|they|them|one)\b")
_WHY = re.compile(r"\b(?:why|reason|how come)\b")
_BECAUSE = re.compile(r"\b(?:because|due to|reason)\b")
_PLEASANTRY = re.compile(r"\bhow (?:are you|is it going|do you do)\b")

_HALF_DAY = re.compile(r"(?<=\d) ?([ap])\.?m\b")
_LIMIT = re.compile(r"\b(?:before|after|until|only|except|over|under|more|less|least|up to|if|unless)\b")
_OPENING = re.compile(r"^(?:no problem|don't worry|yes|no)[,!] ")
_HEDGE = re.compile(r"\b(?:maybe|perhaps|probably|might|i think|i guess|not sure|used to)\b")


def asked_facts(line: str, facts: Sequence[str], partner_line: str = "") -> list[str]:
    """The facts that answer the line's questions, one for each. `partner_line` says what "it" may mean."""
    return [*_asked(line, tuple(facts), partner_line)]


@lru_cache(maxsize=4096)  # Each turn asks about every earlier line again.
def _asked(line: str, facts: tuple[str, ...], partner_line: str) -> tuple[str, ...]:
    if not facts or not is_english(line):
        return ()
    parts = [plain(part) for part in clauses(line) if not stalls(part)][-_MOST_CLAUSES:]
    found = []
    for before, part in pairwise(["", *parts]):
        if not asks(part) or _PLEASANTRY.search(part):
            continue
        # "I have a car. Where can I put it?" needs both halves.
        leans = not details.subject(part) or bool(_POINTS_BACK.search(part))
        lead = before if leans and topic_words(before) else ""
        scores = _scores(part, lead, partner_line if leans and not lead else "", facts)
        if max(scores) > _SURE:
            found.append(facts[scores.index(max(scores))])
    return tuple(dict.fromkeys(found))[:_MOST_FACTS]


def _scores(question: str, lead: str, context: str, facts: Sequence[str]) -> list[float]:
    whole = f"{lead} {question}".strip()
    # A fact is in the partner's voice: "Where do I go?" is nearer to it as "Where do you go?".
    turned = _PERSON.sub(lambda match: _OTHER_SIDE[match.group()], whole)
    meaning = similarity([question, whole], facts).max(axis=0)
    recent = similarity([context], facts)[0] if context else meaning * 0
    kinds, subject = details.wanted(question), details.subject(whole)
    scores = []
    for n, fact in enumerate(facts):
        fits = bool(kinds & details.covered(fact))
        scores.append(
            9.5 * float(similarity([turned], [fact])[0, 0])
            + 7.5 * float(meaning[n] - meaning.mean())
            + 5.0 * float(recent[n] - recent.mean())
            + 3.3 * (coverage(subject, topic_words(fact)) if subject else 0.5)
            + 1.5 * (not set(pairwise(words(turned))).isdisjoint(pairwise(words(fact))))
            + (0 if not kinds else -1.5 if not fits else 0.9 if subject else 2.9)
            + 4.0 * bool(_WHY.search(question) and _BECAUSE.search(plain(fact)))
        )
    # A question about a price is never answered with a length of time while some fact has a price.
    exact = ["price" in kinds & details.covered(fact) for fact in facts]
    return [score if fits or not any(exact) else 0 for score, fits in zip(scores, exact, strict=True)]


def states_fact(reply: str, fact: str) -> bool:
    """Whether the reply has the fact's numbers, names, key words and polarity. In doubt it has not."""
    key = topic_words(details.in_digits(fact))
    # A question states nothing, and "No problem." beside the fact does not deny it.
    telling = " ".join(
        _OPENING.sub("", plain(sentence))
        for sentence in sentences(reply)
        if not sentence.endswith("?") and (new_words(key, topic_words(sentence)) != key or _numbers(sentence))
    )
    said = topic_words(details.in_digits(telling).replace("dollar", ""))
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
    return details.figures(text) + _HALF_DAY.findall(details.in_digits(text))
