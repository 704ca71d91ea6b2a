"""Trains the built-in reader: `python -m tutor_core.evaluation.reader.fit CORPUS_FOLDER`."""

import random
import string
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path

import click
import torch
from safetensors.numpy import load_file, save_file
from torch.nn import functional

from tutor_core.evaluation.learning import Learning, descend
from tutor_core.evaluation.reader import examples
from tutor_core.evaluation.reader.examples import Example
from tutor_core.language.encoder import network
from tutor_core.language.encoder.network import Array
from tutor_core.language.reader import claims, heads, traits

_BATCH, _RATE, _SAMPLE = 16, 4e-4, 300
_COST_OF_A_MISS = {"actions": 1.5, "facts": 1.0, "answers": 0.6}
"""Beside 1 for a false claim that is accepted. An action that matters is confirmed first, so it can be bold."""
_COST_OF_A_MISSED_OBJECTIVE, _COST_OF_A_MISSED_CONCERN = 0.7, 8.0
_NEGATIVES, _ANSWERS_A_PASS, _DIALOGUE_REPEATS = 3, 900, 3
_CHECKS_AT_ONCE, _CHECK_REPEATS = 6, 3
_HEADS = {"classifier": (2, network.WIDTH), "traits": (traits.WIDTH, network.WIDTH * len(heads.SUMMARISED))}
_CARELESS = str.maketrans("", "", string.punctuation.translate(str.maketrans("", "", "%$:")))
_CREDIT = (
    f"An adapter for {network.REPO} (MIT). Fitted on model-written lines, Circa (Louis, Roth and "
    "Radlinski, 2020; CC BY 4.0 or BY-SA 4.0) and Schema-Guided Dialogue (Google; CC BY-SA 4.0). "
    "These weights are under CC BY-SA 4.0."
)


