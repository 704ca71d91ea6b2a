"""The critic: an adapter over the encoder that reads a line of a scenario in its scene, and names its fault.

It was trained on the wording of the questions here.
"""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Literal, NamedTuple, get_args

import numpy as np

from tutor_core.language.encoder import model, network
from tutor_core.language.encoder.network import Array, Backend, Packed
from tutor_core.language.skills import catalogue

ADAPTER = Path(__file__).with_name("critic.safetensors")
Part = Literal["setting", "learner", "opener", "fact", "goal", "challenge", "pair", "skill"]
Fault = Literal[
    "none",
    "same",
    "learners",
    "narrated",
    "clash",
    "repeat",
    "vague",
    "unrelated",
    "nonsense",
    "unsayable",
    "partners",
    "unanswered",
    "private",
    "adult",
    "cut",
    "unneeded",
]
FAULTS: tuple[Fault, ...] = get_args(Fault)
POSSIBLE: dict[Part, tuple[Fault, ...]] = {
    "setting": ("adult", "cut"),
    "learner": ("same", "adult", "cut"),
    "opener": ("learners", "narrated", "clash", "nonsense", "private", "adult", "cut"),
    "fact": ("vague", "unrelated", "nonsense", "adult", "cut"),
    "goal": ("unrelated", "nonsense", "unsayable", "partners", "unanswered", "private", "adult", "cut"),
    "challenge": ("unrelated", "nonsense", "private", "adult", "cut"),
    "pair": ("clash", "repeat"),
    "skill": ("unneeded",),
}
_WORDING: dict[Part, str] = {
    "setting": "The scene: {}",
    "learner": "I play: {}",
    "opener": 'My partner opens with: "{}"',
    "fact": "My partner knows: {}",
    "goal": "My task is to say this: {}",
    "challenge": "A complication: {}",
    "pair": "{}",
    "skill": "I have to {}.",
}
_LONGEST_CONTEXT, _LINES_AT_ONCE, _MIDDLE = 280, 12, 7


class Question(NamedTuple):
    """Some lines to judge, and what they are read against."""

    context: str
    lines: tuple[tuple[Part, str], ...]


def context(
    partner: str, setting: str = "", learner: str = "", facts: Sequence[str] = (), goals: Sequence[str] = ()
) -> str:
    parts = {"The scene": setting, "I play": learner, "My partner": partner}
    parts |= {"They know": " | ".join(facts), "My tasks": " | ".join(goals)}
    return " ".join(f"{label}: {text.rstrip('.')}." for label, text in parts.items() if text)


def skill_question(goals: Sequence[str], skills: Sequence[str]) -> Question:
    """Asks whether doing these goals calls for each skill."""
    needs = [f"{catalogue()[skill].situation} ({skill.replace('_', ' ')})" for skill in skills]
    return Question(f"My tasks: {' | '.join(goals)}", tuple(("skill", need) for need in needs))


def is_read_whole(text: str) -> bool:
    return len(network.tokens(text)) <= _LONGEST_CONTEXT


@lru_cache(maxsize=4096)
def judge(question: Question) -> tuple[dict[Fault, float], ...]:
    """For each line, the chance of each fault that its part can have."""
    verdicts = []
    for start in range(0, len(question.lines), _LINES_AT_ONCE):
        some = question.lines[start : start + _LINES_AT_ONCE]
        with model.running(ADAPTER) as critic:
            rows = scores(critic, features(critic, [packed(Question(question.context, some))]))
        for (part, _), row in zip(some, rows, strict=True):
            own = row[outputs(part)]
            odds = np.exp(own - own.max())
            verdicts.append(dict(zip(POSSIBLE[part], (odds / odds.sum())[1:].tolist(), strict=True)))
    return tuple(verdicts)


def outputs(part: Part) -> list[int]:
    """The head's outputs for a part: first the one for no fault, then those of its faults."""
    return [0, *map(FAULTS.index, POSSIBLE[part])]


def packed(question: Question) -> Packed:
    lines = [network.tokens(_WORDING[part].format(text)) for part, text in question.lines]
    return network.pack([], network.tokens(question.context), lines, _LONGEST_CONTEXT)


def features(backend: Backend, batch: Sequence[Packed]) -> Array:
    """A row for each line: its words in a middle layer, where form shows best, and the last layer's verdict."""
    for layer, sequences in enumerate(network.layers(backend, batch)):
        read = [*zip(batch, sequences, strict=True)]
        if layer == _MIDDLE:
            words = [
                rows[start:end].mean(0)[None]
                for one, rows in read
                for start, end in zip(one.starts, [*one.starts[1:], len(one.ids)], strict=True)
            ]
    verdicts = [rows[one.starts] for one, rows in read]
    return backend.stack([backend.stack(words).T, backend.stack(verdicts).T]).T


def scores(backend: Backend, rows: Array) -> Array:
    return backend.dense((rows - backend.weight("faults.centre")) / backend.weight("faults.spread"), "faults")
