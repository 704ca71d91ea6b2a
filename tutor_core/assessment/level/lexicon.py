"""What the estimator knows about a word, whatever its capitals and apostrophes."""

import tomllib
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from itertools import pairwise

from lemminflect import getAllLemmas

from tutor_core.language.words import frequency, words
from tutor_core.records import Frozen


class _Lists(Frozen):
    fillers: frozenset[str]
    before_id_or_ill: frozenset[str]
    contractions: dict[str, str]


def bare_words(text: str) -> tuple[str, ...]:
    """The text's words in lower case with no apostrophes, so that "I'm" and "im" are the same."""
    return tuple(word.replace("'", "") for word in words(text))


def rated_words(lines: Sequence[str]) -> tuple[str, ...]:
    """The words that count toward a level, without fillers such as "yes" and "OK".

    The lines are joined, so that where the learner pressed Enter cannot matter.
    """
    return tuple(word for word in bare_words(" ".join(lines)) if word not in _lists().fillers)


def spell_out(found: Sequence[str]) -> list[str]:
    """The words with contractions written in full, since their use differs between speech and typing."""
    lists = _lists()
    spelt = []
    for before, word in pairwise(["", *found]):
        if word in ("id", "ill") and before in lists.before_id_or_ill:
            spelt.append(word)
        else:
            spelt.extend(lists.contractions.get(word, word).split())
    return spelt


def is_known(word: str) -> bool:
    """Whether this is a real English word. False for random keys, and for most names and misspellings."""
    if len(word) < 3:  # Almost any two letters are short for something.
        return frequency(word) >= 5 or word in _lists().contractions
    return frequency(word) >= 3.5 or word in _lists().contractions or bool(getAllLemmas(word))


@cache
def _lists() -> _Lists:
    return _Lists(**tomllib.loads(files(__package__).joinpath("lexicon.toml").read_text("utf-8")))
