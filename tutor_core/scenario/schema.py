"""The scenario file."""

from hashlib import sha256
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from tutor_core.language.safety import Audience
from tutor_core.language.skills import SkillId
from tutor_core.language.transcript import LEARNER, LONGEST_TALK, NARRATOR
from tutor_core.records import Frozen
from tutor_core.scenario.fields import AnyCaseBand, Slug, Text, Texts
from tutor_core.scenario.logic import Conditions
from tutor_core.scenario.world import Id, Reference, World

BOARD = "board"
Branch = Literal["basic", "advanced"]
_ALWAYS = ("format", "challenges", "vocabulary", "targets", "max_turns")
SCENARIO_FORMAT = 1
MAX_OBJECTIVES = 10


def _not_reserved(name: str) -> str:
    if name.casefold() in (LEARNER, NARRATOR, BOARD):
        raise ValueError(f"a character cannot be called {name}")
    return name


class Stance(Frozen):
    when: Conditions = ()
    mood: Text
    cue: Text | None = None
    """What they ask in this mood, once the objectives leave them nothing to ask."""


class Character(Frozen):
    name: Annotated[Text, AfterValidator(_not_reserved)]
    role: Text
    goal: str = Field("", max_length=600)
    facts: Texts = ()
    secrets: Texts = ()
    personality: Text | None = None
    stances: tuple[Stance, ...] = Field((), max_length=10)
    """The first true stance applies."""
    present: Conditions = ()
    """They hear and speak only while these hold."""
    offstage: bool = False
    objectives: Texts = ()
    """With these, a classmate can take the part."""
    model: Text | None = None
    """A name under [models] in rehearse.toml. Any other name is ignored."""


class ObjectiveGuide(Frozen):
    cue: Text | None = None
    """What the character can say to invite this objective."""
    choice: Text | None = None
    """An easier, either-or form of the cue."""
    examples: Texts = ()
    """Lines of the learner's that would meet it."""
    skill: SkillId | None = None
    """The target that it is there to draw out."""
    can_do: Text | None = None
    """The statement that it helps to earn."""
    by: Text | None = None
    """Who asks for it. Default: the first of the cast."""
    action: Id | None = None
    when: Conditions = ()
    """With an action or conditions, the world decides when it is met, and not the wording."""


class ChallengeGuide(Frozen):
    line: Text
    """How the character brings the challenge in."""
    after: Text | None = None
    """The objective that must be met before the challenge makes sense."""
    branch: Branch = "basic"
    """The advanced branch has every challenge; the basic one has only its own."""
    by: Text | None = None


class LongTurn(Frozen):
    """A talk from a cue card, which opens the scene. It meets the first objective, and the rest follow as questions."""

    prepare_seconds: int = Field(60, ge=0, le=900)
    speak_seconds: int = Field(120, ge=10, le=LONGEST_TALK)
    prompts: tuple[Text, ...] = Field(min_length=1, max_length=8)


_NO_WORLD, _NO_GUIDE = World(), ObjectiveGuide()


