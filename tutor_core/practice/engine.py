"""One turn of a scene: the events that follow from a learner's line."""

from collections.abc import Iterator

from tutor_core.errors import RehearseError
from tutor_core.language.facts import asked_facts
from tutor_core.language.instructions import read
from tutor_core.language.topics import topic_words
from tutor_core.language.transcript import LEARNER, Turn, refuse_long
from tutor_core.language.words import words
from tutor_core.llm.gateway import Gateway
from tutor_core.practice.actor import Show, act
from tutor_core.practice.director import direct
from tutor_core.practice.events import Attempt, Ended, Event, Line, ObjectiveMet
from tutor_core.practice.objectives import met_by
from tutor_core.practice.reading import is_order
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
    turns = [
        turn.model_copy(update={"text": ""}) if turn.by_learner and is_order(turn.text) else turn
        for turn in scene.turns()
    ]
    found = zip(scenario.objectives, met_by(scenario.objectives, turns, examples), strict=True)
    met = {objective: index for objective, index in found if index is not None}
    for objective, index in _asked_another_way(scene, turns):
        met[objective] = min(index, met.get(objective, index))
    return {objective: scene.lines[index] for objective, index in met.items()}


def _asked_another_way(scene: Scene, turns: list[Turn]) -> Iterator[tuple[str, int]]:
    """ "When does it arrive?" meets "Ask how long it takes", since the same fact answers both."""
    facts = scene.scenario.partner.facts
    aims = [aim for aim in map(read, scene.scenario.objectives) if aim.mode == "ask"]
    wanted = {aim.text: set(asked_facts(f"{aim.gist}?", facts)) for aim in aims}
    for index, turn in enumerate(turns):
        if turn.by_learner and words(turn.text) != words(prompt := scene.prompt_for(scene.lines[index])):
            asked = asked_facts(turn.text, facts, prompt) if topic_words(turn.text) else []
            yield from ((objective, index) for objective in wanted if wanted[objective].intersection(asked))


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
    reply = act(gateway, scene, direction, show)
    if (
        reply.fallback
        and direction.beat.aim == "challenge"
        and direction.beat.subject not in scene.scenario.challenge_guides
    ):
        # Only a model can put this challenge into words, so the scene goes on without it.
        direction = direct(scene, line, challenges=False)
        reply = reply.model_copy(update={"text": direction.authored, "beat": direction.beat})
    events: list[Event] = [*ticks, reply]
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
