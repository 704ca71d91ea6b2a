"""One turn of a scene: the events that follow from a learner's line."""

import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

from tutor_core.errors import RehearseError
from tutor_core.language.embeddings import embed
from tutor_core.language.safety import unfit, worrying
from tutor_core.language.transcript import NARRATOR, Speech, refuse_long
from tutor_core.llm.gateway import Gateway
from tutor_core.practice import actions, speakers, world_rules
from tutor_core.practice.actor import Show, act, show_nothing
from tutor_core.practice.events import Answered, Attempt, Ended, Event, Line, ObjectiveMet
from tutor_core.practice.reading import is_withheld
from tutor_core.practice.scene import Scene, all_lines, replay
from tutor_core.practice.ticks import met_in_the_world, objectives_met
from tutor_core.scenario.logic import filled

MAX_UNANSWERED = 3
# Planning uses the CPU, so plan one turn at a time: the first can then reach the model sooner.
_PLANNING = threading.Lock()


def with_line(
    attempt: Attempt, text: str, speech: Speech | None = None, to: str = "", pressed: str | None = None
) -> Attempt:
    # A lone surrogate cannot be written as UTF-8.
    text = text.encode(errors="replace").decode().strip()
    refuse_long(text)
    scene = replay(attempt)
    if scene.ended or scene.turns_left <= 0:
        raise RehearseError("This conversation is over.")
    if scene.paused:
        raise RehearseError("Your teacher has paused this conversation.")
    if len(scene.unanswered) >= MAX_UNANSWERED:
        raise RehearseError("Please wait for a reply before you send more.")
    line = speakers.addressed_line(scene, text, to)
    if not line.text:
        raise RehearseError("Write something first.")
    if (scene.classmates or line.channel == "board") and scene.on_stage and (worrying(text) or unfit(text)):
        # Classmates must not read it, and a character must be there to answer it.
        line = line.model_copy(
            update={"channel": "private", "audience": (scene.seat, scene.on_stage[0].name)}
        )
    return attempt.then(line.model_copy(update={"speech": speech, "pressed": pressed}))


def with_action(attempt: Attempt, name: str, amount: float | None = None) -> Attempt:
    """The learner presses an action's button, and says its line."""
    scene = replay(attempt)
    if not (action := actions.available(scene).get(name)):
        raise RehearseError("You cannot do that now.")
    if action.sets and (amount is None or not scene.scenario.world.state[action.sets].allows(amount)):
        raise RehearseError("That amount is not possible here.")
    text = filled(
        action.line, scene.state | ({action.sets: amount} if action.sets and amount is not None else {})
    )
    return with_line(attempt, text, to=action.private_to or "", pressed=name)


def waiting(attempt: Attempt) -> list[Line]:
    """Every learner's lines that have not been answered, oldest first."""
    answered = {event.line for event in attempt.events if isinstance(event, Answered)}
    return [line for line in all_lines(attempt) if line.by_learner and line.id not in answered]


def answer(gateway: Gateway, attempt: Attempt, show: Show = show_nothing) -> list[Event]:
    """The events for the first line that is waiting."""
    line = waiting(attempt)[0]
    attempt = attempt.seen_from(line.who)
    embed(line.text)  # Planning needs it, and here it can run on another core.
    with _PLANNING:
        turn = world_rules.Turn(attempt, line)
        before = turn.scene
        if before.ended and (before.ended.ending or attempt.is_shared):
            return [Answered(line=line.id)]
        scene, heeded = _move_the_world(turn, before, line)
        ended = any(isinstance(event, Ended) for event in turn.events)
        quiet = (turn.silent or ended) and not worrying(line.text)
        parts = [] if quiet else speakers.parts(scene, line, turn.spoken, heeded=heeded)
    replies = _perform(gateway, parts, show)
    if replies and _lost_challenge(attempt, replies[-1]):
        # Only a model can put this challenge into words, so the scene goes on without it.
        direction = speakers.parts(scene, line, turn.spoken, challenges=False)[-1].direction
        replies[-1] = replies[-1].model_copy(update={"text": direction.authored, "beat": direction.beat})
    events = _in_order(turn.events, replies)
    out_of_turns = scene.turns_left <= 0 and len(scene.unanswered) == 1
    if not ended and (out_of_turns or any(reply.beat and reply.beat.aim == "close" for reply in replies)):
        reason = "completed" if not scene.open_objectives else "turn_limit" if out_of_turns else "learner"
        events.append(Ended.model_validate({"reason": reason, "seat": scene.seat}))
    return events


def with_answer(attempt: Attempt, events: list[Event]) -> Attempt:
    """Adds what `answer` gave, unless the line was undone or answered elsewhere in the meantime."""
    answered, lines = next(event.line for event in events if isinstance(event, Answered)), waiting(attempt)
    if not (own := [line for line in lines if line.id == answered]):
        return attempt
    # A line sent while the partner was closing still gets its reply.
    more = sum(line.who == own[0].who for line in lines) > 1
    return attempt.then(*(one for one in events if not (more and isinstance(one, Ended) and not one.ending)))


def was_steered(before: Attempt, now: Attempt) -> bool:
    """Whether a teacher has changed the world since, so that an answer must be made again."""
    return any(
        one.teacher and one.kind in ("change", "fired", "end") for one in now.events[len(before.events) :]
    )


def _move_the_world(turn: world_rules.Turn, scene: Scene, line: Line) -> tuple[Scene, bool]:
    """Adds the line's effects to the turn. Gives the scene to reply in, and whether a rule has replied."""
    taken = {} if is_withheld(line.text) else actions.taken_by(scene, line)
    turn.take(taken)
    heeded = bool(turn.spoken)
    met = [goal for goal, by in objectives_met(scene).items() if by == line]
    met += met_in_the_world(turn.scene, taken)
    turn.add(*(ObjectiveMet(objective=goal, line=line.id) for goal in met if goal not in scene.met))
    # The standing rules see this turn counted, but the director must still find its line unanswered.
    turn.add(Answered(line=line.id, actions=tuple(taken)))
    turn.run_standing_rules()
    turn.add(*(ObjectiveMet(objective=goal, line=line.id) for goal in met_in_the_world(turn.scene, taken)))
    turn.narrate()
    moved = turn.scene
    answered = {key: did for key, did in moved.actions.items() if key != line.id}
    return moved.model_copy(update={"actions": answered}), heeded


def _perform(gateway: Gateway, parts: Sequence[speakers.Part], show: Show) -> list[Line]:
    """Neither speaker needs the other's words, so the second is written while the first is."""
    with ThreadPoolExecutor(1) as pool:
        later = [pool.submit(act, gateway, *part) for part in parts[1:]]
        return [*(act(gateway, *part, show) for part in parts[:1]), *(one.result() for one in later)]


def _lost_challenge(attempt: Attempt, reply: Line) -> bool:
    beat = reply.beat
    return bool(
        reply.fallback
        and beat
        and beat.aim == "challenge"
        and beat.subject not in attempt.scenario.challenge_guides
    )


def _in_order(world: Sequence[Event], replies: Sequence[Line]) -> list[Event]:
    """Whoever responds, then what the rules had said, then whoever asks next, and the narrator last."""
    asking = [reply for reply in replies if reply.beat and reply.beat.response == "join"]
    told = [
        event
        for event in world
        if isinstance(event, Ended) or (isinstance(event, Line) and event.speaker == NARRATOR)
    ]
    responding = [reply for reply in replies if reply not in asking]
    return [*responding, *(event for event in world if event not in told), *asking, *told]
