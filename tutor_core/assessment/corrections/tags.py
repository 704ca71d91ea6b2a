"""Small edits written as tags on the word that they change, or that they come before.

"+the" adds a word, "-" drops one, "=in" replaces one, and "~PLURAL" gives it another form.
"""

from collections.abc import Sequence

from tutor_core.assessment.corrections.align import align
from tutor_core.assessment.corrections.tokens import Token
from tutor_core.assessment.corrections.vocabulary import article_for, classes, family, inflect

KEEP = "keep"
_FORMS = ("PAST", "PLURAL", "THIRD", "NOUN", "BASE", "ING", "PARTICIPLE")
_PAST_OF_BE = {"am": "was", "is": "was", "are": "were"}


def shown(tokens: Sequence[Token]) -> list[str]:
    """The words with standard capitals, so that a verdict does not depend on how a learner types."""
    shouts = all(token.text == token.text.upper() for token in tokens)
    return [
        token.word.capitalize()
        if token.opens or token.word.partition("'")[0] == "i" or (token.is_name and not shouts)
        else token.word
        for token in tokens
    ]


def tags_for(tokens: Sequence[Token], corrected: str) -> list[str | None]:
    """The tags that turn the tokens into `corrected`, one for each token and one for the end.

    A tag is None where no tag can express the edit.
    """
    tags: list[str | None] = [KEEP] * (len(tokens) + 1)
    for edit in align(tokens, range(len(tokens)), corrected).edits:
        old, new = " ".join(edit.old), " ".join("a" if word == "an" else word for word in edit.new)
        if edit.moved or edit.run > 2:
            tag = None
        elif not old or not new:
            tag = f"+{new}" if new else "-"
        elif family(old) & family(new) and (
            form := next((f for f in _FORMS if _formed(old, f) == new), None)
        ):
            tag = f"~{form}"
        else:
            tag = f"={new}"
        tags[edit.first] = tag
    return tags


def applied(tokens: Sequence[Token], at: int, tag: str) -> str:
    """The line with one tag carried out."""
    words = [token.word for token in tokens]
    rest = words[at:] if tag[0] == "+" else words[at + 1 :]
    new = _formed("".join(words[at : at + 1]), tag[1:]) if tag[0] == "~" else tag[1:]
    return " ".join([*words[:at], article_for(rest[0]) if new == "a" and rest else new, *rest])


def _formed(word: str, form: str) -> str:
    """The word in the given form, or unchanged if it has no such form."""
    if word in _PAST_OF_BE or word in ("was", "were", "be", "been", "being"):
        return _PAST_OF_BE.get(word, word) if form == "PAST" else word
    part = (
        {"NOUN", "PLURAL"} if form in ("NOUN", "PLURAL") else {"BASE", "THIRD", "PAST", "ING", "PARTICIPLE"}
    )
    return inflect(word, form) if classes(word) & part else word
