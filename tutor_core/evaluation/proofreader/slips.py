"""Puts learners' typical errors into right English, to give the tagger more lines than can be written."""

import random
from collections.abc import Iterator

from tutor_core.assessment.corrections.fixes import Fix, apart, applied
from tutor_core.assessment.corrections.tags import tags_for
from tutor_core.assessment.corrections.tokens import Token
from tutor_core.assessment.corrections.vocabulary import classes, inflect
from tutor_core.evaluation.proofreader.examples import Example

_PREPOSITIONS = ("in", "on", "at", "to", "for", "of", "with", "about")


def with_slips(line: tuple[Token, ...], chance: random.Random) -> Example:
    """The line with up to two errors, and the tags that undo them."""
    possible = [fix for at in range(1, len(line) - 1) for fix in _slips(line, at, chance)]
    wrong = applied(line, apart(chance.sample(possible, min(len(possible), chance.choice((0, 1, 1, 2))))))
    return Example("", wrong, [*tags_for(wrong, line)])


def _slips(line: tuple[Token, ...], at: int, chance: random.Random) -> Iterator[Fix]:
    """The errors that a learner might make at this word."""
    word, before, after = line[at].word, classes(line[at - 1].word), classes(line[at + 1].word)
    found = classes(word)

    def instead(*new: str) -> Fix:
        return Fix(at, at + 1, new)

    if word in ("a", "an", "to", "it") or "BE" in found or (word in ("do", "does") and "SUBJECT" in after):
        yield instead()
    if word in _PREPOSITIONS:
        yield instead(*chance.choice(_PREPOSITIONS).split() if chance.random() < 0.7 else ())
    if found & {"BE", "MODAL", "DO"} and "WH" in before and "SUBJECT" in after:
        yield Fix(at, at + 2, (line[at + 1].word, word))
    if word in ("don't", "doesn't", "didn't"):
        yield instead(chance.choice(("no", "not")))
    if word in ("is", "are"):
        yield instead("have" if line[at - 1].word == "there" else "are" if word == "is" else "is")
    if "VERB" in found:
        form = chance.choice(("THIRD", "ING")) if "BASE" in found else "BASE"
        yield instead(inflect(word, form))
        if "BASE" in found and before & {"MODAL", "SUBJECT"}:
            yield instead("to" if "MODAL" in before else "am" if line[at - 1].word == "i" else "are", word)
    if "PLURAL" in found and before & {"MANY", "NUMBER"}:
        yield instead(inflect(word, "NOUN"))
    if "COUNT" in found and "QUALITY" in before and chance.random() < 0.3:
        yield Fix(at - 1, at + 1, (word, line[at - 1].word))
