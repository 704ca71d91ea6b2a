"""Small edits written as tags on the word that they change, or that they come before.

"+the" adds a word, "-" drops one, "=in" replaces one, "~PLURAL" gives it another form, and "?" is any other edit.
"""

from collections.abc import Sequence

from tutor_core.assessment.corrections.align import align
from tutor_core.assessment.corrections.fixes import Fix
from tutor_core.assessment.corrections.tokens import Token
from tutor_core.assessment.corrections.vocabulary import article_for, classes, family, inflect

KEEP, OTHER = "keep", "?"
_FORMS = ("PAST", "PLURAL", "THIRD", "NOUN", "BASE", "ING", "PARTICIPLE")
_PAST_OF_BE = {"am": "was", "is": "was", "are": "were"}


def tags_for(line: Sequence[Token], corrected: Sequence[Token]) -> list[str]:
    """The tags that turn the line into `corrected`, one for each token and one for the end."""
    tags = [KEEP] * (len(line) + 1)
    for change in (change for group in align(line, corrected) for change in group):
        old, new = [line[at].word for at in change.old], [corrected[at].word for at in change.new]
        for at in change.old or [change.old.start]:
            tags[at] = _tag(old, new) if tags[at] == KEEP else OTHER
    return tags


def fix_for(line: Sequence[Token], at: int, tag: str) -> Fix | None:
    """The fix that carries out a tag, or None if it names no words or changes nothing."""
    stop = at if tag[0] == "+" else at + 1
    if tag in (KEEP, OTHER) or stop > len(line) or (at < stop and line[at].is_mark):
        return None
    new = _formed(line[at].word, tag[1:]) if tag[0] == "~" else tag[1:]
    if new == "a" and stop < len(line):
        new = article_for(line[stop].word)
    return None if at < stop and new == line[at].word else Fix(at, stop, tuple(new.split()))


def _tag(old: list[str], new: list[str]) -> str:
    if len(old) > 1 or len(new) > 2:
        return OTHER if new else "-"
    words = " ".join("a" if word == "an" else word for word in new)
    if not old or not new:
        return f"+{words}" if new else "-"
    forms = [form for form in _FORMS if _formed(old[0], form) == words]
    return f"~{forms[0]}" if forms and family(old[0]) & family(words) else f"={words}"


def _formed(word: str, form: str) -> str:
    """The word in the given form, or unchanged if it has no such form."""
    if word in _PAST_OF_BE or word in ("was", "were", "be", "been", "being"):
        return _PAST_OF_BE.get(word, word) if form == "PAST" else word
    part = (
        {"NOUN", "PLURAL"} if form in ("NOUN", "PLURAL") else {"BASE", "THIRD", "PAST", "ING", "PARTICIPLE"}
    )
    return inflect(word, form) if classes(word) & part else word
