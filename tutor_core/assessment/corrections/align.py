"""Lines a rewrite up with the learner's words, to find what was changed."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from functools import cache
from itertools import groupby
from typing import NamedTuple

from tutor_core.assessment.corrections.tokens import Token, sentences
from tutor_core.assessment.corrections.vocabulary import family, same_word

_LONGEST_SPLIT = 4
_Step = tuple[int, int]
"""How many old words and how many new words one step takes."""


class Change(NamedTuple):
    """The tokens of the line that are replaced, and those of the rewrite that replace them. One may be empty."""

    old: range
    new: range


class _Run(NamedTuple):
    """Words i to j of the line become words k to m of the rewrite."""

    i: int
    j: int
    k: int
    m: int


class _Side:
    """A text as the words to compare: no punctuation, and with contractions in full."""

    def __init__(self, tokens: Sequence[Token]) -> None:
        units = [(at, word) for at, token in enumerate(tokens) for word in token.spelt_out()]
        self.tokens, self.places, self.words = tokens, [at for at, _ in units], [word for _, word in units]

    def splits_a_token(self, cut: int) -> bool:
        return 0 < cut < len(self.places) and self.places[cut - 1] == self.places[cut]

    def before_a_mark(self, cut: int) -> bool:
        following = self.places[cut - 1] + 1 if cut else 0
        return cut > 0 and (following == len(self.tokens) or self.tokens[following].is_mark)

    def span(self, start: int, stop: int, closes: bool) -> range:
        """The tokens of these words. An empty span goes before any punctuation if it `closes` a clause."""
        if start < stop:
            return self._with_attached_marks(self.places[start], self.places[stop - 1] + 1)
        after_the_last = self.places[start - 1] + 1 if start else 0
        at = after_the_last if (closes and start) or start == len(self.places) else self.places[start]
        return range(at, at)

    def _with_attached_marks(self, first: int, last: int) -> range:
        """The span with the marks that belong to its words, such as quotes, brackets and "%"."""

        def belongs(mark: int, word: int) -> bool:
            if not (0 <= mark < len(self.tokens) and self.tokens[mark].is_mark):
                return False
            left, right = self.tokens[min(mark, word)], self.tokens[max(mark, word)]
            return left.end == right.start and self.tokens[mark].text not in ".,!?;:\n"

        while belongs(first - 1, first):
            first -= 1
        while belongs(last, last - 1):
            last += 1
        return range(first, last)


def align(line: Sequence[Token], rewrite: Sequence[Token]) -> list[list[Change]]:
    """The changes that turn the line into the rewrite, in groups that are right only if made together.

    Case, punctuation, contractions and British or American spelling make no change. A move is one change.
    """
    pairs = [(range(len(line)), range(len(rewrite)))]
    if len(sentences(line)) == len(sentences(rewrite)) > 1:  # Or a word could seem to move between two.
        pairs = [*zip(sentences(line), sentences(rewrite), strict=True)]
    return [
        [Change(_moved(change.old, old.start), _moved(change.new, new.start)) for change in group]
        for old, new in pairs
        for group in _groups(_Side(line[old.start : old.stop]), _Side(rewrite[new.start : new.stop]))
    ]


def kept_share(line: Sequence[Token], rewrite: Sequence[Token]) -> float:
    """The share of the line's words that the rewrite has in some form. An answer or a refusal has few."""
    old, new = _Side(line).words, {*_Side(rewrite).words}
    return sum(any(_related(word, other) for other in new) for word in old) / max(len(old), 1)


def _moved(span: range, by: int) -> range:
    return range(span.start + by, span.stop + by)


def _groups(old: _Side, new: _Side) -> Iterator[list[Change]]:
    opcodes = SequenceMatcher(None, old.words, new.words, autojunk=False).get_opcodes()
    runs = [_Run(*ends) for op, *ends in opcodes if op != "equal"]
    runs = [_whole_tokens(run, old, new) for run in runs if not _is_respelling(run, old, new)]
    for run in _joined(runs, old, new):
        yield [
            Change(old.span(i, j, new.before_a_mark(m)), new.span(k, m, old.before_a_mark(j)))
            for i, j, k, m in _parts(run, old, new)
        ]


