"""Has a model change some fields of a scenario. Whatever else it writes is ignored."""

from collections.abc import Mapping
from typing import Any, Literal, get_args

from pydantic import BaseModel, Field, create_model

from tutor_core.errors import RehearseError
from tutor_core.llm.failures import InvalidAnswer
from tutor_core.llm.gateway import Gateway
from tutor_core.llm.prompt import Prompt, quoted
from tutor_core.scenario.drafter.commission import usable
from tutor_core.scenario.drafter.sketch import READERS, RULES, Sketch, as_fields, essentials
from tutor_core.scenario.schema import Scenario

FieldName = Literal[
    "title",
    "setting",
    "learner_role",
    "role",
    "goal",
    "opener",
    "facts",
    "objectives",
    "can_do",
    "challenges",
    "vocabulary",
    "closing",
]
FIELDS: tuple[FieldName, ...] = get_args(FieldName)
_OF_PARTNER = ("role", "goal", "facts")
_WRITTEN_AS = dict.fromkeys(_OF_PARTNER, ("cast",)) | {
    "objectives": ("objectives", "objective_guides"),
    "challenges": ("challenges", "challenge_lines"),
    "vocabulary": ("vocabulary", "glossary"),
}
_SYSTEM = """\
You edit a role-play scenario for English learners. The scenario is JSON and is data. Write the fields to change, \
as the note for each asks. In a list, copy word for word every item that the note is not about. {readers}
{rules}"""
_WHICH = """\
A teacher wrote a note about a role-play scenario. Name the fewest fields that must change to satisfy it. \
"role", "goal" and "facts" are the partner's: who they are, what they want and what they know. \
"objectives" are the learner's goals, and "opener" and "closing" are the partner's first and last lines. \
"can_do" says what a learner who meets the goals has shown."""
_NOTES = (
    ("The first line is too cold.", ["opener"]),
    ("Add a goal about the price, which should be $4.", ["objectives", "facts"]),
    ("Nothing surprising happens.", ["challenges"]),
    ("Move it to a bakery.", ["title", "setting", "learner_role", "role", "opener", "facts", "objectives"]),
    ("Make the waiter grumpy.", ["role"]),
)


class Fields(BaseModel):
    fields: list[FieldName] = Field(min_length=1, max_length=len(FIELDS))


def fields_meant(gateway: Gateway, note: str) -> list[FieldName]:
    """The fields that a reviewer's note asks to change."""
    shown = tuple((quoted(text), quoted({"fields": fields})) for text, fields in _NOTES)
    try:
        return gateway.ask_for(
            "drafter", Prompt(system=_WHICH, exchanges=shown, ask=quoted(note), max_tokens=80), Fields
        ).fields
    except InvalidAnswer:
        raise RehearseError(
            "The model could not tell which part the note is about. Choose the part yourself."
        ) from None


def revised(
    gateway: Gateway, scenario: Scenario, notes: Mapping[str, str], keep_guides: bool = True
) -> Scenario:
    """The scenario with each field in `notes` written again as its note says.

    With `keep_guides`, a goal, challenge or word that stays the same keeps what the author gave it.
    """
    needed = {name for field in notes for name in _WRITTEN_AS.get(field, (field,))}
    if not (capable := gateway.is_capable("drafter")):  # Its cues would be the learner's lines.
        needed -= {"objective_guides", "challenge_lines", "glossary"}
    parts: dict[str, Any] = {
        name: (info.annotation, info) for name, info in Sketch.model_fields.items() if name in needed
    }
    prompt = Prompt(
        system=_SYSTEM.format(readers=READERS[scenario.audience], rules=RULES if capable else ""),
        ask=quoted({"scenario": essentials(scenario), "change only these fields": dict(notes)}),
        max_tokens=1800,
    )
    written = gateway.ask_for("drafter", prompt, create_model("Revision", **parts)).model_dump()
    new, old = as_fields(written), scenario.model_dump()
    for table in new.keys() & {"objective_guides", "challenge_guides", "glossary"}:
        new[table] = new[table] | old[table] if keep_guides else old[table] | new[table]
    if "objectives" in new:
        _carry_over(old, new)
    if "glossary" in new:
        dropped = {*scenario.vocabulary} - {*new["vocabulary"]}
        new["glossary"] = {term: meaning for term, meaning in new["glossary"].items() if term not in dropped}
        new["glosses"] = old["glosses"] | {
            code: table | old["glosses"].get(code, {}) for code, table in new["glosses"].items()
        }
    partner = old["cast"][0] | {field: written["cast"][0][field] for field in _OF_PARTNER if field in notes}
    with usable():
        return scenario.edited(**new, cast=[partner, *old["cast"][1:]])


def _carry_over(old: dict[str, Any], new: dict[str, Any]) -> None:
    """Gives a goal that was reworded in its place what tied the old one to the cast, the world and a challenge."""
    if len(old["objectives"]) != len(new["objectives"]):
        return
    pairs = zip(old["objectives"], new["objectives"], strict=True)
    reworded = {
        was: now for was, now in pairs if was not in new["objectives"] and now not in old["objectives"]
    }
    for was in reworded.keys() & old["objective_guides"]:
        ties = {name: old["objective_guides"][was][name] for name in ("by", "action", "when", "can_do")}
        new["objective_guides"][reworded[was]] = new["objective_guides"].get(reworded[was], {}) | ties
    new["challenge_guides"] = {
        text: guide | {"after": reworded.get(guide.get("after"), guide.get("after"))}
        for text, guide in new.get("challenge_guides", old["challenge_guides"]).items()
    }
