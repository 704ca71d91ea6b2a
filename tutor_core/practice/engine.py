"""One turn of a scene: the events that follow from a learner's line."""

from tutor_core.errors import RehearseError
from tutor_core.language.transcript import LEARNER, refuse_long
from tutor_core.llm.gateway import Gateway
from tutor_core.practice.actor import Show, act
from tutor_core.practice.director import direct
from tutor_core.practice.events import Attempt, Ended, Event, Line, ObjectiveMet
from tutor_core.practice.objectives import met_by
from tutor_core.practice.scene import Scene, replay

MAX_UNANSWERED = 3


def with_line(attempt: Attempt, text: str) -> Attempt:
    # A lone surrogate cannot be written as UTF-8.
    text = text.encode(errors="replace").decode().strip()
    refuse_long(text)
    scene = replay(attempt)
    if not text:
        raise RehearseError("Write something first.")
    if scene.ended or scene.turns_left <= 0:
        raise RehearseError("This conversation is over.")
    if len(scene.unanswered) >= MAX_UNANSWERED:
        raise RehearseError("Please wait for a reply before you send more.")
    return attempt.then(Line(speaker=LEARNER, text=text))


def objectives_met(scene: Scene) -> dict[str, Line]:
    scenario = scene.scenario
    examples = {objective: scenario.guide(objective).examples for objective in scenario.objectives}
    found = zip(scenario.objectives, met_by(scenario.objectives, scene.turns(), examples), strict=True)
    return {objective: scene.lines[index] for objective, index in found if index is not None}


def answer(gateway: Gateway, attempt: Attempt, show: Show = lambda text: None) -> list[Event]:
    """The events for the first unanswered line."""
    scene = replay(attempt)
    line = scene.unanswered[0]
    ticks = [
        ObjectiveMet(objective=objective, line=line.id)
        for objective, by in objectives_met(scene).items()
        if by == line and objective not in scene.met
    ]
    scene = replay(attempt.then(*ticks))
    direction = direct(scene, line)
    events: list[Event] = [*ticks, act(gateway, scene, direction, show)]
    if direction.beat.aim == "close":
        events.append(Ended(reason="turn_limit" if scene.open_objectives else "completed"))
    return events


def with_answer(attempt: Attempt, events: list[Event]) -> Attempt:
    """Adds what `answer` gave, unless the line was undone or answered elsewhere in the meantime."""
    waiting = [line.id for line in replay(attempt).unanswered]
    reply = next(event for event in events if isinstance(event, Line))
    if reply.reply_to not in waiting:
        return attempt
    # A line sent while the scene was closing still gets its reply.
    return attempt.then(*(event for event in events if len(waiting) == 1 or not isinstance(event, Ended)))