def _is_respelling(run: _Run, old: _Side, new: _Side) -> bool:
    was, now = old.words[run.i : run.j], new.words[run.k : run.m]
    # "'s" and "'d" each stand for two verbs.
    other_verb = (old.splits_a_token(run.i) and (was, now) in ((["is"], ["has"]), (["would"], ["had"]))) or (
        new.splits_a_token(run.k) and (now, was) in ((["is"], ["has"]), (["would"], ["had"]))
    )
    same_spacing = len(was) == len(now) or "-" in "".join(was + now)  # "Alot" is a misspelling.
    return other_verb or (same_spacing and same_word(" ".join(was), " ".join(now)))


def _whole_tokens(run: _Run, old: _Side, new: _Side) -> _Run:
    """The run, widened so that it cuts no contraction in two."""
    i, j, k, m = run
    while i and k and (old.splits_a_token(i) or new.splits_a_token(k)):
        i, k = i - 1, k - 1
    while j < len(old.words) and m < len(new.words) and (old.splits_a_token(j) or new.splits_a_token(m)):
        j, m = j + 1, m + 1
    return _Run(i, j, k, m)


def _joined(runs: Sequence[_Run], old: _Side, new: _Side) -> list[_Run]:
    """Joins runs that overlap, and runs in one sentence between which a word has moved."""
    starts = [span.start for span in sentences(old.tokens)]

    def sentence(word: int) -> int:
        return sum(start <= old.places[min(word, len(old.places) - 1)] for start in starts)

    def linked(one: _Run, later: _Run) -> bool:
        moved = {*old.words[one.i : one.j]} & {*new.words[later.k : later.m]}
        moved |= {*new.words[one.k : one.m]} & {*old.words[later.i : later.j]}
        # A small word is often dropped in one place and needed in another, with no move.
        is_move = any(len(word) > 3 for word in moved) or (bool(moved) and later.i - one.j <= 3)
        return later.i < one.j or later.k < one.m or (is_move and sentence(one.i) == sentence(later.j - 1))

    joined: list[_Run] = []
    for run in runs:
        first = next((at for at, earlier in enumerate(joined) if linked(earlier, run)), len(joined))
        start = (*joined, run)[first]
        joined[first:] = [_Run(start.i, run.j, start.k, run.m)]
    return joined


def _parts(run: _Run, old: _Side, new: _Side) -> Iterator[_Run]:
    """Splits a run around each word that only changes its form: "go" to "went to" holds two errors."""
    i, j, k, m = run
    was, now = tuple(old.words[i:j]), tuple(new.words[k:m])
    contracted = any(map(old.splits_a_token, range(i, j))) or any(map(new.splits_a_token, range(k, m)))
    if contracted or {*was} & {*now} or max(len(was), len(now)) > _LONGEST_SPLIT:
        yield run
        return
    steps = []
    for taken, given in _steps(was, now)[1]:
        steps.append(_Run(i, i + taken, k, k + given))
        i, k = i + taken, k + given

    def is_a_form(step: _Run) -> bool:
        return step.i < step.j and step.k < step.m and _related(old.words[step.i], new.words[step.k])

    for forms, group in groupby(steps, is_a_form):
        some = [*group]
        yield from some if forms else [_Run(some[0].i, some[-1].j, some[0].k, some[-1].m)]


def _related(old: str, new: str) -> bool:
    """Whether they are forms of one word, or spellings of it."""
    return bool(family(old) & family(new)) or (len(old) > 3 and SequenceMatcher(None, old, new).ratio() > 0.7)


@cache
def _steps(old: tuple[str, ...], new: tuple[str, ...]) -> tuple[float, tuple[_Step, ...]]:
    """Splits a change into the cheapest one-word steps, and returns their cost with them."""
    options: list[tuple[float, _Step]] = []
    if old and new:
        options.append((0.5 if _related(old[0], new[0]) else 1.5, (1, 1)))
    if old:
        options.append((1, (1, 0)))
    if new:
        options.append((1, (0, 1)))
    ways = []
    for cost, (taken, given) in options:
        rest_cost, rest = _steps(old[taken:], new[given:])
        ways.append((cost + rest_cost, ((taken, given), *rest)))
    return min(ways, default=(0, ()))
