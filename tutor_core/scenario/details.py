"""Kinds of detail, such as a day, a price or a place: which an objective wants, and which a fact gives."""

import re
from functools import lru_cache
from typing import Literal

from lemminflect import getAllLemmas

from tutor_core.language.numbers import in_digits
from tutor_core.language.sentence_form import any_of
from tutor_core.language.topics import FUNCTION_WORDS, topic_words
from tutor_core.language.words import WORD, frequency, plain

Kind = Literal[
    "price", "time", "day", "duration", "frequency", "count", "age", "code", "place", "origin",
    "destination", "name", "brand",
]  # fmt: skip

_N = r"\d+(?:[.,]\d+)*"
_UNIT = r"(?:minute|min|hour|day|night|week|month|year|semester|term)s?"
_MONTH = r"(?:january|february|march|april|june|july|august|september|october|november|december)"
_ORDINAL = r"(?:\d+(?:st|nd|rd|th)|first|second|third|(?:four|fif|six|seven|eigh|nin|ten|\w+teen)th)"
_DAY_PART = r"(?:morning|afternoon|evening)"

# Each number is read as the first kind that fits it, so "5 pm" is not also a count.
_GIVEN: dict[Kind, re.Pattern[str]] = {
    "price": any_of(rf"[$€£¥] ?{_N}k?|{_N} ?(?:[$€£¥]|(?:dollar|euro|pound|buck|yuan|cent|yen|usd|rmb)s?)"),
    "age": any_of(r"\d+ years? old|(?:i am|i'm|aged?) \d\d(?! \w+s\b)"),
    "frequency": any_of(
        r"(?:once|twice|\d+ times?) (?:a|an|per|in|every) \w+|every \w+|everyday|daily|weekly|monthly",
        r"always|usually|often|sometimes|rarely|never",
    ),
    "day": any_of(
        rf"(?:{_ORDINAL}|\d+) (?:of )?(?:{_MONTH}|may)|(?:{_MONTH}|may) (?:the )?(?:{_ORDINAL}|\d+)",
        rf"{_MONTH}|in may|\d+/\d+|the {_ORDINAL}(?= of (?:this|next)|\W*$| to| and| at)",
        r"\d+(?:st|nd|rd|th)(?! (?:floor|street|avenue|class))",
        r"(?:mon|tues|wednes|thurs|fri|satur|sun|week|to|yester)days?|tom+or+ow|tonight|weekends?",
        r"(?:next|this|last) (?:week|month|year|night|summer|winter)",
        r"\w+ (?:day|week|month|year)s? ago|in \w+ (?:day|week|month)s?",
    ),
    "time": any_of(
        r"\d+(?:[:.]\d\d)? ?(?:[ap]\.?m|o.? ?clock)|\d+:\d\d|(?:half|quarter) (?:past|to) \d+",
        rf"\d+ in the {_DAY_PART}|(?:{_DAY_PART}|night) \d+(?::\d\d)?|(?<!good ){_DAY_PART}s?",
        r"(?:at|around|until|till|by|before|after) [012]?\d(?:\.\d\d)?(?! \w+(?:s| street| road)\b)",
        r"noon|midday|midnight",
    ),
    "duration": any_of(
        rf"(?:{_N}|an?|few|couple of|several|many)[ -](?:more |or \d+ |working )?{_UNIT}",
        r"since|fortnight|overnight",
    ),
    "code": any_of(r"\d(?:[ -]?\d){5,}|[a-z]+-?\d{2,}\w*|[\w.]+@[\w.]+"),
    "count": any_of(
        rf"(?<!the )(?<!this )(?<!that )(?<!other )(?<!which ){_N}(?![ -](?:way|star)\b)",
        r"(?:just|only) me|alone|by myself|a couple",
    ),
}

_WHERE = r"(?:where|(?:which|what|the|your) (?:city|town|country|area|place|location|station|airport))"
_WHICH = r"(?:what|which|the|another|your|new|and|or)"
_STUFF = r"(?:time|experience|luggage|baggage|notice|water|sleep|exercise|food|sugar|work|space|medicine)"
_WANTED: dict[Kind, re.Pattern[str]] = {
    "price": any_of(
        rf"how much(?! {_STUFF})|how many money|pric\w+|costs?|fees?|fares?|charges?|expensive|cheap\w*",
        r"budget|salary|amount|(?:have to|must|need|need to) pay",
    ),
    "time": any_of(
        rf"(?:{_WHICH}|opening|arrival|departure) times?|a time(?! when| you)|opening hours",
        r"how (?:late|early)|when",
    ),
    "day": any_of(rf"(?:{_WHICH}|a) (?:\w+ )?days?|dates?|deadline|when"),
    "duration": any_of(rf"how (?:long|far|much time)|(?:how many|number of) {_UNIT}|duration|length of"),
    "frequency": any_of(r"how (?:often|many times?)"),
    "count": any_of(rf"(?:how many|number of)(?! {_UNIT}\b| times?\b| money)"),
    "age": any_of(r"how old|age"),
    "code": any_of(
        r"(?:phone|telephone|contact|booking|account|reference|order|their|your) number",
        r"contact (?:details|info\w*)|e-?mail|postcode",
    ),
    "origin": any_of(
        rf"{_WHERE}\b[^?.]*\b(?:from|depart\w*|leaving)|from {_WHERE}|origin",
        r"departure (?:and \w+ )?(?:city|cities|station|airport)",
    ),
    "destination": any_of(
        rf"{_WHERE}\b.*\b(?:to(?= *[?,.]|$)|go|going|headed|heading|travel(?:l?ing)?$)|destination"
    ),
    "place": any_of(rf"{_WHERE}|location|located|address|the way to|directions|get to"),
    "name": any_of(r"(?:your|the|his|her|their|what) (?:\w+ )?name|surname|who(?= (?:is|are|you|the|will))"),
}

