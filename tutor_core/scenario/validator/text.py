"""Whether each text is finished English, with no other language, placeholder or markup."""

import re
import unicodedata
from collections.abc import Iterator

from tutor_core.language.words import frequency, is_english, words
from tutor_core.scenario.draft import Finding
from tutor_core.scenario.schema import Scenario
from tutor_core.scenario.validator.passages import passages, quoted

_LABELS_ONLY = ("title", "cast", "vocabulary", "glossary")
_PLACEHOLDER = re.compile(
    r"\[[^\]\"]{1,40}\](?!\()|\{+ ?[\w ]{1,30}\}+|<(?!(?:strong|div|span|think)>)[A-Za-z][\w ]{2,30}>"
    r"|\b(?:TODO|TBD|TBC|FIXME|X{2,})\b|[$€£]X\b|_{3,}|\?{3,}|^[\s.…?-]+$"
    r"|(?i:\blorem ipsum\b|\bplaceholder\b|\binsert (?:\w+ ){0,2}(?:name|price|text|title|\w+ion) here\b"
    r"|\b(?:text|title|name|setting|opener|fact|objective) goes here\b|^(?:todo|tbd|n/a)\b)"
)
_LABEL = (
    "title|setting|scene|scenario|opener|opening line|objective|goal|fact|challenge|role|learner(?:.role)?"
    "|partner|character|vocabulary|closing|assistant|user|system|answer|output"
)
_MARKUP = re.compile(
    r"\*+[^*]+\*+|\*\*|`+|</?\w+ ?/?>|<\|.*?\|>|\]\(|[{}]|\\n|&\w+;|\[\"|\"\]|\"\w+\": "
    r"|^#+ |^(?:[-*•]|\d[.)]) "
    rf"|(?:^|(?<=[.!?] ))(?:{_LABEL})s?(?::| \d+ ?[:.)-])"
    r"|^(?:sure\W+)?here (?:is|are) (?:\w+ ){1,3}(?:scenario|setting|objective|fact|opener|title)s?\b",
    re.IGNORECASE | re.MULTILINE,
)
_LOOP = re.compile(r"\b(\w+(?: \w+){0,5})(?:\W+\1\b){2}", re.IGNORECASE)
_PHRASES = ("vocabulary", "glossary")
"""A gap is part of a phrase such as "I would like ___"."""


def findings(scenario: Scenario) -> Iterator[Finding]:
    """Yields a finding for text that is not English, or holds a placeholder or markup."""
    for field, texts in passages(scenario).items():
        playable = field in _LABELS_ONLY
        if foreign := [text for text in texts if _foreign(text, field)]:
            yield Finding(
                field=field,
                problem=f"This is not in English: {quoted(*foreign)}.",
                fix="Write it in English. Keep the original as a gloss.",
                blocking=not playable and not all(map(is_english, foreign)),
            )
        for text in texts:
            if field not in _PHRASES and (blank := _PLACEHOLDER.search(text)):
                yield Finding(
                    field=field,
                    problem=f"{quoted(blank.group())} is a placeholder.",
                    fix="Put the real words in its place.",
                    blocking=True,
                )
            elif text not in foreign and (problem := _untidy(text)):
                yield Finding(field=field, problem=problem, fix="Write it again as plain, complete text.")


def _foreign(text: str, field: str) -> bool:
    found = words(text)
    if any(letter.isalpha() and "LATIN" not in unicodedata.name(letter, "") for letter in "".join(found)):
        return True
    # One or two words are too few to tell a language by: "menu" and "croissant" are also French.
    borrowed = len(found) <= 2 and all(frequency(word) > 2.5 for word in found)
    return field != "cast" and not borrowed and not is_english(text)


def _untidy(text: str) -> str | None:
    if markup := _MARKUP.search(text):
        return f"{quoted(markup.group().strip())} is markup or a label, in {quoted(text)}."
    if _LOOP.search(text) and len(text.split()) > 6:
        return f"{quoted(text)} repeats itself."
    return None
