"""Measures the built-in reader: `python -m tutor_core.evaluation.reader.score CORPUS_FOLDER`."""

import time
from collections.abc import Iterable, Sequence
from pathlib import Path
from statistics import fmean

import click

from tutor_core.evaluation.reader import examples
from tutor_core.evaluation.reader.examples import Example
from tutor_core.language.reader.judging import judge

Figures = dict[str, float]


@click.command()
@click.argument("corpora", type=click.Path(exists=True, file_okay=False, path_type=Path))
def main(corpora: Path) -> None:
    """Scores `held_out/`, and the parts of the folder's two corpora that training leaves out."""
    judge("", "Loading the model is not timed.")
    for path in sorted(examples.HELD_OUT.glob("*/*.txt")):
        lines = [*examples.from_file(path)]
        _show(
            f"{path.parent.name}/{path.stem}",
            len(lines),
            (_traits if path.parent.name == "traits" else _claims)(lines),
        )
    answers = [one for one in examples.yes_or_no(corpora / "yes-or-no.jsonl") if one.is_set_aside]
    _show("yes-or-no", len(answers), _traits(answers))
    dialogues = examples.dialogues(corpora / "objectives.jsonl", set_aside=True)
    accepted = [{claim for line in dialogue for claim in _accepted(line)} for dialogue in dialogues]
    _show("objectives", len(dialogues), _agreement(accepted, [_true(dialogue[0]) for dialogue in dialogues]))


def _claims(lines: Sequence[Example]) -> Figures:
    started = time.process_time()
    accepted, true = [*map(_accepted, lines)], [*map(_true, lines)]
    pairs = [*zip(accepted, true, strict=True)]
    return _agreement(accepted, true) | {
        "real lines wholly right": fmean(found == right for found, right in pairs if right),
        "near misses left alone": fmean(not found for found, right in pairs if not right),
        "seconds a line": (time.process_time() - started) / len(lines),
    }


def _traits(lines: Sequence[Example]) -> Figures:
    """For each value of each trait, the share of its lines that were given it."""
    right: dict[str, list[bool]] = {}
    for line in lines:
        found = judge(line.prompt, line.line).traits
        for trait, (value, *_) in line.traits.items():
            for name in (trait, f"{trait}={value}"):
                right.setdefault(name, []).append(getattr(found, trait) == value)
    return {f"{name} ({len(hits)})": fmean(hits) for name, hits in sorted(right.items())}


def _accepted(line: Example) -> set[str]:
    judgement = judge(line.prompt, line.line, [*line.claims])
    if (
        line.task == "facts" and judgement.traits.kind != "question" and "?" not in line.line
    ):  # As in a scene.
        return set()
    return {*judgement.accepted({claim: claim for claim in line.claims})}


def _true(line: Example) -> set[str]:
    return {claim for claim, holds in line.claims.items() if holds}


def _agreement(accepted: Sequence[set[str]], true: Sequence[set[str]]) -> Figures:
    both = _count(found & right for found, right in zip(accepted, true, strict=True))
    return {
        "precision": both / _count(accepted),
        "recall": both / _count(true),
        "F1": 2 * both / (_count(accepted) + _count(true)),
    }


def _count(sets: Iterable[set[str]]) -> int:
    return sum(map(len, sets))


def _show(name: str, rows: int, figures: Figures) -> None:
    click.echo(f"{name}, {rows} rows")
    for figure, value in figures.items():
        click.echo(f"    {figure:32}{value:.3f}")


if __name__ == "__main__":
    main()