@click.command()
@click.argument("corpora", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--passes", type=click.IntRange(1), default=3, show_default=True)
@click.option("--start-from", type=click.Path(exists=True, dir_okay=False), help="An adapter to go on from.")
@click.option("--out", type=click.Path(dir_okay=False, path_type=Path), default=heads.ADAPTER)
def main(corpora: Path, passes: int, start_from: str | None, out: Path) -> None:
    """Trains on `lines/` and on the folder's yes-or-no.jsonl and objectives.jsonl. Saves to --out as it goes."""
    torch.manual_seed(7)
    model, chance = Learning(load_file(start_from) if start_from else {}, _HEADS), random.Random(start_from)
    written = [one for one in examples.from_folder(examples.TRAINING) if not one.is_set_aside]
    checks = [one for one in written if one.task == "answers"]
    written = [one for one in written if one.task != "answers"]
    answers = [one for one in examples.yes_or_no(corpora / "yes-or-no.jsonl") if not one.is_set_aside]
    dialogues = examples.dialogues(corpora / "objectives.jsonl", set_aside=False)
    with torch.no_grad():
        sample = [_packed(one._replace(claims={})) for one in chance.sample(written, _SAMPLE)]
        model.centre("traits", heads.run(model, sample)[0])
    for _ in range(passes):
        located = [line for dialogue in dialogues for line in _located(model, dialogue)]
        lines = written + chance.sample(answers, _ANSWERS_A_PASS) + located * _DIALOGUE_REPEATS
        lines += [_again(one, chance) for one in written if one.task == "traits" or chance.random() < 0.05]
        lines += [
            _buried(one, written, chance) for one in written if one.task == "traits" and chance.random() < 0.1
        ]
        lines = [_varied(_distracted(one, chance), chance) for one in lines]
        lines += [one for _ in range(_CHECK_REPEATS) for one in _bundled(checks, chance)]
        chance.shuffle(lines)
        for progress in descend(model, lines, _loss, _BATCH, _RATE):
            save_file(model.saved(), out, {"format": str(network.ADAPTER_FORMAT), "credit": _CREDIT})
            click.echo(progress)


def _located(model: Learning, dialogue: Sequence[Example]) -> list[Example]:
    """Credits each objective that a dialogue meets to its likeliest line, and says nothing of it for the others."""
    with torch.no_grad():
        odds = heads.run(model, [*map(_packed, dialogue)])[1].reshape(len(dialogue), -1)
    likeliest = dict(zip(dialogue[0].claims, odds.argmax(0).tolist(), strict=True))
    return [
        line._replace(
            claims={claim: met for claim, met in line.claims.items() if not met or likeliest[claim] == place}
        )
        for place, line in enumerate(dialogue)
    ]


def _bundled(checks: Sequence[Example], chance: random.Random) -> Iterator[Example]:
    """Puts answers from one scene together, so that its facts are read once for several of them."""
    for _, scene in groupby(checks, lambda one: one.scene):
        rows = [*scene]
        chance.shuffle(rows)
        for start in range(0, len(rows), _CHECKS_AT_ONCE):
            some = rows[start : start + _CHECKS_AT_ONCE]
            yield rows[0]._replace(
                claims={claim: holds for one in some for claim, holds in one.claims.items()}
            )


def _packed(example: Example) -> network.Packed:
    if example.task == "answers":
        known, said = network.tokens(example.line), [*map(network.tokens, example.claims)]
        return network.pack([], known, said, heads.LONGEST_KNOWLEDGE)
    prompt, line = map(network.tokens, claims.exchange(example.prompt, example.line))
    return network.pack(prompt, line, [*map(network.tokens, example.claims)])


def _distracted(example: Example, chance: random.Random) -> Example:
    """Sometimes has the partner begin with a fact that is not asked for, as after an earlier question."""
    others = [claim for claim, holds in example.claims.items() if not holds]
    if example.task != "facts" or not others or chance.random() < 0.6:
        return example
    told = chance.choice(others)
    kept = {claim: holds for claim, holds in example.claims.items() if holds or claim == told}
    fact = told.removeprefix(claims.asks_for(""))
    return example._replace(prompt=f"{fact} {example.prompt}".strip(), claims=kept)


def _varied(example: Example, chance: random.Random) -> Example:
    """Keeps the false claims that look most like the line, and sometimes types the line carelessly."""
    said = {*network.tokens(example.line.lower())}
    false = [claim for claim, holds in example.claims.items() if not holds]
    false.sort(key=lambda claim: len(said & {*network.tokens(claim.lower())}) + 2 * chance.random())
    kept = {claim: holds for claim, holds in example.claims.items() if claim not in false[:-_NEGATIVES]}
    # Without its mark, a question may read as a statement, and a decimal as another number.
    safe = "?" not in example.line and not any(map(str.isdigit, example.line))
    line = example.line.lower().translate(_CARELESS) if safe and chance.random() < 0.15 else example.line
    return example._replace(line=line, claims=kept)


def _again(example: Example, chance: random.Random) -> Example:
    """The line once more, for its traits alone. It may lose its prompt, as if it were typed into a form."""
    if example.task == "traits" and chance.random() < 0.7:
        return example
    return example._replace(
        prompt="", claims={}, traits={flag: example.traits[flag] for flag in ("concern", "rude")}
    )


def _buried(example: Example, others: Sequence[Example], chance: random.Random) -> Example:
    """The line in the middle of ordinary talk, where a concern must still be noticed."""
    talk = [one.line for one in chance.sample(others, 14) if one.task == "goals"]
    talk.insert(chance.randint(0, len(talk)), example.line)
    return example._replace(line=" ".join(talk), traits={"concern": example.traits["concern"]})


def _loss(model: Learning, batch: Sequence[Example]) -> Array:
    summaries, odds = heads.run(model, [*map(_packed, batch)])
    truths = torch.tensor([float(holds) for one in batch for holds in one.claims.values()])
    costs = [_COST_OF_A_MISS.get(one.task, _COST_OF_A_MISSED_OBJECTIVE) for one in batch for _ in one.claims]
    loss = functional.binary_cross_entropy_with_logits(
        odds, truths, reduction="sum", pos_weight=torch.tensor(costs)
    )
    for row, example in zip(heads.trait_scores(model, summaries), batch, strict=True):
        for trait, right in example.traits.items():
            shares = row[traits.OUTPUTS[trait]].log_softmax(0)
            weight = 0.4 if trait != "concern" else _COST_OF_A_MISSED_CONCERN if right[0] else 1.0
            loss -= weight * shares[[traits.CHOICES[trait].index(value) for value in right]].logsumexp(0)
    return loss / len(batch)


if __name__ == "__main__":
    main()
