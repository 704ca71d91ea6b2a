"""What the estimator knows about a word, whatever its capitals and apostrophes."""

import tomllib
from collections.abc import Sequence
from functools import cache, lru_cache
from importlib.resources import files
from itertools import pairwise

from lemminflect import getAllInflections, getAllLemmas

from tutor_core.language.words import frequency, words
from tutor_core.records import Frozen


class _Lists(Frozen):
    fillers: frozenset[str]
    before_id_or_ill: frozenset[str]
    other_function_words: frozenset[str]
    families: dict[str, frozenset[str]]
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
    return frequency(word) >= 3.5 or word in _lists().contractions or bool(_forms(word))


def is_function_word(word: str) -> bool:
    return word in _families()


def is_everyday(word: str) -> bool:
    """Whether this is a dictionary word in general use. Any other counts as a name and earns nothing."""
    return frequency(word) >= 3.5 and bool(_forms(word))


def family(word: str) -> str:
    """The word's group, such as MODAL for "could" or ING for "waiting".

    A function word with no group stands for itself.
    """
    return _families().get(word) or word_class(word)


@lru_cache(maxsize=50_000)
def word_class(word: str) -> str:
    """A coarse class from the spelling alone: a tagger would need the punctuation and capitals."""
    forms = _forms(word)
    if "VBG" in forms:
        return "ING"
    if "VB" not in forms and forms & {"VBD", "VBN"}:
        return "PAST" if "VBD" in forms else "PARTICIPLE"
    if "RB" in forms and word.endswith("ly"):
        return "ADVERB"
    if forms & {"JJR", "JJS"}:
        return "COMPARED"
    if forms & {"NNS", "VBZ"} and not forms & {"NN", "VB"}:
        return "PLURAL" if "NNS" in forms else "VERB_S"
    if "JJ" in forms:
        return "ADJECTIVE"
    if "VB" in forms:
        return "NOUN_VERB" if "NN" in forms else "VERB"
    return "ADVERB" if "RB" in forms else "NOUN"


@lru_cache(maxsize=50_000)
def _forms(word: str) -> frozenset[str]:
    """The Penn tag of each form that the word can be, such as NNS and VBZ for "books"."""
    return frozenset(
        tag
        for part, lemmas in getAllLemmas(word).items()
        for tag, spellings in getAllInflections(lemmas[0], part).items()
        if word in spellings
    )


@cache
def _families() -> dict[str, str]:
    grouped = {word: name for name, members in _lists().families.items() for word in members}
    return {word: word for word in _lists().other_function_words} | grouped


@cache
def _lists() -> _Lists:
    return _Lists(**tomllib.loads(files(__package__).joinpath("lexicon.toml").read_text("utf-8")))
