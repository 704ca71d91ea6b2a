"""A small pattern language over the words of one sentence.

    EDGE he|she MID? [ BASE&!PAST ]

Slots are separated by spaces, and each matches one token. A lower-case name is a word and an upper-case one
is a class (see vocabulary.classes). `|` is or, `&` is and, `!` is not; a slot may end in `?`, `*` or `+`.
Square brackets mark the words to change, or the gap to fill. Some classes come from the sentence: NAME is a
capitalised word inside it, START and END are its two ends, MARK includes them, EDGE is a MARK or a linking
word, QUESTION and COMMA are those marks, and LAST is the "last" of "last week".
"""

import re
from collections.abc import Iterator, Sequence
from functools import cache

from tutor_core.assessment.corrections.tokens import Token
from tutor_core.assessment.corrections.vocabulary import classes

_MARKS = {"?": "QUESTION END", "？": "QUESTION END", ".": "END", "!": "END", ",": "COMMA"}
_PERIODS = frozenset({"PERIOD", "WEEKDAY", "MONTH", "SEASON"})


def encode(sentence: Sequence[Token]) -> str:
    """Each token as `< word CLASS CLASS >`, so that a pattern can be a regular expression."""
    shouted = all(token.text == token.text.upper() for token in sentence)
    labels = ["START MARK EDGE", *(_labels(token, shouted) for token in sentence), "END MARK EDGE"]
    words = ["", *(token.word for token in sentence), ""]
    for at, word in enumerate(words):
        if word == "last" and "DET" not in classes(words[at - 1]) and classes(words[at + 1]) & _PERIODS:
            labels[at] += " LAST"
    return "".join(f"< {label} >" for label in labels)


def spans(pattern: str, encoded: str) -> Iterator[tuple[int, int]]:
    """The bracketed tokens of each match, as the ends of a slice of the sentence."""
    position = 0
    # Not finditer, since matches may overlap.
    while match := _compiled(pattern).search(encoded, position):
        position = match.start() + 1
        first, last = (encoded.count("<", 0, at) - 1 for at in match.span("span"))
        yield first, last


def may_occur(pattern: str, labels: frozenset[str]) -> bool:
    """Whether the pattern could match a sentence with these words and classes.

    This quick test saves most searches.
    """
    return all(not labels.isdisjoint(options) for options in _required(pattern))


def occurs(pattern: str, encoded: str) -> bool:
    return _compiled(pattern).search(encoded) is not None


def _labels(token: Token, shouted: bool) -> str:
    if token.is_mark:
        return f"MARK EDGE {_MARKS.get(token.text, '')}"
    found = classes(token.word)
    word = re.sub("[<>]", "", token.word)
    if token.is_name and not shouted:
        return " ".join(["NAME", *(found & {"WEEKDAY", "MONTH", "NATION", "UNION"})])
    return " ".join([word, *found, "EDGE" if "LINK" in found else ""])


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile("".join(map(_slot, pattern.split())))


@cache
def _required(pattern: str) -> list[set[str]]:
    """For each slot that must match, the words or classes of which a sentence needs one."""
    slots = [slot for slot in pattern.split() if slot[-1] not in "[]?*"]
    heads = [{option.partition("&")[0] for option in slot.rstrip("+").split("|")} for slot in slots]
    return [options for options in heads if not any(option.startswith("!") for option in options)]


def _slot(slot: str) -> str:
    """The regular expression for one slot of a pattern."""
    if slot in ("[", "]"):
        return "(?P<span>" if slot == "[" else ")"
    body = slot.rstrip("?*+")
    options = ("".join(map(_condition, option.split("&"))) for option in body.split("|"))
    return f"(?:<(?>{'|'.join(options)})[^>]*+>){slot[len(body) :]}"


def _condition(name: str) -> str:
    return f"(?{'!' if name.startswith('!') else '='}[^>]* {re.escape(name.lstrip('!'))} )"
