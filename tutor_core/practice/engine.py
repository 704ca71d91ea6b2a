"""One turn of a scene: the events that follow from a learner's line."""

import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

from tutor_core.errors import RehearseError
from tutor_core.language.transcript import MAX_LINE, MAX_TALK, NARRATOR, Speech, refuse_long
from tutor_core.llm.gateway import Gateway
from tutor_core.practice import reader, speakers, world_rules
from tutor_core.practice.actor import act
from tutor_core.practice.consequences import (
    ask_first,
    deeds_of,
    move_the_world,
    would_end_the_scene,
)
from tutor_core.practice.events import (
    Answered,
    Attempt,
    Beat,
    Deed,
    Ended,
    Event,
    Line,
    Read,
    Reading,
)
from tutor_core.practice.head_start import HeadStart
from tutor_core.practice.reply_buffer import Show, show_nothing
from tutor_core.practice.scene import all_lines, replay
from tutor_core.practice.stock_lines import SAID_IN_PRIVATE, care, stand_in
from tutor_core.translation import N_

MAX_UNANSWERED = 3
# Planning uses the CPU, so plan one turn at a time: the first can then reach the model sooner.
_PLANNING = threading.Lock()


def with_line(
    attempt: Attempt, text: str, speech: Speech | None = None, to: str = "", pressed: str | None = None
) -> Attempt:
    """The attempt with the learner's line added. Raises if the line is unusable or they cannot speak now."""
    # A lone surrogate cannot be written as UTF-8.
    text = text.encode(errors="replace").decode().strip()
    scene = replay(attempt)
    refuse_long(text, MAX_TALK if scene.awaits_talk else MAX_LINE)
    if scene.ended or scene.turns_left <= 0:
        raise RehearseError(N_("This conversation is over."))
    if scene.paused:
        raise RehearseError(N_("Your teacher has paused this conversation."))
    if len(scene.unanswered) >= MAX_UNANSWERED:
        raise RehearseError(N_("Please wait for a reply before you send more."))
    line = speakers.addressed_line(scene, text, to)
    if not line.text:
        raise RehearseError(N_("Write something first."))
    return attempt.then(line.model_copy(update={"speech": speech, "pressed": pressed}))


def with_action(attempt: Attempt, name: str, amount: float | None = None) -> Attempt:
    """Adds the line of an action chosen from the list, with its reading, so no reader is needed."""
    scene = replay(attempt)
    if not (action := scene.available_actions.get(name)):
        raise RehearseError(N_("You cannot do that now."))
    if action.sets and (amount is None or not scene.scenario.world.state[action.sets].allows(amount)):
        raise RehearseError(N_("That amount is not possible here."))
    deed = Deed(action=name, amount=amount if action.sets else None)
    said = with_line(attempt, scene.line_of(deed), to=action.private_to or "", pressed=name)
    return said.then(Read(line=said.events[-1].id, reading=Reading(actions=(deed,))))


def waiting(attempt: Attempt) -> list[Line]:
    """Every learner's lines that have not been answered, oldest first."""
    answered = {event.line for event in attempt.events if isinstance(event, Answered)}
    return [line for line in all_lines(attempt) if line.by_learner and line.id not in answered]


def answer(
    gateway: Gateway,
    attempt: Attempt,
    show: Show = show_nothing,
    adult: str | None = None,
    early: HeadStart | None = None,
) -> list[Event]:
    """Makes the events that answer the first waiting line. After a concern, the reply names `adult`."""
    line = waiting(attempt)[0]
    attempt = attempt.seen_from(line.who)
    if line.id not in attempt.readings:
        read = Read(line=line.id, reading=reader.read_line(gateway, attempt, line))
        return [read, *answer(gateway, attempt.then(read), show, adult)]
    scene = replay(attempt)
    if scene.reading(line).concern:
        beat = Beat(response="care", aim="listen")
        reply = Line(speaker=NARRATOR, text=care(adult), reply_to=line.id, audience=(scene.seat,), beat=beat)
        return [reply, Answered(line=line.id, counts=False)]
    if scene.ended and (scene.ended.ending or attempt.is_shared):
        return [Answered(line=line.id)]
    confirmed = scene.confirms(line)
    deeds = deeds_of(scene, line, confirmed)
    if deeds and not (confirmed or line.pressed) and would_end_the_scene(attempt, line, deeds):
        return ask_first(scene, line, deeds)
    events = _play_turn(gateway, attempt, line, deeds, show, early)
    if not deeds and line.channel == "private" and scene.reading(line).actions:
        events.append(Line(speaker=NARRATOR, text=SAID_IN_PRIVATE, reply_to=line.id, audience=(scene.seat,)))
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


def _make_replies(gateway: Gateway, parts: Sequence[speakers.Part], show: Show) -> list[Line]:
    """Makes each speaker's reply. Neither needs the other's words, so both are written at once."""
    with ThreadPoolExecutor(1) as pool:
        later = [pool.submit(act, gateway, *part) for part in parts[1:]]
        return [*(act(gateway, *part, show) for part in parts[:1]), *(one.result() for one in later)]


def _failed_to_word_challenge(attempt: Attempt, reply: Line) -> bool:
    beat = reply.beat
    return bool(
        reply.fallback
        and beat
        and beat.aim == "challenge"
        and beat.subject not in attempt.scenario.challenge_guides
    )


def _in_order(world: Sequence[Event], replies: Sequence[Line]) -> list[Event]:
    """Orders a turn's events: the response, the rules' events, the next question, and the narrator last."""
    asking = [reply for reply in replies if reply.beat and reply.beat.response == "join"]
    told = [
        event
        for event in world
        if isinstance(event, Ended) or (isinstance(event, Line) and event.speaker == NARRATOR)
    ]
    responding = [reply for reply in replies if reply not in asking]
    return [*responding, *(event for event in world if event not in told), *asking, *told]


def _play_turn(
    gateway: Gateway, attempt: Attempt, line: Line, deeds: Sequence[Deed], show: Show, early: HeadStart | None
) -> list[Event]:
    with _PLANNING:
        turn = world_rules.Turn(attempt, line)
        scene, heeded = move_the_world(turn, line, deeds)
        ended = any(isinstance(event, Ended) for event in turn.events)
        parts = [] if turn.silent or ended else speakers.parts(scene, line, turn.spoken, heeded=heeded)
    ready = early.reply_for(parts[0].direction, show) if early and parts else None
    replies = [ready] if ready else _make_replies(gateway, parts, show)
    if replies and _failed_to_word_challenge(attempt, replies[-1]):
        # Only a model can put this challenge into words, so the scene goes on without it.
        direction = speakers.parts(scene, line, turn.spoken, challenges=False)[-1].direction
        stock = {"text": stand_in(scene, direction), "beat": direction.beat}
        replies[-1] = replies[-1].model_copy(update=stock)
    events = _in_order(turn.events, replies)
    out_of_turns = scene.turns_left <= 0 and len(scene.unanswered) == 1
    if not ended and (out_of_turns or any(reply.beat and reply.beat.aim == "close" for reply in replies)):
        reason = "completed" if not scene.open_objectives else "turn_limit" if out_of_turns else "learner"
        events.append(Ended.model_validate({"reason": reason, "seat": scene.seat}))
    return events
