"""Finds where each letter of a known text is said: the likeliest path through a CTC model's frames."""

import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tutor_core.speech.pronunciation.acoustics import LETTERS

_BLANK, _GAP, _ANYTHING = 0, LETTERS.index("|"), len(LETTERS)
_UNLIKE_A_LETTER = 1.0
"""What `_ANYTHING` pays for a frame, so that it leaves its neighbours theirs."""


class Alignment(NamedTuple):
    """For each frame: the log probability of the output that the text needs there, and whose turn it is."""

    chances: NDArray[np.float32]
    words: NDArray[np.int64]
    """The index of the word, or -1 between words."""
    letters: NDArray[np.int64]
    """The index of the letter in the whole text, or -1 between letters."""


def spelling(word: str) -> list[int]:
    """The word as outputs. Empty for a number or a sign, since its letters do not say how it is read."""
    plain = unicodedata.normalize("NFKD", word.replace("’", "'")).upper()
    if any(letter.isdigit() for letter in plain):
        return []
    kept = "".join(letter for letter in plain if letter in LETTERS[_GAP + 1 :]).strip("'")
    return [*map(LETTERS.index, kept)]


def align(letters: NDArray[np.float32], words: Sequence[str]) -> Alignment | None:
    """The best path that spells the words, or None if the recording is too short to hold them."""
    outputs, owners = [_BLANK], [-1]
    for place, word in enumerate(words):
        own = spelling(word) or [_ANYTHING] * any(map(str.isalnum, word))
        for output in own:
            outputs += [output, _BLANK]
            owners += [place, place]
        if own:
            owners[-1] = -1
            outputs += [_GAP, _BLANK]
            owners += [-1, -1]
    needed = np.array(outputs)
    chances = np.column_stack([letters, letters.max(1) - _UNLIKE_A_LETTER])[:, needed]
    if (states := _likeliest(chances, needed)) is None:
        return None
    return Alignment(
        chances[np.arange(len(states)), states],
        np.array(owners)[states],
        np.where(needed[states] > _GAP, states // 2, -1),
    )


def _likeliest(chances: NDArray[np.float32], needed: NDArray[np.int64]) -> NDArray[np.int64] | None:
    """Viterbi's search. A state is kept, left for the next, or left for the one after if a blank may be skipped."""
    count = len(needed)
    no_skip = np.where(needed != np.roll(needed, 2), 0, -np.inf)
    best, steps = np.full(count + 2, -np.inf), np.zeros(chances.shape, np.int8)
    best[2] = 0
    for frame, row in enumerate(chances):
        ways = np.stack([best[2:], best[1:-1], best[:-2] + no_skip])
        steps[frame], best[2:] = ways.argmax(0), ways.max(0) + row
    state = count - 4 + int(best[-4:].argmax())  # The last word's gap need not be there.
    if count == 1 or best[state + 2] == -np.inf:
        return None
    states = np.zeros(len(chances), np.int64)
    for frame in reversed(range(len(chances))):
        states[frame] = state
        state -= int(steps[frame, state])
    return states


def starts_of_letters(letters: NDArray[np.float32]) -> NDArray[np.bool_]:
    """The frames at which the model, told nothing of the text, starts a letter."""
    best = letters.argmax(1)
    return np.asarray((best > _GAP) & (best != np.roll(best, 1)))
