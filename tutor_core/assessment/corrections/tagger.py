"""Spots small grammar errors that a small chat model misses, with a linear layer over an encoder."""

from collections.abc import Iterator, Sequence
from functools import cache
from importlib.resources import files
from typing import Literal

import numpy as np

from tutor_core.assessment.corrections.fixes import Fix
from tutor_core.assessment.corrections.tags import KEEP, applied, shown
from tutor_core.assessment.corrections.tokens import Token
from tutor_core.assessment.corrections.trust import accepted_edits
from tutor_core.language.encoder import Matrix, encode, softmax
from tutor_core.records import Frozen

SCALE = 1000
_ALONE, _SECONDED = 0.5, 0.1
_OFTEN_TASTE = ("plural", "ing_form", "missing_a", "missing_the", "wrong_preposition")
# Whether an article belongs often depends on what was said before, which the tagger cannot see.
_NEEDS_MORE = {"extra_article": 0.65, "wrong_article": 1.0, "present": 1.0}


class Weights(Frozen):
    format: Literal[1] = 1
    credit: str
    tags: dict[str, tuple[int, ...]]
    """For each tag, a weight for each of the encoder's numbers and then a bias, all times SCALE."""


def tagged_fixes(tokens: Sequence[Token], span: range, partner_line: str, rewrite: str) -> Iterator[Fix]:
    """Yields the fixes in a small model's `rewrite`, then those that the tagger finds itself.

    Kinds of fix that are often a matter of taste are kept only if the tagger also doubts the word.
    """
    tags, matrix = _layer()
    passage = tokens[span.start : span.stop]
    (vectors,) = encode([shown(passage)])
    chances = softmax(vectors @ matrix[:-1] + matrix[-1])
    chances[:, tags.index(KEEP)] = 0
    doubt = dict(zip(span, chances.sum(axis=1), strict=False))
    for fix in accepted_edits(tokens, span, rewrite, partner_line, capable=False):
        if fix.kind not in _OFTEN_TASTE or doubt.get(fix.first, 1) > _SECONDED:
            yield fix
    rewritten = set(accepted_edits(tokens, span, rewrite, partner_line, capable=True))
    for at in sorted(range(len(chances)), key=lambda at: -chances[at].max()):
        chance, tag = chances[at].max(), tags[chances[at].argmax()]
        if chance > _SECONDED:
            for fix in accepted_edits(tokens, span, applied(passage, at, tag), partner_line, capable=True):
                if fix in rewritten or chance > _NEEDS_MORE.get(fix.kind, _ALONE):
                    yield fix


@cache
def _layer() -> tuple[list[str], Matrix]:
    """Loads the tags and their matrix of weights."""
    fitted = Weights.model_validate_json(files(__package__).joinpath("tagger.json").read_bytes())
    return list(fitted.tags), (np.array(list(fitted.tags.values())).T / SCALE).astype(np.float32)
