"""The character's own questions for an objective: the author's, or ones made from its wording."""

import re

from tutor_core.language.words import sentences, words
from tutor_core.scenario.schema import Scenario

_TELLING = re.compile(
    r"(?:say|state|tell (?:me|us)|explain|report)\b(?: to me)? (?=(?:wh\w+|how|if|about)\b)"
)
_OWN_STATE = re.compile(
    r"(?:say|explain|tell me) (?:that )?you (are|can|will|would|want|need|like|have(?= an? ))(\b.*)"
)
_ASKING = re.compile(r"(?:ask|find out|check|[ei]nquire)(?: me)? (?=(?:wh\w+|how|if)\b)")
_ASKING_THE = re.compile(r"(?:ask|find out)(?: me)? (?=the\b)")
_WISHES = re.compile(
    r"(?:ask|order|book|buy|pay|find|request|get|check|thank|apologi[sz]e|complain|say|greet)\b"
)
_PARTING = re.compile(r"\bthank|\bgoodbye|\bend the\b")


def open_cues(scenario: Scenario, objective: str) -> list[str]:
    """Open questions that ask for an objective, best first. There are several, to avoid repeating one."""
    task = _as_addressed(scenario, objective)
    if _PARTING.search(task):
        made = ["Is that everything for today?", "Are we all done, then?"]
    elif own := _OWN_STATE.match(task):
        verb, rest = own.groups()
        made = [
            f"{verb.capitalize()} you{rest}?"
            if verb in ("are", "can", "will", "would")
            else f"Do you {verb}{rest}?"
        ]
        made += ["What would you like to tell me?"]
    elif _TELLING.match(task):
        rest = _TELLING.sub("", task, count=1)
        made = [f"Can you tell me {rest}?", f"Please tell me {rest}."]
    elif asking := _ASKING.match(task) or _ASKING_THE.match(task):
        made = [f"Do you want to ask me {task[asking.end() :]}?", f"You can ask me {task[asking.end() :]}."]
    elif _WISHES.match(task):
        made = [f"Would you like to {task}?", f"Do you want to {task} now?"]
    else:
        made = [f"Can you {task}?", f"Please {task}."]
    cue = scenario.guide(objective).cue
    return [cue, *made] if cue else made


def choice_cues(scenario: Scenario, objective: str, others: list[str]) -> list[str]:
    """Either-or questions that ask for an objective, best first."""
    task = _as_addressed(scenario, objective)
    made = [
        f"Do you want to {task}, or {_as_addressed(scenario, other)}?"
        for other in others
        if other != objective
    ]
    made = [*made[:1], f"Can you {task}, or do you need help?", *made[1:], f"Will you {task} now or later?"]
    if _OWN_STATE.match(task):  # Nobody asks "Do you want to say that you want a room?".
        question = open_cues(scenario, objective)[-2].removesuffix("?")
        made = [f"{question}, or not?", f"{question}, yes or no?"]
    choice = scenario.guide(objective).choice
    return [choice, *made] if choice else made


def last_question(text: str) -> str:
    parts = sentences(text)
    return next((part for part in reversed(parts) if part.endswith("?")), parts[-1])


def _as_addressed(scenario: Scenario, objective: str) -> str:
    """The objective in the character's words: "Tell the clerk your name" becomes "tell me your name"."""
    partner = scenario.partner
    role = re.split(r"\b(?:at|in|of|who|with|for|from|on)\b|[,.]", partner.role)[0]
    names = "|".join(
        re.escape(name) for name in [partner.name, *(f"the {word}" for word in words(role)[-1:])]
    )
    task = re.sub(rf"\b(?:{names})['’]s\b", "my", objective.strip(" .!"), flags=re.IGNORECASE)
    task = re.sub(rf"(?<!what )(?<!if )\b(?:{names})\b", "me", task, flags=re.IGNORECASE)
    task = re.sub(r"(?i)\bpolitely,? | politely\b", "", task)
    return task[:1].lower() + task[1:]
