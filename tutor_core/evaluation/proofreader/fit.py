"""Trains the error tagger: `python -m tutor_core.evaluation.proofreader.fit CORPUS_FOLDER`."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import fmean

import click
import torch
from safetensors.numpy import load_file, save_file
from torch.nn import functional

from tutor_core.assessment.corrections import tagger
from tutor_core.assessment.corrections.tags import KEEP, OTHER
from tutor_core.assessment.corrections.tokens import Token
from tutor_core.evaluation.learning import Learning
from tutor_core.evaluation.proofreader import examples
from tutor_core.evaluation.proofreader.examples import Example
from tutor_core.evaluation.proofreader.slips import with_slips
from tutor_core.language.encoder import network
from tutor_core.language.encoder.network import Array

_REPEATS = {"errors-chat": 2, "errors-spoken": 1, "errors-none": 1}
_TOKENS_A_STEP, _RATE, _HEAD_RATE, _WARM_UP, _SAVE_EVERY = 560, 7e-4, 1.5e-3, 20, 50
_RAREST_TAG, _LONGEST_LINE, _TOKENS_A_SEQUENCE, _SLIPPED_A_PASS = 12, 45, 70, 3000
_CREDIT = (
    f"An adapter for {network.REPO} (MIT). Fitted on model-written lines, the NICT JLE Corpus (Izumi, Uchimoto "
    "and Isahara, 2004; CC BY-SA 3.0 according to secondary sources, not confirmed at NICT), ErAConD (Yuan, "
    "Pham, Davidson and Yu, 2022; MIT) and Schema-Guided Dialogue (Google; CC BY-SA 4.0). These weights are "
    "under CC BY-SA 4.0."
)


@click.command()
@click.argument("corpora", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--passes", type=click.IntRange(1), default=2, show_default=True)
@click.option("--hold-out", is_flag=True, help="Leave a third of each corpus out, to measure on.")
@click.option("--start-from", type=click.Path(exists=True, dir_okay=False), help="An adapter to go on from.")
@click.option("--out", type=click.Path(dir_okay=False, path_type=Path), default=tagger.ADAPTER)
def main(corpora: Path, passes: int, hold_out: bool, start_from: str | None, out: Path) -> None:
    """Trains on `lines/` and on the folder's errors-*.jsonl and objectives.jsonl. Saves to --out as it goes."""
    torch.manual_seed(7)
    chance = random.Random(start_from)
    written = [one for path in sorted(examples.TRAINING.glob("*.txt")) for one in examples.from_file(path)]
    rows = written + [
        one
        for name, repeats in _REPEATS.items()
        for one in [*examples.from_corpus(corpora / f"{name}.jsonl", hold_out)] * repeats
    ]
    rows = [row for row in rows if 1 < len(row.line) <= _LONGEST_LINE]
    labels = tagger.labels(Path(start_from)) if start_from else _labels(rows)
    heads = {
        "tags": (len(labels.tags), network.WIDTH),
        "skills": (len(labels.skills), network.WIDTH),
        "kinds": (len(labels.kinds), 2 * network.WIDTH),
    }
    model = Learning(load_file(start_from) if start_from else {}, heads, tagger.DEPTH)
    with torch.no_grad():
        sample = [tagger.pack(row.prompt, [row.line])[0] for row in chance.sample(rows, 60)]
        *_, last = network.layers(model, sample, tagger.DEPTH)
        model.centre("words", torch.cat([*last]))
        if not start_from:  # Most words are right, and most skills are not used.
            model.learned["tags.bias"][0], model.learned["skills.bias"][:] = 7, -3
    clean = [row.corrected for row in written] + [*examples.dialogue_lines(corpora / "objectives.jsonl")]
    batches: list[list[Example]] = []
    for _ in range(passes):
        lines = rows + [with_slips(line, chance) for line in chance.sample(clean, _SLIPPED_A_PASS)]
        batches += _cut(chance.sample(lines, len(lines)), _TOKENS_A_STEP)
    _train(model, labels, batches, out)


