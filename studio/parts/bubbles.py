"""A conversation's lines, each marked with its channel."""

from collections.abc import Iterable

from studio.parts import literal
from studio.parts.language import _, retold
from studio.parts.literal import Bubble
from tutor_core.language.transcript import NARRATOR
from tutor_core.practice.events import Line
from tutor_core.practice.scene import Scene, name_of
from tutor_core.scenario.schema import Scenario


def transcript(scene: Scene, own: str = "") -> None:
    lines(scene.scenario, scene.lines, own)


def lines(scenario: Scenario, said: Iterable[Line], own: str = "") -> None:
    literal.bubbles(
        _bubble(scenario, line, (own or _("You")) if line.by_learner else line.speaker) for line in said
    )


def draw(scenario: Scenario, line: Line, speaker: str) -> None:
    literal.bubbles([_bubble(scenario, line, speaker)])


def _bubble(scenario: Scenario, line: Line, speaker: str) -> Bubble:
    if line.speaker == NARRATOR:
        # A learner in trouble must understand the reply, so it alone is translated.
        text = retold(line.text) if line.beat and line.beat.response == "care" else line.text
        return Bubble(_("An unsigned note") if line.channel == "board" else "", text, "narrator")
    if line.channel == "private" and line.audience and line.by_learner:
        speaker = _("{name}, in private to {other}", name=speaker, other=name_of(scenario, line.audience[-1]))
    elif line.channel == "private":
        speaker = _("{name}, in private", name=speaker)
    elif line.channel == "board":
        speaker = _("{name}, unsigned on the board", name=speaker)
    aside = f"{_('A stock line.')} {line.trouble or ''}".strip() if line.fallback else None
    return Bubble(speaker, line.text, "own" if line.by_learner else "", aside)
