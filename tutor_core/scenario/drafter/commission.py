"""What the drafter is given, and what it gives back."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from pydantic import ValidationError

from tutor_core.errors import explain
from tutor_core.jobs import OnStep, no_progress
from tutor_core.language.cefr import Band
from tutor_core.language.skills import catalogue
from tutor_core.llm.failures import ModelOutage
from tutor_core.records import Frozen
from tutor_core.scenario.draft import Brief, Finding
from tutor_core.scenario.schema import Scenario

NAMES = ("Maya", "Omar", "Lena", "Ravi", "Sofia", "Ken", "Ines", "Daniel", "Mei", "Jonas", "Aisha", "Leo")


class Mistake(Frozen):
    skill: str
    wrong: str
    right: str


class Background(Frozen):
    """What is known of the learners, without their names. It is never stored with a draft."""

    mistakes: tuple[Mistake, ...] = ()
    played: tuple[str, ...] = ()
    """Titles."""
    interests: tuple[str, ...] = ()


@dataclass(frozen=True)
class Commission:
    brief: Brief
    library: Sequence[Scenario] = ()
    background: Background = field(default_factory=Background)
    other_levels: Sequence[Band] = ()
    """Levels at which the same scene will also be needed."""
    on_step: OnStep = no_progress

    @property
    def needs(self) -> dict[str, str]:
        """For each target that a scene can draw out, what the learner has to do."""
        return {skill: need for skill in self.brief.targets if (need := catalogue()[skill].situation)}


class Written(Frozen):
    scenario: Scenario
    findings: tuple[Finding, ...] = ()
    repairs: int = 0
    caveats: tuple[str, ...] = ()
    phrases: tuple[str, ...] = ()
    """Those that it took from the brief's source."""


@contextmanager
def usable() -> Iterator[None]:
    """Turns a scenario that fails its schema into an outage, which can be tried again."""
    try:
        yield
    except ValidationError as error:
        raise ModelOutage(
            f"The model did not write a usable scenario ({explain(error)}). Try again."
        ) from None
