"""A scenario in the form that a model writes it, and the rules that the model is given."""

from collections.abc import Mapping
from typing import Any

from pydantic import BaseModel, Field

from tutor_core.language.safety import Audience
from tutor_core.language.skills import catalogue
from tutor_core.scenario.fields import Text
from tutor_core.scenario.schema import Scenario

READERS: dict[Audience, str] = {
    "all": "The learners may be children, so nothing may be unfit for a child.",
    "adult": "The learners are adults, so wine, rent or loans are fine. Nothing sexual or violent.",
}
RULES = """\
- Use words that fit the CEFR level. No real people, brands or contact details. Never mention grammar or practice.
- setting: where and when. learner_role and the character's role are noun phrases.
- opener: the character's first line, in their own voice and particular to this scene, inviting the first objective.
- facts: five to seven short, concrete sentences that the character can say, with prices and times in digits.
- objectives: four to six things that the learner says, each starting with a verb. A fact answers each "Ask".
- objective_guides, one for each objective in order: the character's question that invites it, an easy either-or \
form of that question, three lines that would meet it, and the id of the target skill that it needs, or "".
- challenges: three real complications. challenge_lines, one for each in order: how the character brings it in, \
ending with a question.
- vocabulary: five to eight useful words. glossary: each of them in plain English and in Simplified Chinese.
- can_do: one or two statements of what meeting the objectives shows, true beyond this scene, such as "Can explain a \
problem in a shop and ask for a remedy".
- closing: a last line with no question."""


class _Character(BaseModel):
    name: Text
    role: Text
    goal: str = ""
    facts: list[Text] = []


class _Guide(BaseModel):
    cue: Text
    choice: Text
    examples: list[Text]
    skill: str = ""


class _Term(BaseModel):
    term: Text
    meaning: Text
    chinese: Text


class Sketch(BaseModel):
    title: Text
    setting: Text
    learner_role: Text
    cast: list[_Character] = Field(min_length=1)
    opener: Text
    objectives: list[Text] = Field(min_length=1)
    objective_guides: list[_Guide] = []
    challenges: list[Text] = []
    challenge_lines: list[Text] = []
    vocabulary: list[Text] = []
    glossary: list[_Term] = []
    can_do: list[Text] = []
    closing: str = ""


def essentials(scenario: Scenario) -> dict[str, Any]:
    """What a model needs to read of a scenario in order to judge it or change it."""
    shown = {*Sketch.model_fields} - {"objective_guides", "glossary", "cast"}
    partner = scenario.partner.model_dump(include={*_Character.model_fields})
    return scenario.model_dump(include={*shown, "level"}) | {"cast": [partner]}


def as_fields(written: Mapping[str, Any]) -> dict[str, Any]:
    """Turns all or some of a sketch into fields of a scenario, other than its cast."""
    fields = {name: value for name, value in written.items() if name not in ("cast", "challenge_lines")}
    if "objectives" in written:
        guides = zip(written["objectives"], written.get("objective_guides", ()), strict=False)
        fields["objectives"] = [*dict.fromkeys(written["objectives"])]
        fields["objective_guides"] = {
            goal: guide | {"skill": guide["skill"] if guide["skill"] in catalogue() else None}
            for goal, guide in guides
        }
    if "challenges" in written:
        lines = zip(written["challenges"], written.get("challenge_lines", ()), strict=False)
        fields["challenge_guides"] = {challenge: {"line": line} for challenge, line in lines}
    if "glossary" in written:
        chinese = {entry["term"]: entry["chinese"] for entry in written["glossary"]}
        fields["glossary"] = {entry["term"]: entry["meaning"] for entry in written["glossary"]}
        fields["glosses"] = {"zh": chinese} if chinese else {}
    if "can_do" in written:
        fields["can_do"] = written["can_do"][:3]
    if "closing" in written:
        fields["closing"] = written["closing"].strip() or None
    return fields
