"""Lines a rewrite up with the learner's words, to find what the model changed."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cache

from tutor_core.assessment.corrections.tokens import Token, tokenise
from tutor_core.assessment.corrections.vocabulary import family, same_word

_CLITICS = {"m": "am", "re": "are", "s": "is", "ve": "have", "ll": "will", "d": "would"}
_HOSTS = frozenset({"i", "you", "he", "she", "it", "we", "they", "that", "there", "what", "who"})
_LONGEST_RUN = 4
_Step = tuple[int, int]
"""How many old words and how many new words one change takes."""


@dataclass(frozen=True)
class Edit:
    """One change that a rewrite makes to the learner's words."""

    first: int
    last: int
    """It replaces tokens[first:last]."""
    old: tuple[str, ...]
    new: tuple[str, ...]
    before: tuple[str, ...]
    after: tuple[str, ...]
    """The rewrite's words on either side."""
    run: int
    """How many changes stand side by side here, this one included."""
    gap: int
    """Unchanged words between its run and the nearest other one."""
    moved: bool
    """Whether a word that it adds or drops is dropped or added elsewhere."""


@dataclass(frozen=True)
class Alignment:
    edits: tuple[Edit, ...]
    changed: float
    """The share of words that differ, from 0 to 1."""


def align(tokens: Sequence[Token], span: range, rewrite: str) -> Alignment:
    """Finds the edits that turn tokens[span] into the rewrite.

    Case, punctuation and contractions are ignored.
    """
    units = [(at, word) for at in span for word in _spelt_out(tokens[at])]
    old = [word for _, word in units]
    new: list[str] = []
    stops = set()
    for token in tokenise(rewrite):
        new += _spelt_out(token)
        if token.is_mark:
            stops.add(len(new))
    matcher = SequenceMatcher(None, old, new, autojunk=False)
    runs = [
        (i, j, k, m)
        for op, i, j, k, m in matcher.get_opcodes()
        if op != "equal" and not same_word(" ".join(old[i:j]), " ".join(new[k:m]))
    ]
    dropped = {word for i, j, _, _ in runs for word in old[i:j]}
    added = {word for _, _, k, m in runs for word in new[k:m]}

    def edits() -> Iterator[Edit]:
        for i, j, k, m in runs:
            if max(j - i, m - k) > _LONGEST_RUN:
                continue
            gap = min((max(a - j, i - b) for a, b, _, _ in runs if (a, b) != (i, j)), default=len(old) + 9)
            steps = _steps(tuple(old[i:j]), tuple(new[k:m]))[1]
            for taken, given in steps:
                was, now = tuple(old[i : i + taken]), tuple(new[k : k + given])
                place = _token_range(units, i, i + taken, tokens, closes=k + given in stops)
                if place and not same_word(" ".join(was), " ".join(now)):
                    moved = bool(added.intersection(was) or dropped.intersection(now))
                    yield Edit(
                        *place, was, now, tuple(new[:k]), tuple(new[k + given :]), len(steps), gap, moved
                    )
                i, k = i + taken, k + given

    differing = sum(max(j - i, m - k) for i, j, k, m in runs)
    return Alignment(tuple(edits()), min(1.0, differing / max(len(old), 1)))


def _spelt_out(token: Token) -> list[str]:
    """The token's words, with a pronoun's contraction in full. Punctuation gives none."""
    host, _, clitic = ("it's" if token.word == "its" else token.word).partition("'")
    if host in _HOSTS and clitic in _CLITICS:
        return [host, _CLITICS[clitic]]
    return [] if token.is_mark else [token.word]


def _token_range(
    units: list[tuple[int, str]], i: int, j: int, tokens: Sequence[Token], closes: bool
) -> tuple[int, int] | None:
    """The tokens of units[i:j], or None if that would cut a contraction or swallow punctuation."""
    if any(0 < cut < len(units) and units[cut - 1][0] == units[cut][0] for cut in (i, j)):
        return None
    if i == j:
        # A word that closes a clause goes before the learner's punctuation, and any other after it.
        at = units[i - 1][0] + 1 if i == len(units) or (closes and i) else units[i][0]
        return at, at
    first, last = units[i][0], units[j - 1][0] + 1
    return None if any(token.is_mark for token in tokens[first:last]) else (first, last)


@cache
def _steps(old: tuple[str, ...], new: tuple[str, ...]) -> tuple[float, tuple[_Step, ...]]:
    """Splits a change into the cheapest one-word steps, and returns their cost with them.

    Words that are related or look alike are paired.
    """
    options: list[tuple[float, _Step]] = []
    if old and new:
        related = family(old[0]) & family(new[0])
        options.append((0.5 if related else 1.6 - SequenceMatcher(None, old[0], new[0]).ratio(), (1, 1)))
    if old:
        options.append((1, (1, 0)))
    if new:
        options.append((1, (0, 1)))
    ways = []
    for cost, (taken, given) in options:
        rest_cost, rest = _steps(old[taken:], new[given:])
        ways.append((cost + rest_cost, ((taken, given), *rest)))
    return min(ways, default=(0, ()))
