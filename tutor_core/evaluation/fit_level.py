"""Fits the level estimator's weights to a corpus folder, and prints figures from rows not fitted on.

python -m tutor_core.evaluation.fit_level CORPUS_FOLDER
"""

import json
import random
import re
import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from importlib.resources import files
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import click
import numpy as np
from numpy.typing import NDArray
from scipy.stats import spearmanr
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.metrics import cohen_kappa_score

from tutor_core.assessment.level import MIN_WORDS, own_english
from tutor_core.assessment.level.features import features
from tutor_core.assessment.level.lexicon import family, rated_words, spell_out
from tutor_core.assessment.level.weights import FILE_NAME, Curve, Scorer, Scores, Weights, along
from tutor_core.language.cefr import band_of, level_of
from tutor_core.language.transcript import Turn
from tutor_core.language.words import lemmas

CREDIT = (
    "NICT JLE Corpus (Izumi, Uchimoto and Isahara, 2004), with its examiners' levels. CC BY-SA 3.0 according"
    " to secondary sources; not confirmed at NICT.",
    "Schema-Guided Dialogue (Google), as examples of fluent typed English. CC BY-SA 4.0.",
)
TERMS = "These weights derive from the data credited here and are shared under CC BY-SA 4.0, not MIT."

FOLDS = 5
TYPED = "typed service talk"
PASSAGE = 150
RANGE_WORDS = (MIN_WORDS, 100, 200, 400)
COVERAGE = 0.8
MIN_SPEAKERS = 60
"""A pattern that fewer people use says more about them than about their level."""
RIDGE_PENALTY = 300
FLUENT_RANK = 9
SLIP_CHANCE = 0.3
# The examiners rank 1 to 9, and 10 is a native speaker. The inner points are the borders of the bands.
LEVEL_BY_RANK: Curve = ((1, 1), (3.5, 1.5), (5.5, 2.5), (8.5, 3.5), (9.5, 4.5), (10, 5))

Floats = NDArray[np.float64]


class Talk(NamedTuple):
    speaker: str
    rank: int
    words: tuple[str, ...]

    @property
    def fold(self) -> int:
        return zlib.crc32(self.speaker.encode()) % FOLDS


class Passage(NamedTuple):
    talk: Talk
    features: dict[str, float]
    weight: float


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--output", type=click.Path(dir_okay=False, path_type=Path), help="Default: the built-in file.")
def main(folder: Path, output: Path | None) -> None:
    """Fits the weights, prints cross-validated figures and writes the weights file."""
    interviews = list(_talks(folder / "interviews.jsonl"))
    excerpts = list(_talks(folder / "level-spoken.jsonl"))
    rated = [talk for talk in excerpts if len(talk.words) >= MIN_WORDS]
    passages = [passage for talk in interviews for passage in _passages(talk, PASSAGE)]
    passages += [Passage(talk, features(talk.words), 0.2) for talk in rated]
    clean = [passage for passage in passages if passage.talk.rank >= FLUENT_RANK]
    typed = tuple(word for talk in _talks(folder / "objectives.jsonl") for word in talk.words)
    # There is little typed talk, so each passage is used several times, with different slips.
    service = _passages(Talk(TYPED, FLUENT_RANK, typed), 100) * 6
    chance = random.Random(0)
    faulty = [_with_slips(passage, chance) for passage in clean + service]

    def fit(without_fold: int | None = None) -> Scorer:
        groups = (passages, service, faulty)
        return _fit(
            *(
                [p for p in group if p.talk.speaker == TYPED or p.talk.fold != without_fold]
                for group in groups
            )
        )

    scorers = [fit(without_fold=fold) for fold in range(FOLDS)]
    scores = _scores(rated, scorers)
    curve = _calibrate(scores, rated)
    click.echo(f"Cross-validated by speaker. Rated: {len(rated)} of {len(excerpts)} excerpts.")
    click.echo(f"excerpts: {_agreement(_levels(scores, rated), rated)}")

    ratios = []
    for size in RANGE_WORDS:
        cuts = [_cut(talk, size) for talk in interviews if len(talk.words) >= size]
        levels = np.array([score.level(curve) for score in _scores(cuts, scorers)])
        gold = [along(LEVEL_BY_RANK, talk.rank) for talk in cuts]
        misses = np.exp(np.abs(np.log(levels / gold)) / np.sqrt(levels))
        ratios.append((size, round(float(np.quantile(misses, COVERAGE)), 3)))
        click.echo(f"{size} words: {_agreement(levels, cuts)}, range holds {_coverage(misses, cuts):.0%}")

    weights = Weights(
        credit=CREDIT,
        terms=TERMS,
        level_by_proficiency=curve,
        ratio_by_words=tuple(ratios),
        scorer=fit(),
    )
    output = output or Path(str(files("tutor_core.assessment.level") / FILE_NAME))
    output.write_text(_readable(weights), encoding="utf-8")
    click.echo(f"Wrote {len(weights.scorer.weights)} features to {output}")