def _labels(rows: Sequence[Example]) -> tagger.Labels:
    counts = Counter(tag for row in rows for tag in row.tags if tag and tag not in (KEEP, OTHER))
    return tagger.Labels(
        tags=(KEEP, OTHER, *sorted(tag for tag, count in counts.items() if count >= _RAREST_TAG)),
        kinds=tuple(sorted({kind for row in rows for _, kind in row.kinds})),
        skills=tuple(sorted({skill for row in rows for skill in row.skills})),
    )


def _cut(rows: Sequence[Example], most: int) -> Iterator[list[Example]]:
    """The rows in groups of about `most` tokens."""
    group: list[Example] = []
    for row in rows:
        group.append(row)
        if sum(len(one.line) + len(one.corrected) + 2 for one in group) >= most:
            yield group
            group = []
    yield from [group] * bool(group)


def _train(model: Learning, labels: tagger.Labels, batches: Sequence[Sequence[Example]], out: Path) -> None:
    groups = [
        {
            "params": [
                value for name, value in model.learned.items() if name.startswith("encoder") == adapts
            ],
            "lr": rate,
        }
        for adapts, rate in ((True, _RATE), (False, _HEAD_RATE))
    ]
    optimiser, losses = torch.optim.AdamW(groups, fused=True), []
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / _WARM_UP, 1, 1.3 * (1 - step / len(batches)))
    )
    notes = {"format": str(network.ADAPTER_FORMAT), "credit": _CREDIT, "labels": labels.model_dump_json()}
    for step, batch in enumerate(batches, 1):
        loss = _loss(model, labels, batch)
        loss.backward()
        torch.nn.utils.clip_grad_norm_(model.learned.values(), 1.0)
        optimiser.step()
        schedule.step()
        optimiser.zero_grad()
        losses.append(loss.item())
        if step % _SAVE_EVERY == 0 or step == len(batches):
            save_file(model.saved(), out, notes)
            click.echo(f"Step {step} of {len(batches)}: loss {fmean(losses[-_SAVE_EVERY:]):.3f}")


def _vectors(model: Learning, batch: Sequence[Example]) -> Iterator[tuple[Example, Array, Array]]:
    """Each example with the vectors of its line, and of its corrected line if that is known."""
    groups = [[row] for row in batch if row.prompt]
    groups += _cut([row for row in batch if not row.prompt], _TOKENS_A_SEQUENCE)
    packed = [
        tagger.pack(group[0].prompt, [line for row in group for line in _versions(row)]) for group in groups
    ]
    sequences = tagger.run(model, [sequence for sequence, _ in packed])
    for group, (_, places), vectors in zip(groups, packed, sequences, strict=True):
        remaining = iter(places)
        for row in group:
            found = [vectors[next(remaining)] for _ in _versions(row)]
            yield row, found[0], found[-1]


def _versions(row: Example) -> list[tuple[Token, ...]]:
    return [row.line, row.corrected] if row.kinds else [row.line]


def _loss(model: Learning, labels: tagger.Labels, batch: Sequence[Example]) -> Array:
    numbers: dict[str | None, int] = {tag: number for number, tag in enumerate(labels.tags)}
    numbers[None] = -100  # PyTorch leaves this label out.
    words, tags, loss = [], [], torch.zeros(())
    for row, before, after in _vectors(model, batch):
        words += [before, *[after] * bool(row.kinds)]
        tags += [numbers.get(tag, numbers[OTHER]) for tag in row.tags] + [0] * len(after) * bool(row.kinds)
        for change, kind in row.kinds:
            scores = model.dense(tagger.describe(model, change, before, after), "kinds")
            loss += 0.5 * functional.cross_entropy(scores, torch.tensor([labels.kinds.index(kind)]))
        if row.corrected:
            used = torch.tensor([float(skill in row.skills) for skill in labels.skills])
            loss += 4 * functional.binary_cross_entropy_with_logits(
                model.dense(after, "skills").amax(0), used
            )
    scores = model.dense(torch.cat(words), "tags")
    return (loss + functional.cross_entropy(scores, torch.tensor(tags), reduction="sum")) / len(batch)


if __name__ == "__main__":
    main()
