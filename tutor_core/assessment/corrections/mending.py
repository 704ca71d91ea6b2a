"""Mends a passage in rounds, taking a fix only where the tagger doubts the words, then checks the whole."""

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from tutor_core.assessment.corrections import tagger
from tutor_core.assessment.corrections.align import Change, align, kept_share
from tutor_core.assessment.corrections.fixes import Fix, apart, applied, fix_of, kinds
from tutor_core.assessment.corrections.rules import rule_fixes
from tutor_core.assessment.corrections.spelling import irregular_fixes, spelling_fixes
from tutor_core.assessment.corrections.tagger import Tagged
from tutor_core.assessment.corrections.tags import fix_for
from tutor_core.assessment.corrections.tokens import Token, tokenise

_ROUNDS = 4
_FAITHFUL = 0.6
"""The share of the learner's words that a rewrite must keep."""
_SHORT, _NEAR, _SMALL = 13, 2, 2
"""In tokens: a short line, the gap between changes that belong together, and a small change."""
# The rest are chances that the tagger gives. They were chosen on rows that it was not fitted on.
_WORTH_A_REWRITE, _FAULTY = 0.1, 0.6
_SECONDS_A_RULE, _SECONDS_A_REWRITE, _SECONDS_IN_A_FAULTY_LINE = 0.1, 0.9, 0.15
_AGREED, _SURE = 0.25, 0.95
_MAY_BE_WRONG, _STILL_WRONG = 0.3, 0.7


class Mended(NamedTuple):
    fixes: list[Fix]
    unfixed: list[range]
    """Tokens of the passage that are still wrong."""
    partial: bool
    skills: list[str]


def mend(passage: tuple[Token, ...], prompt: str, ask_for_rewrite: Callable[[], str]) -> Mended:
    """Finds the passage's fixes. A passage that looks right costs no rewrite."""
    first = last = tagger.tag(prompt, passage)
    rewrite = tokenise(ask_for_rewrite()) if first.worst_doubt > _WORTH_A_REWRITE else passage
    is_faithful = kept_share(passage, rewrite) >= _FAITHFUL
    # Errors come together, and the model is at its best on a short line. On a long one it also polishes.
    is_faulty = len(passage) <= _SHORT and (first.worst_doubt > _FAULTY or any(rule_fixes(passage, prompt)))
    for _ in range(_ROUNDS):
        offered = [change for group in align(last.tokens, rewrite) for change in group] if is_faithful else []
        fixes = apart(_small_fixes(last, prompt, [fix_of(change, rewrite) for change in offered]))
        if fixes := fixes or [fix_of(change, rewrite) for change in _seconded(last, offered, is_faulty)]:
            last = tagger.tag(prompt, applied(last.tokens, fixes))
    groups = align(passage, last.tokens)
    # A fix whose own words are doubted would teach wrong English, so only its place is marked.
    sound = [group for group in groups if all(last.doubt(one.new) < _STILL_WRONG for one in group if one.new)]
    made, changes = ([change for group in some for change in group] for some in (groups, sound))
    has_doubts = changes != made or (made and align(last.tokens, rewrite))  # The model would change more.
    return Mended(
        fixes=[_explained(change, first, last, prompt) for change in changes],
        unfixed=[*_unfixed(first, last, made, changes)],
        partial=last.worst_doubt > _MAY_BE_WRONG or bool(has_doubts),
        skills=last.skills(),
    )


def _small_fixes(line: Tagged, prompt: str, offered: Sequence[Fix]) -> Iterator[Fix]:
    """Fixes from the rules, the tagger and the dictionary. One that the rewrite also has needs less doubt."""
    tokens, agreed = line.tokens, {_plain(fix) for fix in offered}

    def doubt(fix: Fix) -> float:
        return line.doubt(range(fix.first, fix.last))

    for fix in (*rule_fixes(tokens, prompt), *irregular_fixes(tokens)):
        is_contested = fix not in apart([fix], offered)  # The rewrite mends this place in another way.
        if _plain(fix) in agreed or (not is_contested and doubt(fix) > _SECONDS_A_RULE):
            yield fix
    tags = [(at, *line.best_tag(at)) for at in range(len(tokens) + 1)]
    for at, tag, chance in sorted(tags, key=lambda one: -one[2]):
        tagged = fix_for(tokens, at, tag) if chance > _AGREED else None
        if tagged and (chance > _SURE or _plain(tagged) in agreed):
            yield tagged
    for fix in spelling_fixes(tokens):
        if _plain(fix) in agreed or doubt(fix) > _SECONDS_A_REWRITE:
            yield fix


def _seconded(line: Tagged, offered: Sequence[Change], is_faulty: bool) -> list[Change]:
    """The rewrite's changes where the tagger doubts a word. Close ones are taken together, or not at all."""
    clusters: list[list[Change]] = []
    for change in offered:
        if clusters and change.old.start - clusters[-1][-1].old.stop <= _NEAR:
            clusters[-1].append(change)
        else:
            clusters.append([change])

    def is_taken(cluster: list[Change]) -> bool:
        doubt = max(line.doubt(one.old) for one in cluster)
        if is_faulty:
            return doubt > _SECONDS_IN_A_FAULTY_LINE
        return doubt > _SECONDS_A_REWRITE and sum(max(map(len, one)) for one in cluster) <= _SMALL

    return [change for cluster in clusters if is_taken(cluster) for change in cluster]


def _plain(fix: Fix) -> Fix:
    return Fix(fix.first, fix.last, tuple(word.lower() for word in fix.new))


def _explained(change: Change, first: Tagged, last: Tagged, prompt: str) -> Fix:
    """The change as a fix, with the kind of error from the rule that makes it, or else from the tagger."""
    fix = fix_of(change, last.tokens)
    for known in (*rule_fixes(first.tokens, prompt), *irregular_fixes(first.tokens)):
        if _plain(known) == _plain(fix):
            return known
    following = first.tokens[fix.last : fix.last + 1]
    has = {
        "old": bool(change.old),
        "new": bool(change.new),
        "next": any(not one.is_mark for one in following),
    }
    ranked = (kinds()[name] for name in tagger.kinds_of(change, first, last))
    return fix._replace(
        kind=next(kind for kind in ranked if kind.needs() <= {slot for slot in has if has[slot]})
    )


def _unfixed(first: Tagged, last: Tagged, made: Sequence[Change], shown: Sequence[Change]) -> Iterator[range]:
    """The runs of the learner's words that are doubted after every change, or whose change is not shown."""

    def is_wrong(at: int) -> bool:
        if within := [one for one in made if at in one.old or at == one.old.start]:
            return within[0] not in shown
        moved = at + sum(len(one.new) - len(one.old) for one in made if one.old.stop <= at)
        return moved < len(last.tokens) and last.doubt(range(moved, moved)) > _STILL_WRONG

    for wrong, run in groupby(
        range(len(first.tokens)), lambda at: not first.tokens[at].is_mark and is_wrong(at)
    ):
        places = [*run]
        if wrong:
            yield range(places[0], places[-1] + 1)
