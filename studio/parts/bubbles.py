"""A conversation's lines, each marked with its channel."""

from collections.abc import Iterable

from studio.parts import literal
from tutor_core.language.transcript import NARRATOR
from tutor_core.practice.events import Line
from tutor_core.practice.scene import Scene, name_of
from tutor_core.scenario.schema import Scenario


def transcript(scene: Scene, own: str = "You") -> None:
    lines(scene.scenario, scene.lines, own)


def lines(scenario: Scenario, said: Iterable[Line], own: str = "You") -> None:
    for line in said:
        draw(scenario, line, own if line.by_learner else line.speaker)


def draw(scenario: Scenario, line: Line, speaker: str) -> None:
    if line.speaker == NARRATOR:
        literal.bubble("An unsigned note" if line.channel == "board" else "", line.text, "narrator")
        return
    if line.channel == "private" and line.audience:
        speaker += (
            f", in private to {name_of(scenario, line.audience[-1])}" if line.by_learner else ", in private"
        )
    elif line.channel == "board":
        speaker += ", unsigned on the board"
    aside = f"A stock line. {line.trouble or ''}".strip() if line.fallback else None
    literal.bubble(speaker, line.text, "own" if line.by_learner else "", aside)
