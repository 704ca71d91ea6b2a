"""Picks out the English that a learner made up, from what was copied, hinted, repeated or is not English."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import lru_cache

from tutor_core.assessment.level.lexicon import bare_words, is_known
from tutor_core.language.topics import FUNCTION_WORDS
from tutor_core.language.transcript import LEARNER, Turn
from tutor_core.language.words import WORD, is_english, sentences, words

# Runs shorter than this, such as "I would like to", are shared by chance.
LONG_RUN = 6
SHORT_SENTENCE = 4
SHORT_RUN = 3
_WORD_LIST = 9

Run = tuple[str, ...]

_OTHER_SCRIPT = re.compile(r"[^\W\d_a-zA-Z\u00c0-\u024f\u1e00-\u1eff]+")


def own_english(turns: Sequence[Turn], given: Sequence[str] = ()) -> list[str]:
    """The learner's lines, less what is not their own. `given` is text they could read, such as the brief."""
    seen = _Seen()
    for text in given:
        seen.show(text)
    lines = []
    for turn in turns:
        for hint in turn.hints:
            seen.hint(hint)
        if not turn.by_learner:
            seen.show(turn.text)
            continue
        text = _english(turn.text)
        found = bare_words(text)
        line = _without(text, seen.copied(found) | seen.use(found))
        if bare_words(line):
            lines.append(line)
    return lines


def without_repeats(lines: Sequence[str]) -> list[str]:
    """Own lines from several attempts, in which saying something again adds nothing."""
    return own_english([Turn(speaker=LEARNER, text=line) for line in lines])


class _Seen:
    """The runs of words that the learner has been shown, or has used, so far."""

    def __init__(self) -> None:
        self._shown: set[Run] = set()
        self._echoes: set[Run] = set()  # Too short to be a copy, unless they are the whole line.
        self._used: set[Run] = set()
        self._lines: set[Run] = set()

    def show(self, text: str) -> None:
        """Remembers text that the learner could read."""
        shown, echoes = _runs_to_copy(text)
        self._shown |= shown
        self._echoes |= echoes

    def hint(self, text: str) -> None:
        """Remembers a hint. Even a short run of its words counts as copied."""
        if found := bare_words(text):
            self._shown.update(_runs(found, min(len(found), SHORT_RUN)))

    def copied(self, found: Run) -> set[int]:
        """The places of the words that come from something shown."""
        if found in self._echoes:
            return set(range(len(found)))
        return {
            place
            for size in range(1, LONG_RUN + 1)
            if not self._shown.isdisjoint(_runs(found, size))
            for start, run in enumerate(_runs(found, size))
            if run in self._shown
            for place in range(start, start + size)
        }

    def use(self, found: Run) -> set[int]:
        """Notes a line as used, and gives the places of the words that repeat."""
        if found in self._lines:
            return set(range(len(found)))
        self._lines.add(found)
        repeated: set[int] = set()
        for start, run in enumerate(_runs(found, LONG_RUN)):
            if run in self._used:
                repeated.update(range(start, start + LONG_RUN))
            self._used.add(run)
        return repeated | _stuttered(found)


@lru_cache(maxsize=4096)  # A page counts the whole conversation again each time that it is drawn.
def _runs_to_copy(text: str) -> tuple[frozenset[Run], frozenset[Run]]:
    """The text's runs that are long enough to be a copy anywhere, and those that are one only as a whole line."""
    found, parts = bare_words(text), [*map(bare_words, sentences(text))]
    shown = (*_runs(found, LONG_RUN), *(one for one in parts if len(one) >= SHORT_SENTENCE))
    echoes = (run for size in range(SHORT_RUN, LONG_RUN) for run in _runs(found, size))
    return frozenset(shown), frozenset((*echoes, *(one for one in parts if len(one) < SHORT_SENTENCE)))


@lru_cache(maxsize=4096)
def _stuttered(found: Run) -> frozenset[int]:
    """The places of the words that repeat those just before them."""
    return frozenset(
        place
        for size in range(1, LONG_RUN)
        for start, run in enumerate(_runs(found, size))
        if found[start + size : start + 2 * size] == run
        for place in range(start + size, start + 2 * size)
    )


@lru_cache(maxsize=4096)
def _english(text: str) -> str:
    """The text without other scripts, sentences in other languages and random keys."""
    latin = _OTHER_SCRIPT.sub(" ", unicodedata.normalize("NFKC", text))
    # A sentence of a word or two is often a name, so it stands or falls with the rest of its line.
    parts = [part for part in sentences(latin) if len(bare_words(part)) < SHORT_RUN or is_english(part)]
    parts = [] if _is_a_word_list(latin) else [part for part in parts if not _is_a_word_list(part)]
    line = " ".join(" ".join(parts).split())
    known = [is_known(word) for word in bare_words(line)]
    if not any(known) or not is_english(line):
        return ""
    mash = {
        place
        for start in range(len(known) - SHORT_RUN + 1)
        if not any(known[start : start + SHORT_RUN])
        for place in range(start, start + SHORT_RUN)
    }
    return _without(line, mash)


def _is_a_word_list(text: str) -> bool:
    """Whether it is a string of words with next to no grammar between them. Even a beginner's has more."""
    found = words(text)
    return len(found) >= _WORD_LIST and sum(word in FUNCTION_WORDS for word in found) < len(found) / 10


def _without(text: str, places: set[int]) -> str:
    """The text less the words at these places, each with the punctuation after it."""
    if not places:
        return text.strip()
    starts = [word.start() for word in WORD.finditer(text)]
    pieces = zip([0, *starts[1:]], [*starts[1:], len(text)], strict=True)
    return "".join(
        text[start:end] for place, (start, end) in enumerate(pieces) if place not in places
    ).strip()


def _runs(found: Run, size: int) -> Iterator[Run]:
    return zip(*(found[start:] for start in range(size)), strict=False)