def _talks(path: Path) -> Iterator[Talk]:
    if not path.is_file():
        raise click.ClickException(f"The corpus folder has no {path.name}.")
    for line in path.read_text("utf-8").splitlines():
        row = json.loads(line)
        turns = [Turn(speaker=turn["speaker"], text=turn["text"]) for turn in row["turns"]]
        yield Talk(row["id"], row.get("rank", FLUENT_RANK), rated_words(own_english(turns)))


def _passages(talk: Talk, size: int) -> list[Passage]:
    """Cuts a talk into passages of about `size` words.

    Each speaker weighs the same, however much they said.
    """
    count = max(1, round(len(talk.words) / size))
    borders = [len(talk.words) * n // count for n in range(count + 1)]
    parts = [talk._replace(words=talk.words[start:end]) for start, end in pairwise(borders)]
    return [Passage(part, features(part.words), 1 / count) for part in parts]


def _with_slips(passage: Passage, chance: random.Random) -> Passage:
    """The same talk with a learner's usual slips, so that accuracy is all that tells the two apart."""
    slipped = []
    for word in spell_out(passage.talk.words):
        kind = family(word) if chance.random() < SLIP_CHANCE else None
        if kind == "PREPOSITION":
            slipped.append(chance.choice(["in", "on", "at", "to", "for", "of"]))
        elif kind in ("ING", "PAST", "PARTICIPLE", "PLURAL", "VERB_S"):
            slipped.append(min(lemmas(word) - {word}, default=word))
        elif kind not in ("ARTICLE", "BE", "DO", "HAVE", "HE_SHE_IT", "to"):
            slipped.append(word)
    return passage._replace(features=features(slipped))


def _cut(talk: Talk, size: int) -> Talk:
    """An excerpt of `size` words, taken from the same place on every run."""
    start = zlib.crc32(f"{size} {talk.speaker}".encode()) % (len(talk.words) - size + 1)
    return talk._replace(words=talk.words[start : start + size])


def _fit(spoken: list[Passage], service: list[Passage], faulty: list[Passage]) -> Scorer:
    """Fits the three linear models: proficiency, fluency and accuracy."""
    speakers = Counter(name for name, _ in {(name, p.talk.speaker) for p in spoken for name in p.features})
    columns = DictVectorizer().fit([{name: 1 for name, count in speakers.items() if count >= MIN_SPEAKERS}])
    ranks = np.array([p.talk.rank for p in spoken])
    weights = np.array([p.weight for p in spoken])
    weights /= weights.mean()

    # In logarithms, since the language changes more from rank 2 to 3 than from 8 to 9.
    proficiency = Ridge(RIDGE_PENALTY, solver="sparse_cg").fit(
        columns.transform([p.features for p in spoken]), np.log(ranks), weights
    )
    # Fluent speakers are few, so they weigh more. The rank just below them is too close to teach anything.
    weights *= np.select([ranks >= FLUENT_RANK, ranks == FLUENT_RANK - 1], [3, 0], 1)
    fluent = LogisticRegression(C=0.3, max_iter=1000).fit(
        columns.transform([p.features for p in spoken + service]),
        [p.talk.rank >= FLUENT_RANK for p in spoken + service],
        [*weights, *[1] * len(service)],
    )
    # Fluent speakers slip too, so doubt counts in their favour.
    clean = [p for p in spoken + service if p.talk.rank >= FLUENT_RANK]
    accurate = LogisticRegression(class_weight={True: 3, False: 1}, max_iter=1000).fit(
        columns.transform([p.features for p in clean + faulty]), [True] * len(clean) + [False] * len(faulty)
    )

    def rounded(*numbers: float) -> Scores:
        return Scores(*(round(float(n), digits) + 0 for n, digits in zip(numbers, (4, 2, 2), strict=True)))

    rows = zip(columns.feature_names_, proficiency.coef_, fluent.coef_[0], accurate.coef_[0], strict=True)
    return Scorer(
        intercepts=rounded(proficiency.intercept_, fluent.intercept_[0], accurate.intercept_[0]),
        weights={name: rounded(*numbers) for name, *numbers in rows},
    )


def _scores(talks: Sequence[Talk], scorers: Sequence[Scorer]) -> list[Scores]:
    """Scores each talk with the scorer that was fitted without its speaker."""
    return [scorers[talk.fold].score(features(talk.words)) for talk in talks]


def _calibrate(scores: Sequence[Scores], talks: Sequence[Talk], without_fold: int | None = None) -> Curve:
    """The curve from raw score to level that gives each band the share that the examiners gave it.

    Raw scores would crowd into the middle bands.
    """
    kept = [talk.fold != without_fold for talk in talks]
    raw = np.array([score.proficiency for score in scores])[kept]
    ranks = np.array([talk.rank for talk in talks])[kept]
    a2, b1, b2, c1 = (np.quantile(raw, np.mean(ranks < rank)) for rank, _ in LEVEL_BY_RANK[1:-1])
    # So few speakers are B2 that its share would be a sliver, which a short talk would jump by chance.
    c1 = max(c1, b2 + (b2 - b1) / 2)
    # The scale starts at the logarithm of rank 1, so that the weakest learners can still see progress.
    scale = (0, a2, b1, b2, c1, c1 + (c1 - b2))
    return tuple((round(float(at), 4), level) for at, (_, level) in zip(scale, LEVEL_BY_RANK, strict=True))


def _levels(scores: Sequence[Scores], talks: Sequence[Talk]) -> Floats:
    curves = [_calibrate(scores, talks, without_fold=fold) for fold in range(FOLDS)]
    return np.array([score.level(curves[talk.fold]) for score, talk in zip(scores, talks, strict=True)])


def _coverage(misses: Floats, talks: Sequence[Talk]) -> float:
    """How often a range that is fitted on the other folds holds the examiners' level."""
    folds = np.array([talk.fold for talk in talks])
    ratios = np.array([np.quantile(misses[folds != fold], COVERAGE) for fold in range(FOLDS)])
    return float(np.mean(misses <= ratios[folds]))


def _agreement(levels: Floats, talks: Sequence[Talk]) -> str:
    given = np.array([level_of(band_of(level)) for level in levels])
    gold = np.array([level_of(band_of(along(LEVEL_BY_RANK, talk.rank))) for talk in talks])
    return (
        f"Spearman {spearmanr(levels, [talk.rank for talk in talks]).statistic:.3f}, "
        f"QWK {cohen_kappa_score(given, gold, labels=range(1, 6), weights='quadratic'):.3f}, "
        f"same band {np.mean(given == gold):.0%}, within one {np.mean(abs(given - gold) <= 1):.0%}"
    )


def _readable(weights: Weights) -> str:
    """JSON with each list of numbers on one line."""
    text = weights.model_dump_json(indent=1)
    return re.sub(r"\[\s+([-\d.,\s]+?)\s+\]", lambda found: f"[{' '.join(found[1].split())}]", text) + "\n"


if __name__ == "__main__":
    main()
