"""Turns a topic into a place and two people. A small model does this well only from several examples."""

from pydantic import BaseModel

from tutor_core.llm.gateway import Gateway
from tutor_core.llm.prompt import Prompt, quoted
from tutor_core.scenario.fields import Text

_SYSTEM = "You plan a role-play for a topic. Give the place, the person who wants something, and the person they ask."
_EXAMPLES = {
    "Returning a jacket": (
        "A clothes shop in town.",
        "A customer with a jacket to return",
        "A shop assistant",
    ),
    "Asking for a day off": ("A small office.", "An employee who needs a day off", "A busy manager"),
    "Unit 3: health. Headache, fever, pills.": (
        "A doctor's room.",
        "A patient with a fever",
        "A family doctor",
    ),
    "I must call my school about my timetable": (
        "A phone call to a school.",
        "A student with a timetable problem",
        "A school secretary",
    ),
}


class People(BaseModel):
    place: Text
    wants: Text
    asked: Text


def people_for(gateway: Gateway, topic: str) -> dict[str, str]:
    """Asks the model for a setting, the learner's role and the partner's role that suit the topic."""
    shown = tuple(
        (quoted(given), quoted(dict(zip(People.model_fields, answer, strict=True))))
        for given, answer in _EXAMPLES.items()
    )
    found = gateway.ask_for(
        "drafter", Prompt(system=_SYSTEM, exchanges=shown, ask=quoted(topic), max_tokens=70), People
    )
    return {
        "setting": f"{found.place.rstrip('.')}.",
        "learner_role": found.wants.rstrip("."),
        "role": found.asked.rstrip("."),
    }
