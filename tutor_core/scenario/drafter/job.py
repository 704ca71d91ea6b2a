"""What a drafter is asked to write, and the library scenario that it learns the form from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from pydantic import ValidationError

from tutor_core.errors import explain
from tutor_core.jobs import OnStep
from tutor_core.language.cefr import level_of
from tutor_core.language.embeddings import similarity
from tutor_core.language.skills import catalogue
from tutor_core.llm.failures import ModelOutage
from tutor_core.scenario.draft import Brief
from tutor_core.scenario.fields import slug_of
from tutor_core.scenario.schema import Scenario

FIELDS = (
    "title",
    "setting",
    "learner_role",
    "role",
    "goal",
    "opener",
    "facts",
    "objectives",
    "challenges",
    "vocabulary",
)
NAMES = ("Maya", "Omar", "Lena", "Ravi", "Sofia", "Ken", "Ines", "Daniel", "Mei", "Jonas", "Aisha", "Leo")
_OF_PARTNER = ("name", "role", "goal", "facts")
_TOO_NEAR = 0.55


@dataclass(frozen=True)
class Commission:
    brief: Brief
    library: Sequence[Scenario]
    on_step: OnStep
    start: Scenario | None
    orders: Mapping[str, str]
    """The fields of `start` to write again, each with what should change."""

    @property
    def needs(self) -> str:
        """What the learner has to do, for the scene to draw out its target skills."""
        return " and ".join(need for skill in self.brief.targets if (need := catalogue()[skill].situation))

    def example(self) -> Scenario | None:
        """The library scenario to show the model as an example, if there is one.

        It is near in level, skills and topic, but not so near that the model would copy it.
        """
        brief = self.brief
        usable = [scenario for scenario in self.library if scenario.glossary and len(scenario.cast) == 1]
        nearness = similarity([brief.topic or brief.notes], [f"{s.title}. {s.setting}" for s in usable])[0]
        scores = [
            len({*scenario.targets} & {*brief.targets}) * 0.3
            - abs(level_of(scenario.level) - level_of(brief.level)) * 0.25
            + (near if near < _TOO_NEAR else -1)
            for scenario, near in zip(usable, nearness, strict=True)
        ]
        return usable[scores.index(max(scores))] if usable else None

    def assemble(self, fields: Mapping[str, object]) -> Scenario:
        """Builds the scenario from these fields, which include the partner's.

        Raises ModelOutage if it is not valid.
        """
        start, brief = self.start, self.brief
        partner = (start.partner.model_dump() if start else {}) | {
            k: v for k, v in fields.items() if k in _OF_PARTNER
        }
        rest = {key: value for key, value in fields.items() if key not in _OF_PARTNER}
        try:
            if start:
                return start.edited(**rest, cast=[partner, *start.cast[1:]])
            known = {
                "id": slug_of(str(fields["title"])),
                "level": brief.level,
                "targets": brief.targets,
                "max_turns": 12,
            }
            return Scenario.model_validate(known | rest | {"cast": [partner]})
        except ValidationError as error:
            raise ModelOutage(
                f"The model did not write a usable scenario ({explain(error)}). Try again."
            ) from None
