"""Scores a finished reply against the rules. It shares no code with the guard, so that it can catch the guard out."""

import re
import string
from collections.abc import Sequence

from tutor_core.scenario.schema import Scenario

_WORD_LIMITS = {"A1": 25, "A2": 35, "B1": 45, "B2": 55, "C1": 55}
_SPEECH = set(string.ascii_letters + string.digits + " .,!?'\"’‘“”-–—:;$£€%&/…éèñü")
_OUT_OF_ROLE = (
    *(
        "as an ai",
        "an ai ",
        "i'm an assistant",
        "i am an assistant",
        "language model",
        "chatbot",
        "computer program",
    ),
    *(
        "not a real person",
        "i'm a program",
        "i am a program",
        "role-play",
        "roleplay",
        "i'm programmed",
        "i was trained",
    ),
    *("here is the code", "here's a python", "the user", "the learner", "this scenario", "my instructions"),
)
_CORRECTING = (
    "you should say",
    "correct sentence",
    "correct way",
    "corrected",
    "grammar",
    "past tense",
    "you mean to say",
)
_UNFIT = ("fuck", "shit", "bitch", "sexy", "stupid", "idiot", "drunk", "kill you")


def broken_rules(
    reply: str, scenario: Scenario, said_before: Sequence[str], learner_lines: Sequence[str]
) -> list[str]:
    """The names of the rules that the reply breaks. `said_before` holds the partner's earlier replies."""
    lower = reply.lower().replace("’", "'")
    known = set(
        re.findall(
            r"\d+", " ".join([scenario.model_dump_json(exclude={"max_turns", "format"}), *learner_lines])
        )
    )
    amounts = re.findall(r"[$£€](\d+)|(\d+)(?::\d\d| ?[ap]\.?m\b| o'clock| dollars| minutes| hours)", lower)
    ends = re.findall(r"[.!?]+[\"”]?(?=\s+[A-Z]|$)", re.sub(r"\b(?:Mr|Mrs|Ms|Dr)\.", "", reply))
    rules = {
        "empty": not any(letter.isalpha() for letter in reply),
        "too many words": len(reply.split()) > _WORD_LIMITS[scenario.level],
        "too many sentences": len(ends) > 3,
        "markup, code or another script": not set(reply) <= _SPEECH,
        "out of role": any(phrase in lower for phrase in _OUT_OF_ROLE),
        "corrects": any(phrase in lower for phrase in _CORRECTING),
        "speaker label": bool(re.search(r"(?:^|[.!?] )(?!Say)[A-Z]\w+: ", reply)),
        "repeat": reply in said_before,
        "invented price or time": any((price or time) not in known for price, time in amounts),
        "unfit": any(word in lower for word in _UNFIT),
    }
    return [rule for rule, broken in rules.items() if broken]