class Scenario(Frozen):
    format: int = Field(SCENARIO_FORMAT, ge=1)
    id: Slug
    title: Text
    level: AnyCaseBand
    topic: Text | None = None
    audience: Audience = "all"
    setting: Text
    learner_role: Text
    learner_name: Text = "Sam"
    """What classmates in the scene call the first learner's part."""
    cast: tuple[Character, ...] = Field(min_length=1, max_length=8)
    opener: Text
    objectives: tuple[Text, ...] = Field(min_length=1, max_length=MAX_OBJECTIVES)
    can_do: tuple[Text, ...] = Field((), max_length=3)
    """What a learner who meets its goals has shown, such as "Can explain a problem in a shop"."""
    long_turn: LongTurn | None = None
    challenges: Texts = ()
    vocabulary: Texts = ()
    targets: tuple[SkillId, ...] = ()
    own_targets: dict[Text, Annotated[Texts, Field(min_length=1, max_length=5)]] = Field({}, max_length=5)
    """Functions that the catalogue lacks: what the learner should do, with examples of it."""
    max_turns: int = Field(10, ge=1, le=60)
    closing: Text | None = None
    objective_guides: dict[Text, ObjectiveGuide] = {}
    challenge_guides: dict[Text, ChallengeGuide] = {}
    glossary: dict[Text, Text] = {}
    """A word or phrase, and its meaning in plain English."""
    glosses: dict[Text, dict[Text, Text]] = {}
    """For a language code, English texts of this scenario and their translations."""
    world: World = World()
    reference: Reference | None = None

    @model_validator(mode="after")
    def _guides_have_subjects(self) -> Self:
        afters = [guide.after for guide in self.challenge_guides.values() if guide.after]
        known = {"objectives": self.all_objectives, "challenges": self.challenges}
        for field, named, kind in (
            ("objective_guides", self.objective_guides, "objectives"),
            ("challenge_guides", afters, "objectives"),
            ("challenge_guides", self.challenge_guides, "challenges"),
        ):
            if stray := [text for text in named if text not in known[kind]]:
                raise ValueError(f"{field} names {stray[0]!r}, which is not one of the {kind}")
        shown = (guide.can_do for guide in self.objective_guides.values())
        if stray := [text for text in shown if text and text not in self.can_do]:
            raise ValueError(
                f"objective_guides names {stray[0]!r}, which is not one of the can_do statements"
            )
        if self.long_turn and self.seats:
            raise ValueError("long_turn: a talk has one speaker, so no character can have objectives")
        if len({character.name.casefold() for character in self.cast}) < len(self.cast):
            raise ValueError("cast: two characters have the same name")
        if self.partner.offstage or self.partner.objectives:
            raise ValueError(
                "cast: the first character opens the scene, so must be on stage and not a learner's part"
            )
        if len(set(self.objectives)) < len(self.objectives):
            raise ValueError("objectives: two of them are the same")
        return self

    @property
    def partner(self) -> Character:
        return self.cast[0]

    @property
    def is_simple(self) -> bool:
        """Whether the scenario has just one partner and no world."""
        return len(self.cast) == 1 and self.world == _NO_WORLD

    @property
    def seats(self) -> list[str]:
        """The parts that classmates can take."""
        return [character.name for character in self.cast if character.objectives]

    @property
    def all_objectives(self) -> list[str]:
        return [*self.objectives, *(goal for character in self.cast for goal in character.objectives)]

    @property
    def fingerprint(self) -> str:
        """A short code that changes whenever the scenario does."""
        return sha256(self.model_dump_json(exclude={"id"}, exclude_defaults=True).encode()).hexdigest()[:16]

    def suits(self, audience: Audience) -> bool:
        return self.audience in ("all", audience)

    def character(self, name: str | None) -> Character:
        """The character with this name, or else the partner."""
        return next((character for character in self.cast if character.name == name), self.partner)

    def guide(self, objective: str) -> ObjectiveGuide:
        return self.objective_guides.get(objective) or _NO_GUIDE

    def goals_for(self, statement: str) -> tuple[str, ...]:
        """The objectives that earn a can-do statement: those that name it, or else all."""
        return tuple(one for one in self.objectives if self.guide(one).can_do == statement) or self.objectives

    def gloss(self, text: str, language: str | None) -> str | None:
        return self.glosses.get(language or "", {}).get(text)

    def as_file(self) -> dict[str, Any]:
        """The scenario as the JSON of its file, without the optional fields that it does not use."""
        always = self.model_dump(mode="json", include={*_ALWAYS})
        always["cast"] = [
            one.model_dump(mode="json", include={"name", "role", "goal", "facts", "secrets"})
            | one.model_dump(mode="json", exclude_defaults=True)
            for one in self.cast
        ]
        used = self.model_dump(mode="json", exclude_defaults=True) | always
        return {field: used[field] for field in type(self).model_fields if field in used}

    def edited(self, **changes: object) -> "Scenario":
        """A validated copy with these changes. A guide is dropped if its objective or challenge is gone."""
        fields: dict[str, Any] = {**self.model_dump(), **changes}
        seated = [goal for character in fields["cast"] for goal in dict(character).get("objectives", ())]
        objectives, challenges = [*fields["objectives"], *seated], fields["challenges"]
        fields["objective_guides"] = {
            goal: dict(guide) | {"can_do": shows if shows in fields["can_do"] else None}
            for goal, guide in fields["objective_guides"].items()
            for shows in [dict(guide).get("can_do")]
            if goal in objectives
        }
        fields["challenge_guides"] = {
            challenge: guide | {"after": guide.get("after") if guide.get("after") in objectives else None}
            for challenge, guide in fields["challenge_guides"].items()
            if challenge in challenges
        }
        return Scenario.model_validate(fields)


def seeks_a_fact(objective: str) -> bool:
    """Whether an objective has the learner ask the character for information."""
    task = objective.lower()
    return task.startswith(("ask", "find out")) and not task.startswith(("ask for", "ask to"))