_BEFORE_NAME: dict[Kind, re.Pattern[str]] = {
    "origin": re.compile(r"\b(?:from|out of|leav\w+|depart\w*|start\w* (?:in|at)|(?:am|'m) in)( the)? $"),
    "destination": re.compile(
        r"\b(?:to|for|visit\w*|reach\w*|go|going|(?:arriv|land)\w*( in| at)?|destination \w+)( the)? $"
    ),
    "place": re.compile(r"\b(?:in|at|near|around|from|to|visit\w*)( the)? $"),
}
_SPOT = any_of(
    r"(?:in|at|on|near|under|behind|beside|opposite|next to|by|outside|inside) (?:the|a|my|our|your) [a-z]+",
    r"at home|downtown|upstairs|downstairs|abroad",
)
_IMPLIED: dict[Kind, re.Pattern[str]] = {
    "price": any_of(r"free|costs?|fees?|charges?|included|price|discount"),
    "time": any_of(r"\d+ (?:to|and) \d+|(?:in|within) \w+ (?:minute|hour)s?"),
    "day": any_of(rf"within \d+ {_UNIT}"),
    "place": any_of(r"left|right|floor|gate|platform|room|street|road|opposite|next to|behind"),
}
_KIND_WORDS = frozenset(
    {"price", "prices", "cost", "costs", "money", "pay", "expensive", "cheap", "time", "day", "date", "long",
     "often", "number", "take", "takes", "go"}
)  # fmt: skip


@lru_cache(maxsize=2048)
def wanted(question: str) -> frozenset[Kind]:
    """The kinds of detail that would answer a question, or an instruction such as "Say which day"."""
    said = plain(question)
    return frozenset(kind for kind, pattern in _WANTED.items() if pattern.search(said))


@lru_cache(maxsize=2048)
def given(sentence: str) -> frozenset[Kind]:
    """The kinds of detail that a sentence states, such as a price, a day or a place."""
    found: set[Kind] = set()
    rest = in_digits(sentence)
    for kind, pattern in _GIVEN.items():
        rest, count = pattern.subn("#", rest)
        if count:
            found.add(kind)
    for name in _names(sentence):
        before, after = sentence[: name.start()].lower(), sentence[name.end() :]
        found.add("name")
        found.update(kind for kind, pattern in _BEFORE_NAME.items() if pattern.search(before))
        if re.match(r" to [A-Z]", after):
            found.add("origin")
    if _SPOT.search(rest):
        found.add("place")
    return frozenset(found)


def covered(statement: str) -> frozenset[Kind]:
    """The kinds of question that a statement can answer: "It is free" answers "How much?"."""
    said = plain(statement)
    kinds = set(given(statement))
    kinds.update(kind for kind, pattern in _IMPLIED.items() if pattern.search(said))
    return frozenset(kinds)


def subject(question: str) -> list[str]:
    """What a question is about, apart from the kind of detail that it wants."""
    return [word for word in topic_words(in_digits(question)) if word not in _KIND_WORDS]


def days(text: str) -> list[str]:
    """The words in the text that name a day or a date."""
    return topic_words(" ".join(_GIVEN["day"].findall(plain(text))))


def names(sentence: str) -> list[str]:
    """What looks like a proper name, with or without its capitals."""
    spans: list[tuple[int, int]] = []
    for match in _names(sentence):
        joins = spans and sentence[spans[-1][1] : match.start()] == " "
        spans.append((spans.pop()[0] if joins else match.start(), match.end()))
    return [sentence[start:end] for start, end in spans]


def _names(sentence: str) -> list[re.Match[str]]:
    def is_name(match: re.Match[str]) -> bool:
        word = plain(match.group())
        if word in FUNCTION_WORDS or len(word) < 2 or in_digits(word).isdigit() or _GIVEN["day"].match(word):
            return False
        opens = sentence[: match.start()].rstrip()[-1:] in ".!?"
        if match.group()[0].isupper() and not opens and not sentence.isupper():
            return True
        # The inflection dictionary lacks names; a misspelling is also missing there, but is rare.
        return not getAllLemmas(word) and (frequency(word) > 3 or match.group().istitle())

    return [match for match in WORD.finditer(sentence) if is_name(match)]
