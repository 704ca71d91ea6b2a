"""Fits the pronunciation scores: `python -m tutor_core.evaluation.fit_pronunciation RATINGS.jsonl`."""

import random
from collections.abc import Sequence
from pathlib import Path
from statistics import correlation
from typing import NamedTuple

import click
import numpy as np
from pydantic import BaseModel

from tutor_core.language.transcript import CLEAR
from tutor_core.speech.audio import samples_of_file
from tutor_core.speech.pronunciation import scores
from tutor_core.speech.pronunciation.acoustics import letters_heard
from tutor_core.speech.pronunciation.measures import Measures, Numbers, measure
from tutor_core.speech.pronunciation.scores import Linear, Weights
from tutor_core.speech.timing import without_long_pauses

_FOLDS, _PENALTY, _DECOYS = 5, 10, 3
_A_WRONG_REFUSAL = 1000
"""Refusing a weak speaker's real try is this much worse than giving another sentence a low score."""
_CREDIT = "Fitted on speechocean762 (Zhang and others, 2021; CC BY 4.0), as scored by its five raters."


class Rated(BaseModel):
    speaker: str
    file: Path
    text: str
    score: float
    word_scores: list[float]


class Clip(NamedTuple):
    rated: Rated
    own: Measures
    others: list[Measures]
    """The same sound, measured against other clips' texts."""


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
def main(file: Path) -> None:
    """Prints figures for held-out speakers, then saves weights that are fitted on all of them."""
    rows, chance = [*map(Rated.model_validate_json, file.read_bytes().splitlines())], random.Random(7)
    clips = []
    for row in rows:
        samples = samples_of_file((file.parent / row.file).read_bytes())
        letters = letters_heard(without_long_pauses(samples, scores.MARGIN))
        texts = chance.sample([other.text for other in rows if other.text != row.text], _DECOYS)
        if own := measure(letters, row.text.split()):
            clips.append(Clip(row, own, [*filter(None, (measure(letters, text.split()) for text in texts))]))
    _cross_validate(clips)
    scores.WEIGHTS.write_text(_fit(clips).model_dump_json() + "\n")


def _cross_validate(clips: Sequence[Clip]) -> None:
    speakers = sorted({clip.rated.speaker for clip in clips})
    sentences, words, refused = list[tuple[float, float]](), list[tuple[float, float]](), list[bool]()
    for fold in range(_FOLDS):
        held = speakers[fold::_FOLDS]
        weights = _fit([clip for clip in clips if clip.rated.speaker not in held])
        for rated, own, others in (clip for clip in clips if clip.rated.speaker in held):
            refused += [weights.other_text(other.fit) > 0 for other in others]
            if found := scores.scored(own, rated.text, weights):
                sentences.append((rated.score, found.score))
                words += zip(rated.word_scores, (word.score or 0 for word in found.words), strict=True)
    marked, low = [given for given, ours in words if ours < CLEAR], sum(given < CLEAR for given, _ in words)
    click.echo(f"Scored: {len(sentences)} of {len(clips)}. Other texts refused: {np.mean(refused):.0%}")
    for name, pairs in (("Sentences", sentences), ("Words", words)):
        click.echo(f"{name}: r = {correlation(*zip(*pairs, strict=True)):.3f} on {len(pairs)}")
    click.echo(
        f"Marked: {len(marked)}, of which {sum(given < CLEAR for given in marked)} of the raters' {low}"
    )


def _fit(clips: Sequence[Clip]) -> Weights:
    words = [(own, clip.rated.word_scores[at]) for clip in clips for at, own in clip.own.words.items()]
    fits = [
        *((clip.own.fit, 0.0) for clip in clips),
        *((one.fit, 1.0) for clip in clips for one in clip.others),
    ]
    return Weights(
        credit=_CREDIT,
        word=_ridge(words),
        sentence=_ridge([(clip.own.sentence, clip.rated.score) for clip in clips]),
        other_text=_logistic(fits),
    )


def _ridge(examples: Sequence[tuple[Numbers, float]]) -> Linear:
    x, y = map(np.array, zip(*examples, strict=True))
    scaled = (x - x.mean(0)) / x.std(0)
    weights = np.linalg.solve(scaled.T @ scaled + _PENALTY * np.eye(x.shape[1]), scaled.T @ y)
    return _linear(x, weights, y.mean())


def _logistic(examples: Sequence[tuple[Numbers, float]]) -> Linear:
    x, y = map(np.array, zip(*examples, strict=True))
    scaled = np.column_stack([(x - x.mean(0)) / x.std(0), np.ones(len(x))])
    weights, cost = np.zeros(scaled.shape[1]), np.where(y, 1, _A_WRONG_REFUSAL)
    for _ in range(30):  # Newton's method.
        chance = 1 / (1 + np.exp(-scaled @ weights))
        curve = scaled.T * cost * chance * (1 - chance) @ scaled + np.eye(len(weights))
        weights += np.linalg.solve(curve, scaled.T @ (cost * (y - chance)) - weights)
    return _linear(x, weights[:-1], weights[-1])


def _linear(x: Numbers, weights: Numbers, bias: float) -> Linear:
    """The model for raw measures, from one for measures that were scaled to a mean of 0 and a spread of 1."""
    raw = weights / x.std(0)
    parts = {"least": x.min(0), "most": x.max(0), "weights": raw, "bias": bias - x.mean(0) @ raw}
    return Linear(**{name: value.round(4).tolist() for name, value in parts.items()})


if __name__ == "__main__":
    main()
