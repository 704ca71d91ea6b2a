"""Which of a world's actions a learner's line takes, and with what amount."""

import re

from tutor_core.language.details import in_digits
from tutor_core.language.intents import clauses, plain, seeks_information
from tutor_core.practice.events import Line
from tutor_core.practice.scene import Scene
from tutor_core.scenario.logic import holds
from tutor_core.scenario.world import Action

_MOST = 2
_AMOUNT = re.compile(r"(?<![\w.])(\d{1,3}(?:,\d{3})+|\d{1,12}(?:\.\d+)?) ?(k\b|thousand|million)?")
_SCALE = {"k": 1e3, "thousand": 1e3, "million": 1e6}
_DENIES = re.compile(r"n't\b|\b(?:not|no way|never|cannot|dont|cant|too (?:much|high|low|little|many))\b")
_TURNS = re.compile(r"[,;] |\b(?:but|so|instead of|rather than)\b")


def available(scene: Scene) -> dict[str, Action]:
    return {
        name: action
        for name, action in scene.scenario.world.actions.items()
        if holds(action.when, scene.state)
    }


def taken_by(scene: Scene, line: Line) -> dict[str, float | None]:
    """Each action with its amount, if it has one. What is said in private is no move in the room."""
    found: dict[str, float | None] = {}
    for name, action in available(scene).items():
        here = (
            line.channel == "private" and line.reaches(action.private_to)
            if action.private_to
            else line.channel == "room"
        )
        if not here or line.pressed not in (None, name):
            continue
        if action.sets:
            amount = _amount(action, line)
            if amount is not None and scene.scenario.world.state[action.sets].allows(amount):
                found[name] = amount
        elif line.pressed or any(_mentions(action, part) for part in _meant(line.text)):
            found[name] = None
    return dict([*found.items()][:_MOST])


def _meant(text: str) -> list[str]:
    """In "We can't give 30%, but 15% works", only the second part."""
    parts = [part for clause in clauses(text) for part in _TURNS.split(plain(clause))]
    return [
        part for part in parts if not _DENIES.search(part.replace("why not", "").replace("why don't", ""))
    ]


def _mentions(action: Action, part: str) -> bool:
    """A word may go on, so that "invest" also finds "investor"."""
    return any(
        re.search((r"\b" if word[0].isalnum() else "") + re.escape(plain(word)), part)
        for word in action.words
    )


def _amount(action: Action, line: Line) -> float | None:
    """The last figure beside one of the action's words. "Why do you want 25%?" offers nothing."""
    unit, found = "|".join(re.escape(plain(word)) for word in action.words) or "(?!)", None
    for part in [plain(line.text)] if line.pressed else map(in_digits, _meant(line.text)):
        if line.pressed or not (
            seeks_information(part) or re.search(r"\b(?:grew|grow\w*|rose|fell|up by|you said)\b", part)
        ):
            for figure in _AMOUNT.finditer(part):
                beside = re.match(rf" ?(?:{unit})", part[figure.end() :]) or re.search(
                    rf"(?:{unit}) ?$", part[: figure.start()]
                )
                if beside or (line.pressed and found is None):
                    found = float(figure[1].replace(",", "")) * _SCALE.get(figure[2], 1)
    return found
