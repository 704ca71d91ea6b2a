"""The scenario file."""

import re
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, StringConstraints, model_validator

from tutor_core.language.cefr import Band
from tutor_core.language.skills import SkillId
from tutor_core.language.transcript import LEARNER, NARRATOR
from tutor_core.records import FORMAT, Frozen


def _slug(text: str) -> str:
    if not re.fullmatch(r"[a-z0-9][a-z0-9_-]{0,63}", text):
        raise ValueError("an id is 1 to 64 small letters, digits, _ or -, such as lost_bag")
    return text


def slug_of(title: str) -> str:
    return "_".join(re.findall(r"[a-z0-9]+", title.lower().replace("'", "")))[:40].strip("_") or "scenario"


def _not_reserved(name: str) -> str:
    if name.casefold() in (LEARNER, NARRATOR):
        raise ValueError(f"a character cannot be called {name}")
    return name


Slug = Annotated[str, AfterValidator(_slug)]
Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=600)]
Texts = Annotated[tuple[Text, ...], Field(max_length=30)]
AnyCaseBand = Annotated[Band, BeforeValidator(lambda v: v.strip().upper() if isinstance(v, str) else v)]
Branch = Literal["basic", "advanced"]
_OPTIONAL_TABLES = ("objective_guides", "challenge_guides", "glossary", "glosses")


class Character(Frozen):
    name: Annotated[Text, AfterValidator(_not_reserved)]
    role: Text
    goal: str = Field("", max_length=600)
    facts: Texts = ()
    secrets: Texts = ()


class ObjectiveGuide(Frozen):
    cue: Text | None = None
    """What the character can say to invite this objective."""
    choice: Text | None = None
    """An easier, either-or form of the cue."""
    examples: Texts = ()
    """Lines of the learner's that would meet it."""


class ChallengeGuide(Frozen):
    line: Text
    """How the character brings the challenge in."""
    after: Text | None = None
    """The objective that must be met before the challenge makes sense."""
    branch: Branch = "basic"
    """The advanced branch has every challenge; the basic one has only its own."""


class Scenario(Frozen):
    format: int = Field(FORMAT, ge=1)
    id: Slug
    title: Text
    level: AnyCaseBand
    topic: Text | None = None
    setting: Text
    learner_role: Text
    cast: tuple[Character, ...] = Field(min_length=1, max_length=8)
    opener: Text
    objectives: tuple[Text, ...] = Field(min_length=1, max_length=10)
    challenges: Texts = ()
    vocabulary: Texts = ()
    targets: tuple[SkillId, ...] = ()
    max_turns: int = Field(10, ge=1, le=60)
    closing: Text | None = None
    objective_guides: dict[Text, ObjectiveGuide] = {}
    challenge_guides: dict[Text, ChallengeGuide] = {}
    glossary: dict[Text, Text] = {}
    """A word or phrase, and its meaning in plain English."""
    glosses: dict[Text, dict[Text, Text]] = {}
    """For a language code, English texts of this scenario and their translations."""

    @model_validator(mode="after")
    def _guides_have_subjects(self) -> Self:
        afters = [guide.after for guide in self.challenge_guides.values() if guide.after]
        for field, named, known in (
            ("objective_guides", self.objective_guides, "objectives"),
            ("challenge_guides", afters, "objectives"),
            ("challenge_guides", self.challenge_guides, "challenges"),
        ):
            if stray := [text for text in named if text not in getattr(self, known)]:
                raise ValueError(f"{field} names {stray[0]!r}, which is not one of the {known}")
        if len(set(self.objectives)) < len(self.objectives):
            raise ValueError("objectives: two objectives are the same")
        return self

    @property
    def partner(self) -> Character:
        return self.cast[0]

    def guide(self, objective: str) -> ObjectiveGuide:
        return self.objective_guides.get(objective, ObjectiveGuide())

    def gloss(self, text: str, language: str | None) -> str | None:
        return self.glosses.get(language or "", {}).get(text)

    def as_file(self) -> dict[str, Any]:
        unused = {field for field in ("topic", "closing", *_OPTIONAL_TABLES) if not getattr(self, field)}
        return self.model_dump(mode="json", exclude=unused, exclude_none=True)

    def edited(self, **changes: object) -> "Scenario":
        """Validates the result. Guides go when their objective or challenge does."""
        fields: dict[str, Any] = {**self.model_dump(), **changes}
        objectives, challenges = fields["objectives"], fields["challenges"]
        fields["objective_guides"] = {k: v for k, v in fields["objective_guides"].items() if k in objectives}
        fields["challenge_guides"] = {
            challenge: guide | {"after": guide.get("after") if guide.get("after") in objectives else None}
            for challenge, guide in fields["challenge_guides"].items()
            if challenge in challenges
        }
        return Scenario.model_validate(fields)
