"""Describes a learner's words in numbers that depend little on the topic or on how much was said."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import pairwise

from tutor_core.assessment.level.lexicon import family, is_everyday, is_function_word, spell_out, word_class
from tutor_core.language.words import frequency, word_level

WINDOW = 50
# Fitting penalises large weights. This scale lets the few broad measures count for more than any one pattern.
_MEASURE_SCALE = 20
_HABITS_OF_SPEECH = {"you know", "i mean", "mean"}


def features(found: Sequence[str]) -> dict[str, float]:
    """The numbers that the level model reads, by name.

    They are patterns such as "would VERB", and measures of vocabulary, whose names start with "#".
    """
    spelt = spell_out(found)
    measures = {f"#{name}": _MEASURE_SCALE * value for name, value in _measures(spelt).items()}
    return _presence(_patterns(spelt), len(spelt)) | measures


def _patterns(spelt: Sequence[str]) -> Iterable[tuple[int, str]]:
    """Each word and each pair of neighbours, from the most exact view to the most general."""
    views = [_views(word) for word in spelt]
    for place, view in enumerate(views):
        yield from ((place, name) for name in dict.fromkeys(view) if name not in _HABITS_OF_SPEECH)
    for place, (first, second) in enumerate(pairwise(views)):
        pairs = [*zip(first, second, strict=True), (first[0], second[-1]), (first[-1], second[0])]
        names = dict.fromkeys(map(" ".join, pairs))
        yield from ((place, name) for name in names if name not in _HABITS_OF_SPEECH)


@lru_cache(maxsize=50_000)
def _views(word: str) -> tuple[str, str, str]:
    """Three descriptions of a word, from the most exact to the most general.

    Nouns and all but the most general words are replaced by their class, since they carry the topic.
    """
    if is_function_word(word):
        return word, word, family(word)
    kind = word_class(word)
    general = kind not in ("NOUN", "PLURAL") and frequency(word) >= (4.5 if kind == "ADVERB" else 5.3)
    return word if general else kind, kind, kind


def _measures(spelt: Sequence[str]) -> dict[str, float]:
    grammar = [(place, word) for place, word in enumerate(spelt) if is_function_word(word)]
    content = [
        (place, word) for place, word in enumerate(spelt) if is_everyday(word) and not is_function_word(word)
    ]
    profile = Counter(name for word in spelt if not is_function_word(word) for name in _profile(word))
    return {
        "variety": sum(_presence([*grammar, *content], len(spelt)).values()) / WINDOW,
        "variety of function words": sum(_presence(grammar, len(spelt)).values()) / WINDOW,
        "function words": len(grammar) / len(spelt),
        **{name: count / len(spelt) for name, count in profile.items()},
    }


def _profile(word: str) -> tuple[str, ...]:
    """The word's bands of frequency, level and length."""
    if not is_everyday(word):  # Count it as an easy word. Skipping it would raise the level.
        return _profile("cat")
    return (
        f"frequency {min(int(frequency(word) * 2) / 2, 6):g}",
        f"word level {min(word_level(word) or 1, 4):.0f}",
        f"letters {min(len(word) // 3 * 3, 9)}",
    )


def _presence(occurrences: Iterable[tuple[int, str]], length: int) -> dict[str, float]:
    """For each name, the share of all windows of words that hold it.

    Windows wrap round from the end of the text to its start. A plain rate would reward saying one thing
    often, and a plain count would reward saying more.
    """
    places = defaultdict(list)
    for place, name in occurrences:
        places[name].append(place)
    return {
        name: sum(min(after - before, WINDOW) for before, after in pairwise([*at, at[0] + length])) / length
        for name, at in places.items()
    }
