"""Guidance for drafting: situations that need each skill, and ways to start its questions."""

import random
import re
import tomllib
from collections.abc import Iterator, Sequence
from functools import cache
from importlib.resources import files

from tutor_core.language.cefr import Band, level_of
from tutor_core.language.embeddings import similarity
from tutor_core.language.skills import SkillId
from tutor_core.records import Frozen
from tutor_core.scenario.draft import Brief
from tutor_core.scenario.schema import Scenario

_TAKEN = 0.6


class Situation(Frozen):
    topic: str
    level: Band
    skills: tuple[SkillId, ...]
    card: dict[str, str]
    asks: tuple[str, ...]
    problem: tuple[str, str]


class _Guidance(Frozen):
    situations: tuple[Situation, ...]
    heard: dict[SkillId, tuple[str, ...]]
    asked: dict[SkillId, tuple[str, ...]]
    setbacks: dict[str, tuple[str, str]]


def fresh_topic(brief: Brief, known: Sequence[Scenario]) -> str:
    """Picks a topic that needs the brief's skills, suits its level, and is not yet in the library."""
    options = _guidance().situations
    written = [f"{scenario.learner_role}. {scenario.setting}" for scenario in known]
    taken = similarity([option.topic for option in options], written).max(axis=1, initial=0)
    scores = [
        sum(1 / rank for rank, skill in enumerate(brief.targets, 1) if skill in option.skills)
        - 0.3 * abs(level_of(option.level) - level_of(brief.level))
        - 2 * (near > _TAKEN)
        + random.uniform(0, 0.3)
        for option, near in zip(options, taken, strict=True)
    ]
    return options[scores.index(max(scores))].topic


def situation_for(topic: str) -> Situation | None:
    return next((known for known in _guidance().situations if known.topic == topic), None)


def stems(skill: str, by_learner: bool = False) -> tuple[str, ...]:
    """First words that lead a small model to a question which makes the learner need the skill."""
    return (_guidance().asked if by_learner else _guidance().heard).get(skill, ())


def setbacks(objectives: Sequence[str]) -> Iterator[tuple[str, str, str]]:
    """Yields ready-made challenges, each as a problem, its line and the objective that it follows.

    A small model's own challenges rarely make sense.
    """
    for pattern, (problem, line) in _guidance().setbacks.items():
        for objective in [one for one in objectives if re.search(pattern, one)][:1]:
            yield problem, line, objective


@cache
def _guidance() -> _Guidance:
    return _Guidance(**tomllib.loads(files(__package__).joinpath("situations.toml").read_text("utf-8")))
