"""Measures how well a recording fits its text: goodness of pronunciation for each word, and for the whole."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tutor_core.speech.pronunciation.alignment import Alignment, align, spelling, starts_of_letters

Numbers = NDArray[np.float64]


class Measures(NamedTuple):
    words: dict[int, Numbers]
    """By the word's place. A number has none."""
    sentence: Numbers
    fit: Numbers
    """What tells this text, badly said, from another text."""


def measure(letters: NDArray[np.float32], words: Sequence[str]) -> Measures | None:
    """None if no word has letters, or the recording cannot hold them all."""
    path, backwards = align(letters, words), align(letters, [word[::-1] for word in reversed(words)])
    if not (path and backwards and any(map(spelling, words))):
        return None
    # What each frame loses by following the text, and not the model's own best guess.
    lost = np.maximum(letters.max(1) - path.chances, 0)
    own = {place: _word(letters, path, lost, place) for place, word in enumerate(words) if spelling(word)}
    count, heard = sum(len(spelling(word)) for word in words), starts_of_letters(letters)
    spoken = np.flatnonzero(path.words >= 0)
    pace = np.log(np.array([len(spoken), spoken[-1] - spoken[0] + 1]) / (path.letters.max() + 1))
    sentence = np.array([*np.mean([*own.values()], 0), np.log1p(lost.sum() / count), *pace])
    fit = [
        lost.sum() / ((letters.max(1) - backwards.chances).sum() + 1),
        np.log1p(lost.sum() / max(count, heard.sum())),
        np.exp(letters.max(1))[heard].sum() / max(heard.sum(), 1),
        abs(np.log((heard.sum() + 1) / (count + 1))),
    ]
    # A slip counts for less in the mouth of a clear speaker, as it does for the raters.
    words_in_context = {
        place: np.concatenate([one, sentence, one[:6] * sentence[0]]) for place, one in own.items()
    }
    return Measures(words_in_context, sentence, np.array(fit))


def _word(letters: NDArray[np.float32], path: Alignment, lost: Numbers, place: int) -> Numbers:
    frames = np.flatnonzero(path.words == place)
    own = np.unique(path.letters[frames][path.letters[frames] >= 0])
    logs = np.array([path.chances[path.letters == letter].max() for letter in own], float)
    chances, around = np.exp(logs), slice(max(frames[0] - 1, 0), frames[-1] + 2)
    return np.array(
        [
            chances.mean(),
            chances.min(),
            np.log1p(-logs.mean()),
            np.log1p(-logs.min()),
            np.log1p(lost[around].sum()),
            np.log1p(lost[around].sum() / len(own)),
            np.log(len(frames) / len(own)),
            np.log(len(own)),
            chances[0],
            chances[-1],
            np.exp(letters[around].max(1)).mean(),
            chances.mean() * np.log(len(own)),
        ]
    )
