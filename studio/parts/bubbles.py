"""A conversation's lines, each marked with its channel."""

from collections.abc import Iterable

from studio.parts import literal
from studio.parts.language import _, retold
from tutor_core.language.transcript import NARRATOR
from tutor_core.practice.events import Line
from tutor_core.practice.scene import Scene, name_of
from tutor_core.scenario.schema import Scenario


def transcript(scene: Scene, own: str = "") -> None:
    lines(scene.scenario, scene.lines, own)


def lines(scenario: Scenario, said: Iterable[Line], own: str = "") -> None:
    for line in said:
        draw(scenario, line, (own or _("You")) if line.by_learner else line.speaker)


def draw(scenario: Scenario, line: Line, speaker: str) -> None:
    if line.speaker == NARRATOR:
        literal.bubble(_("An unsigned note") if line.channel == "board" else "", line.text, "narrator")
        return
    if line.channel == "private" and line.audience and line.by_learner:
        speaker = _("{name}, in private to {other}", name=speaker, other=name_of(scenario, line.audience[-1]))
    elif line.channel == "private":
        speaker = _("{name}, in private", name=speaker)
    elif line.channel == "board":
        speaker = _("{name}, unsigned on the board", name=speaker)
    aside = f"{_('A stock line.')} {line.trouble or ''}".strip() if line.fallback else None
    # A learner in trouble must understand this line, so it alone is translated.
    text = retold(line.text) if line.beat and line.beat.response == "care" else line.text
    literal.bubble(speaker, text, "own" if line.by_learner else "", aside)
