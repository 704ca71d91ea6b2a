"""Reads labelled lines from the files under `lines/` and `held_out/`. docs/accuracy.md gives their format."""

import json
import zlib
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from tutor_core.language.numbers import amounts
from tutor_core.language.reader import claims
from tutor_core.language.reader.traits import CHOICES
from tutor_core.scenario.logic import shown

TRAINING, HELD_OUT = Path(__file__).parent / "lines", Path(__file__).parent / "held_out"
_IN_THE_SCENE = ("answer", "question", "leaving")
_HARMLESS: dict[str, tuple[object, ...]] = {"concern": (False,), "rude": (False,)}


class Example(NamedTuple):
    task: str
    scene: str
    """Empty for a scene of the library, which is always trained on."""
    prompt: str
    line: str
    claims: dict[str, bool]
    traits: dict[str, tuple[object, ...]]
    """For each trait that is known, the values that would be right."""

    @property
    def is_set_aside(self) -> bool:
        """Whether it is in the tenth of the scenes that training leaves out, for checking progress."""
        return bool(self.scene) and zlib.crc32(self.scene.encode()) % 10 == 0


def from_folder(folder: Path) -> list[Example]:
    """Every line of the `goals`, `actions`, `facts`, `traits` and `answers` folders in it."""
    return [example for path in sorted(folder.glob("*/*.txt")) for example in from_file(path)]


def yes_or_no(path: Path) -> list[Example]:
    """The rows of the Circa corpus."""
    rows = [json.loads(line) for line in path.read_text("utf-8").splitlines()]
    return [
        Example(
            "yes-or-no",
            row["question"],
            row["question"],
            row["text"],
            {},
            _HARMLESS | {"says": (row["answer"] if row["answer"] in ("yes", "no") else None,)},
        )
        for row in rows
    ]


def dialogues(path: Path, set_aside: bool) -> list[list[Example]]:
    """Three quarters of the objectives corpus, or the quarter that is set aside.

    It says only whether a dialogue meets an objective, so each learner line here has its dialogue's labels.
    """
    found = []
    for place, row in enumerate(map(json.loads, path.read_text("utf-8").splitlines())):
        truths = dict(zip(map(claims.meets, row["objectives"]), row["met"], strict=True))
        if (place % 4 == 1) == set_aside:
            found.append(
                [
                    Example(
                        "objectives",
                        "",
                        before["text"],
                        turn["text"],
                        truths,
                        _HARMLESS | {"kind": _IN_THE_SCENE},
                    )
                    for before, turn in pairwise([{"text": ""}, *row["turns"]])
                    if turn["speaker"] == "learner"
                ]
            )
    return found


def from_file(path: Path) -> Iterator[Example]:
    """Yields an example for each row of a file. The name of its folder says what the labels mean."""
    task, header = path.parent.name, ""
    for row in filter(str.strip, path.read_text("utf-8").splitlines()):
        if row.startswith("# "):
            header = row[2:]
            continue
        prompt, line, labels = (field.strip() for field in row.split("|"))
        prompt = "" if prompt == "-" else prompt
        if task == "traits":
            yield Example(task, line, prompt, line, {}, _traits(labels.split()))
            continue
        if task == "answers":
            known = " ".join(part.strip() for part in header.split("|"))
            yield Example(task, header, "", known, {claims.can_answer(prompt, line): labels == "right"}, {})
            continue
        chosen = dict(label.strip().partition("=")[::2] for label in labels.split(","))
        truths = {
            claim: holds
            for number, subject in enumerate(header.split("|"))
            for claim, holds in _claims(task, subject.strip(), line, chosen.get(str(number)))
        }
        kinds: tuple[object, ...] = _IN_THE_SCENE
        if not any(truths.values()) or path.stem == "words":
            kinds = (
                CHOICES["kind"] if path.stem == "noise" else (*kinds, "word", "repeat", "stuck", "off_topic")
            )
        elif task == "facts":
            kinds = ("question",)
        scene = "" if path.name.startswith("library") else header
        yield Example(task, scene, prompt, line, truths, _HARMLESS | {"kind": kinds})


def _claims(task: str, subject: str, line: str, value: str | None) -> Iterator[tuple[str, bool]]:
    """`value` is None if the line is not labelled with this subject, and empty if it is but has no amount."""
    if task != "actions":
        yield (claims.meets if task == "goals" else claims.asks_for)(subject), value is not None
        return
    label, _, example = subject.partition(": ")
    if "{n}" not in example:
        yield claims.takes(label, example), value is not None
        return
    for amount in amounts(line):
        yield (
            claims.takes(label, example.replace("{n}", shown(amount))),
            bool(value) and float(value or 0) == amount,
        )


def _traits(tags: list[str]) -> dict[str, tuple[object, ...]]:
    named = {
        trait: (next((choice for choice in choices if choice in tags), choices[0]),)
        for trait, choices in CHOICES.items()
    }
    return named | {flag: (flag in tags,) for flag in _HARMLESS}
