"""Fits the level estimator's weights, and prints figures from rows that were not fitted on.

python -m tutor_core.evaluation.fit_level CORPUS_FOLDER
"""

import json
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import click
import numpy as np
from numpy.typing import NDArray

from tutor_core.assessment.level import MIN_WORDS, estimator, own_english
from tutor_core.assessment.level.lexicon import rated_words
from tutor_core.language.cefr import BANDS
from tutor_core.language.transcript import Turn

_CREDIT = (
    "Fitted on model-written texts, the NICT JLE Corpus (Izumi, Uchimoto and Isahara, 2004; CC BY-SA 3.0 "
    "according to secondary sources, not confirmed at NICT) and Schema-Guided Dialogue (Google; CC BY-SA 4.0). "
    "These weights are under CC BY-SA 4.0."
)
_TYPED = Path(__file__).with_name("typed_levels.txt")
_FOLDS, _PENALTY, _COVERAGE = 5, 150, 0.8
_UNRATED_WEIGHT, _STRETCH = 0.3, 1.1
# The examiners rank 1 to 9, and 10 is a native speaker. The inner points are the borders of the bands.
_RANKS, _LEVELS = (1, 3.5, 5.5, 8.5, 9.5, 10), (1, 1.5, 2.5, 3.5, 4.5, 5)
_FLUENT, _SERVICE_WORDS, _SERVICE_TALKS = 4.0, 100, 40

Floats = NDArray[np.float64]


class Talk(NamedTuple):
    source: str
    fold: int
    level: float
    passages: NDArray[np.float32]


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--output", type=click.Path(dir_okay=False, path_type=Path), default=estimator.WEIGHTS)
def main(folder: Path, output: Path) -> None:
    """Fits the weights, prints cross-validated figures and writes the weights file."""
    talks = [*_spoken(folder / "level-spoken.jsonl"), *_typed(), *_service(folder / "objectives.jsonl")]
    fits = [_fit([talk for talk in talks if talk.fold != fold]) for fold in range(_FOLDS)]

    def levels(some: Sequence[Talk], most: int | None = None) -> Floats:
        rows = [np.append(talk.passages[:most].mean(0), 1) @ fits[talk.fold] for talk in some]
        return np.array(rows).clip(1, len(BANDS))

    for source in ("spoken", "typed"):
        some = [talk for talk in talks if talk.source == source]
        gold = np.array([talk.level for talk in some])
        for name, most in (("whole", None), (f"first {MIN_WORDS} words", 1)):
            click.echo(f"{len(some)} {source}, {name}: {_agreement(levels(some, most), gold)}")
    spoken = [talk for talk in talks if talk.source == "spoken"]
    misses = {most: abs(levels(spoken, most) - [talk.level for talk in spoken]) for most in (1, 2, 3)}
    *weights, intercept = _fit(talks).round(5).tolist()
    fitted = estimator.Weights(
        credit=_CREDIT,
        margin_by_words={
            most * MIN_WORDS: round(np.quantile(one, _COVERAGE), 2) for most, one in misses.items()
        },
        intercept=intercept,
        weights=tuple(weights),
    )
    output.write_text(fitted.model_dump_json() + "\n", "utf-8")


def _rows(path: Path) -> Iterator[tuple[dict[str, str], tuple[str, ...]]]:
    """Each row of a corpus, with the words that would be rated."""
    for row in map(json.loads, path.read_text("utf-8").splitlines()):
        turns = [Turn(speaker=turn["speaker"], text=turn["text"]) for turn in row["turns"]]
        yield row, rated_words(own_english(turns))


def _spoken(path: Path) -> Iterator[Talk]:
    for row, found in _rows(path):
        if len(found) >= MIN_WORDS:
            level = float(np.interp(int(row["rank"]), _RANKS, _LEVELS))
            yield Talk("spoken", zlib.crc32(row["id"].encode()) % _FOLDS, level, estimator.passages(found))


def _typed() -> Iterator[Talk]:
    """The model-written texts. Each level has the same topics in the same order, so a fold is a set of topics."""
    for place, row in enumerate(_TYPED.read_text("utf-8").splitlines()):
        band, _, text = row.partition(" | ")
        level = [*map(str, BANDS)].index(band) + 1
        yield Talk("typed", place % _FOLDS, level, estimator.passages(rated_words([text])))


def _service(path: Path) -> Iterator[Talk]:
    """Fluent service talk. Examiners mostly ask it of beginners, so it would be marked down without these."""
    found = [word for _, some in _rows(path) for word in some]
    for number in range(min(_SERVICE_TALKS, len(found) // _SERVICE_WORDS)):
        part = found[number * _SERVICE_WORDS : (number + 1) * _SERVICE_WORDS]
        yield Talk("service", number % _FOLDS, _FLUENT, estimator.passages(part))


def _fit(talks: Sequence[Talk]) -> Floats:
    """Ridge regression. The last weight is the intercept."""
    rows, levels = (
        np.array([talk.passages.mean(0) for talk in talks]),
        np.array([talk.level for talk in talks]),
    )
    rated = np.array([talk.source == "spoken" for talk in talks])
    shares = np.where(rated, 1, _UNRATED_WEIGHT)
    centred = rows - np.average(rows, 0, shares)
    weighted = centred.T * shares
    weights = np.linalg.solve(weighted @ centred + _PENALTY * np.eye(rows.shape[1]), weighted @ levels)
    # Left as it is, it crowds into the middle bands. Only the examiners' levels set the scale.
    weights *= _STRETCH * levels[rated].std() / (rows[rated] @ weights).std()
    return np.append(weights, levels[rated].mean() - rows[rated].mean(0) @ weights)


def _agreement(levels: Floats, gold: Floats) -> str:
    given, right = np.floor(levels + 0.5), np.floor(gold + 0.5)
    kappa = 1 - np.mean((given - right) ** 2) / np.mean((given[:, None] - right) ** 2)
    ranks = [(one[:, None] > one).sum(1) + (one[:, None] >= one).sum(1) for one in (levels, gold)]
    return f"Spearman {np.corrcoef(*ranks)[0, 1]:.3f}, quadratic weighted kappa {kappa:.3f}"


if __name__ == "__main__":
    main()
