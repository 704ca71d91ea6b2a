"""Whether each text is finished English: no other language, placeholder, markup or missing end."""

import re
import unicodedata
from collections.abc import Iterator

from tutor_core.language.words import frequency, is_english, words
from tutor_core.scenario.draft import Finding
from tutor_core.scenario.schema import Scenario
from tutor_core.scenario.validator.passages import passages, quoted

_LABELS_ONLY = ("title", "cast", "vocabulary", "glossary")
_PLACEHOLDER = re.compile(
    r"\[[^\]\"]{1,40}\](?!\()|\{+ ?[\w ]{1,30}\}+|<(?!/?(?:[biup]|br|em|strong|div|span|think|h\d)>)[A-Za-z][\w ]{2,30}>"
    r"|\b(?:TODO|TBD|TBC|FIXME|X{2,})\b|[$€£]X\b|_{3,}|\?{3,}|^[\s.…?-]+$"
    r"|(?i:\blorem ipsum\b|\bplaceholder\b|\b(?:insert|add) (?:\w+ ){1,3}here\b|\bgoes here\W*$|^(?:todo|tbd|n/a)\b)"
)
_MARKUP = re.compile(
    r"\*+[^*]+\*+|\*\*|`+|</?\w+ ?/?>|<\|.*?\|>|\]\(|[{}]|\\n|&\w+;|\[\"|\"\]|\"\w+\": |^#+ |^(?:[-*•]|\d[.)]) "
    r"|(?:^|(?<=[.!?] ))(?:title|setting|scene|scenario|opener|opening line|objective|goal|fact|challenge|role"
    r"|learner(?:.role)?|partner|character|vocabulary|closing|assistant|user|system|answer|output)s?(?: \d+)?:"
    r"|^(?:sure\W+)?here (?:is|are) (?:\w+ ){1,3}(?:scenario|setting|objective|fact|opener|title|challenge)s?\b",
    re.IGNORECASE | re.MULTILINE,
)
_DANGLING = re.compile(
    r"(?:[,;:(–—-]|\b(?:a|an|the|and|or|but|because|your|my|our|their|than|if|whether|very))$"
    r"|\b(?:a|an|the|and|or|but|your|my|our)(?:\.|\.\.\.|…)$"
)
# These may end a whole sentence, as in "what it is made of", so they count only without a full stop.
_OPEN_END = re.compile(r"\b(?:of|to|for|with|at|from|about|who|which|that|is|are|has|wants|costs|will|can)$")
_EMBEDDED_QUESTION = re.compile(r"\b(?:what|where|who|which|how|when|why|if|whether|that|you)\b.")
_SPOKEN = ("opener", "closing")


def findings(scenario: Scenario) -> Iterator[Finding]:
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
            elif text not in foreign and (problem := _untidy(text, spoken=field in _SPOKEN)):
                yield Finding(field=field, problem=problem, fix="Write it again as plain, complete text.")


def text_problem(text: str, *, spoken: bool = False) -> str | None:
    if _foreign(text):
        return f"This is not in English: {quoted(text)}."
    if blank := _PLACEHOLDER.search(text):
        return f"{quoted(blank.group())} is a placeholder."
    return _untidy(text, spoken=spoken) if text.strip() else "It is empty."


def _foreign(text: str, field: str = "") -> bool:
    found = words(text)
    if any(letter.isalpha() and "LATIN" not in unicodedata.name(letter, "") for letter in "".join(found)):
        return True
    # One or two words are too few to tell a language by: "menu" and "croissant" are also French.
    borrowed = len(found) <= 2 and all(frequency(word) > 2.5 for word in found)
    return field != "cast" and not borrowed and not is_english(text)


def _untidy(text: str, *, spoken: bool) -> str | None:
    if markup := _MARKUP.search(text):
        return f"{quoted(markup.group().strip())} is markup or a label, in {quoted(text)}."
    if re.search(r"\b(\w+(?: \w+){0,5})(?:\W+\1\b){2}", text, re.IGNORECASE) and len(text.split()) > 6:
        return f"{quoted(text)} repeats itself."
    if len(text.split()) > 2 and _cut_off(text, spoken=spoken):
        return f"The text stops mid-sentence, at {quoted(' '.join(text.split()[-5:]))}."
    return None


def _cut_off(text: str, *, spoken: bool) -> bool:
    if _DANGLING.search(text) or text.count("(") > text.count(")"):
        return True
    if not text[-1].isalnum():
        return False
    if (spoken and re.search(r"[.!?] ", text)) or re.search(r"\w{4}\. [A-Z]\w*(?: \w+)?$", text):
        return True
    end = _OPEN_END.search(text)
    return end is not None and not _EMBEDDED_QUESTION.search(text[: end.start()])
