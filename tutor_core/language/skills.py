"""The catalogue of skills: what a correction is about, and what a scenario targets."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Annotated

from pydantic import AfterValidator

from tutor_core.language.cefr import Band
from tutor_core.records import Frozen


class Example(Frozen):
    wrong: str
    right: str


class Skill(Frozen):
    name: str
    level: Band
    explanation: str
    examples: tuple[Example, ...]
    situation: str = ""
    """What a scene must make the learner do to need the skill. Empty if no scene can draw it out."""
    objectives: tuple[str, ...] = ()
    """Objectives that need the skill and fit almost any scene."""
    question: str = ""
    """Small talk, fit for almost any scene, whose answer needs the skill."""
    task: str = ""
    """Only for a function, which is used but never corrected: what the learner does, as an order."""


@cache
def catalogue() -> dict[str, Skill]:
    entries = tomllib.loads(files(__package__).joinpath("skills.toml").read_text("utf-8"))
    return {skill_id: Skill(**entry) for skill_id, entry in entries.items()}


def skill_name(target: str) -> str:
    """The name to show for a skill's id. A teacher's own target is its name already."""
    return catalogue()[target].name if target in catalogue() else target


def _known(skill_id: str) -> str:
    if skill_id not in catalogue():
        raise ValueError(f"{skill_id[:40]!r} is not a skill. Choose from {', '.join(catalogue())}")
    return skill_id


SkillId = Annotated[str, AfterValidator(_known)]
