"""Whether each text is finished English: no other language, placeholder, markup or missing end."""

import re
import unicodedata
from collections.abc import Iterator

from tutor_core.language.words import frequency, is_english, sentences, words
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
_DANGLING = re.compile(
    r"(?:[,;:(–—-]|\b(?:a|an|the|and|or|but|because|your|my|our|their|than|if|whether|very))$"
    r"|\b(?:a|an|the|and|or|but|your|my|our)(?:\.|\.\.\.|…)$"
)
# These may end a whole sentence, as in "what it is made of", so they count only without a full stop.
_OPEN_END = re.compile(
    r"\b(?:of|to|for|with|at|from|about|after|until|into|by|near|who|which|when|is|are|was|has|have"
    r"|wants|needs|costs|will|can|must|should|I|we|they|some|every"
    r"|(?:is|are|opens|closes|starts|arrives?) (?:in|on))$"
)
_EMBEDDED_QUESTION = re.compile(r"\b(?:what|where|who|which|how|when|why|if|whether|you)\b.")
_LOOP = re.compile(r"\b(\w+(?: \w+){0,5})(?:\W+\1\b){2}", re.IGNORECASE)
_PHRASES = ("vocabulary", "glossary")
_TASKS = ("title", "goal", "objectives", "challenges")


def findings(scenario: Scenario) -> Iterator[Finding]:
    """Yields a finding for text that is not English, holds a placeholder or markup, or is cut off."""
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
            if blank := _PLACEHOLDER.search(text):
                yield Finding(
                    field=field,
                    problem=f"{quoted(blank.group())} is a placeholder.",
                    fix="Put the real words in its place.",
                    blocking=True,
                )
            elif text not in foreign and (problem := _untidy(text, field)):
                yield Finding(field=field, problem=problem, fix="Write it again as plain, complete text.")


def text_problem(text: str, field: str) -> str | None:
    """Why the text is not finished English, or None if it is."""
    if _foreign(text, field):
        return f"This is not in English: {quoted(text)}."
    if blank := _PLACEHOLDER.search(text):
        return f"{quoted(blank.group())} is a placeholder."
    return _untidy(text, field) if text.strip() else "It is empty."


def _foreign(text: str, field: str) -> bool:
    found = words(text)
    if any(letter.isalpha() and "LATIN" not in unicodedata.name(letter, "") for letter in "".join(found)):
        return True
    # One or two words are too few to tell a language by: "menu" and "croissant" are also French.
    borrowed = len(found) <= 2 and all(frequency(word) > 2.5 for word in found)
    return field != "cast" and not borrowed and not is_english(text)


def _untidy(text: str, field: str) -> str | None:
    if markup := _MARKUP.search(text):
        return f"{quoted(markup.group().strip())} is markup or a label, in {quoted(text)}."
    if _LOOP.search(text) and len(text.split()) > 6:
        return f"{quoted(text)} repeats itself."
    if field not in _PHRASES and len(text.split()) > 2 and _cut_off(text, field):
        return f"The text stops mid-sentence, at {quoted(' '.join(text.split()[-5:]))}."
    return None


def _cut_off(text: str, field: str) -> bool:
    if _DANGLING.search(text) or text.count("(") > text.count(")"):
        return True
    if not text[-1].isalnum():
        return False
    # A writer who ends the first sentence with a full stop would have ended the last one too.
    if len(sentences(text)) > 1:
        return True
    end = _OPEN_END.search(text)
    return end is not None and not (field in _TASKS and _EMBEDDED_QUESTION.search(text[: end.start()]))
