"""Trains the validator's critic: `python -m tutor_core.evaluation.critic.train`."""

import random
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import click
import torch
from safetensors.numpy import load_file, save_file

from tutor_core.evaluation.critic import scenes
from tutor_core.evaluation.critic.scenes import LabelledScene
from tutor_core.evaluation.learning import Learning, descend
from tutor_core.language.encoder import network
from tutor_core.language.encoder.network import Array
from tutor_core.scenario.drafter.bank import Situation, situations
from tutor_core.scenario.drafter.commission import NAMES
from tutor_core.scenario.files import BUILT_IN, read_file
from tutor_core.scenario.schema import Scenario
from tutor_core.scenario.validator import critic, sense
from tutor_core.scenario.validator.critic import POSSIBLE, Fault, Part, Question

_BATCH, _RATE, _SAMPLE, _SOUND_PAIRS = 10, 5e-4, 150, 2
_HEADS = {"faults": (len(critic.FAULTS), 2 * network.WIDTH)}
_CREDIT = f"An adapter for {network.REPO} (MIT). Fitted on model-written scenes."
Row = tuple[Part, str, Fault]


class Example(NamedTuple):
    question: Question
    faults: tuple[Fault, ...]


@click.command()
@click.option("--passes", type=click.IntRange(1), default=3, show_default=True)
@click.option("--start-from", type=click.Path(exists=True, dir_okay=False), help="An adapter to go on from.")
@click.option("--out", type=click.Path(dir_okay=False, path_type=Path), default=critic.ADAPTER)
def main(passes: int, start_from: str | None, out: Path) -> None:
    """Trains on `lines/`, the drafter's situations and the library. Saves to --out as it goes."""
    torch.manual_seed(7)
    model, chance = Learning(load_file(start_from) if start_from else {}, _HEADS), random.Random(start_from)
    written, examples = [*scenes.from_folder(scenes.TRAINING)], list[Example]()
    # Almost any goal calls for articles. Only skills that the labels find missing are taught as missing.
    missable = [skill for scene in written for skill in scene.skills("never")]
    library = [scenario for path in sorted(BUILT_IN.glob("*.json")) for scenario, _ in read_file(path)]
    for _ in range(passes):
        one_pass = [one for scene in written for one in _from_scene(scene, chance)]
        one_pass += [one for situation in situations() for one in _from_bank(situation, missable, chance)]
        one_pass += [one for scenario in library for one in _from_library(scenario)]
        examples += chance.sample(one_pass, len(one_pass))
    with torch.no_grad():
        model.centre(
            "faults", critic.features(model, [critic.packed(one.question) for one in examples[:_SAMPLE]])
        )
    for progress in descend(model, examples, _loss, _BATCH, _RATE):
        save_file(model.saved(), out, {"format": str(network.ADAPTER_FORMAT), "credit": _CREDIT})
        click.echo(progress)


def _from_scene(scene: LabelledScene, chance: random.Random) -> Iterator[Example]:
    partner, setting, learner = (scene.sound(part)[0] for part in ("partner", "setting", "learner"))
    facts = scene.sound("fact")

    def rows(*parts: Part) -> list[Row]:
        return [
            (part, _varied(line.text, line.fault, chance), line.fault)
            for part in parts
            for line in scene.lines
            if line.part == part and line.fault in ("none", *POSSIBLE[part])
        ]

    yield _example(critic.context(partner), rows("setting", "learner"))
    yield _example(critic.context(partner, setting, learner, goals=scene.sound("goal")), rows("fact"))
    known = critic.context(partner, setting, learner, chance.sample(facts, len(facts)))
    yield _example(known, rows("opener", "goal", "challenge"))
    for line in scene.lines:
        if line.fault in POSSIBLE["pair"] and line.part != "opener":
            first, second = chance.sample([line.above, line.text], 2)
            yield _example(first, [("pair", second, line.fault)])
    for lines in (facts, scene.sound("goal")):
        alike = [*sense.pairs(chance.sample(lines, len(lines)))][:_SOUND_PAIRS]
        yield from (_sound(question) for question in alike)
    yield _skills(scene.sound("goal"), scene.skills("needs")[:3], scene.skills("never"))


def _from_bank(situation: Situation, missable: Sequence[str], chance: random.Random) -> Iterator[Example]:
    for count in (1, chance.randint(2, 6)):
        goals = chance.sample(situation.goals, count)
        needed = sorted({skill for goal in goals for skill in goal.skills})
        unneeded = [skill for skill in chance.sample(missable, 2) if skill not in needed]
        yield _skills([goal.text for goal in goals], needed[:3], unneeded)
    texts = [goal.text for goal in chance.sample(situation.goals, 5)]
    partner, scene = (
        f"{chance.choice(NAMES)}, {situation.partner}",
        (situation.setting, situation.learner_role),
    )
    tasks: list[Row] = [("opener", situation.opener, "none"), *(("goal", text, "none") for text in texts)]
    tasks += [("challenge", problem.text, "none") for problem in situation.problems]
    facts: list[Row] = [("fact", fact, "none") for fact in situation.facts]
    if chance.random() < 0.5:
        yield _example(critic.context(partner, *scene, situation.facts), tasks)
    else:
        yield _example(critic.context(partner, *scene, goals=texts), facts)
    for question in (*islice(sense.pairs(texts), 2), *sense.pairs(situation.facts)):
        yield _sound(question)


def _from_library(scenario: Scenario) -> Iterator[Example]:
    questions = (*sense.line_questions(scenario), *sense.pairs(scenario.objectives))
    yield from map(_sound, questions)
    yield _skills(scenario.all_objectives, scenario.targets, [])


def _sound(question: Question) -> Example:
    return _example(question.context, [(part, text, "none") for part, text in question.lines])


def _skills(goals: Sequence[str], needed: Sequence[str], unneeded: Sequence[str]) -> Example:
    faults: list[Fault] = ["none" if skill in needed else "unneeded" for skill in (*needed, *unneeded)]
    return Example(critic.skill_question(goals, [*needed, *unneeded]), tuple(faults))


def _example(context: str, rows: Sequence[Row]) -> Example:
    return Example(
        Question(context, tuple((part, text) for part, text, _ in rows)), tuple(row[2] for row in rows)
    )


def _varied(text: str, fault: Fault, chance: random.Random) -> str:
    """Sometimes drops the full stop, so that its absence is not taken for a cut."""
    return text.removesuffix(".") if fault != "cut" and chance.random() < 0.2 else text


def _loss(model: Learning, batch: Sequence[Example]) -> Array:
    rows = critic.scores(model, critic.features(model, [critic.packed(one.question) for one in batch]))
    lines = [
        (part, fault)
        for one in batch
        for (part, _), fault in zip(one.question.lines, one.faults, strict=True)
    ]
    right = [
        row[critic.outputs(part)].log_softmax(0)[("none", *POSSIBLE[part]).index(fault)]
        for row, (part, fault) in zip(rows, lines, strict=True)
    ]
    return -torch.stack(right).mean()


if __name__ == "__main__":
    main()
