"""The bank of model-written situations, each with more goals than one scene needs."""

import tomllib
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from tutor_core.language.cefr import Band
from tutor_core.language.embeddings import similarity
from tutor_core.language.safety import Audience
from tutor_core.language.skills import SkillId
from tutor_core.records import Frozen


class Goal(Frozen):
    text: str
    core: bool = False
    """The core goals are the plot. Any other makes sense with only those before it."""
    level: Band
    """The lowest that can do it."""
    skills: tuple[SkillId, ...]
    cue: str
    choice: str | None = None
    examples: tuple[str, ...]


class Problem(Frozen):
    text: str
    line: str
    after: int
    """The number of the core goal that comes before it."""
    skills: tuple[SkillId, ...]


class Situation(Frozen):
    title: str
    about: tuple[str, ...]
    """Topics that a teacher might ask for."""
    topic: str
    levels: tuple[Band, ...]
    """Its shared texts are in the words of the first."""
    audience: Audience = "all"
    setting: str
    learner_role: str
    partner: str
    wants: str
    opener: str
    closing: str
    can_do: str
    """What its core goals show."""
    facts: tuple[str, ...]
    glossary: tuple[tuple[str, str, str], ...]
    """Each is a term, its meaning and its Chinese."""
    goals: tuple[Goal, ...]
    """In the order of a conversation."""
    problems: tuple[Problem, ...]
    """The last is the hardest."""


@cache
def situations() -> tuple[Situation, ...]:
    files = sorted(Path(__file__).with_name("situations").glob("*.toml"))
    return tuple(
        Situation(**one) for path in files for one in tomllib.loads(path.read_text("utf-8"))["situations"]
    )


def nearness(subject: str, some: Sequence[Situation]) -> list[float]:
    """How near each situation is to the subject, as a cosine: both as a whole, and by its nearest topic."""
    wholes = [f"{', '.join(one.about)}. {one.setting} {one.learner_role}" for one in some]
    return [
        float(whole + similarity([subject], one.about).max()) / 2
        for one, whole in zip(some, similarity([subject], wholes)[0], strict=True)
    ]
