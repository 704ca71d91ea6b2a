"""Starts a capable actor beside the reader, so that a learner waits for one call and not for two.

The actor is told where to lead if the line met the goal that was asked for, and where if not. Its words are held back
until the reading is stored, and are thrown away unless that shows an ordinary line and one of those two leads.
"""

import threading
from concurrent.futures import Executor

from tutor_core.jobs import Cancelled
from tutor_core.llm.gateway import Gateway
from tutor_core.practice import speakers, world_rules
from tutor_core.practice.actor import act
from tutor_core.practice.consequences import move_the_world
from tutor_core.practice.director import Direction
from tutor_core.practice.events import Attempt, Line, Read, Reading
from tutor_core.practice.reply_buffer import Show
from tutor_core.practice.scene import replay


class HeadStart:
    def __init__(self, pool: Executor, gateway: Gateway, part: speakers.Part) -> None:
        self._guess, self._lock = part.direction, threading.Lock()
        self._held: tuple[str, str] | None = None
        self._show: Show | None = None
        self._dropped = False
        self._reply = pool.submit(act, gateway, *part, self._hold)

    def reply_for(self, direction: Direction, show: Show) -> Line | None:
        """The reply, if it suits the direction that the real reading gave. It is shown from here on."""
        beat, reading = direction.beat, direction.reading
        leads = {(one.beat.aim, one.beat.subject) for one in (self._guess, self._guess.if_done) if one}
        is_ordinary = (
            beat.response in ("react", "answer") and reading.mood == "fine" and not reading.is_withheld
        )
        is_same = direction.line.id == self._guess.line.id and (beat.aim, beat.subject) in leads
        if self._dropped or not (
            is_ordinary and is_same and (reading.kind != "leaving" or beat.aim == "close")
        ):
            self.drop()
            return None
        with self._lock:
            self._show = show
            if self._held:
                show(*self._held)
        reply, self._dropped = self._reply.result(), True  # It is given once.
        # A stock line was chosen for the guess, so it does not take the real direction's name.
        return reply if reply.fallback else reply.model_copy(update={"beat": beat})

    def drop(self) -> None:
        self._dropped = True

    def _hold(self, speaker: str, text: str) -> None:
        with self._lock:
            if self._dropped:
                raise Cancelled
            self._held = speaker, text
            if self._show:
                self._show(speaker, text)


def begin(pool: Executor, gateway: Gateway, attempt: Attempt) -> HeadStart | None:
    """Starts the reply to the attempt's one unread line, where both models are capable and can work at once."""
    models = [gateway.routes[role].model for role in ("reader", "actor")]
    side_by_side = all(one and one.tier == "capable" and one.endpoint.preset.slots > 1 for one in models)
    if not (side_by_side and attempt.scenario.is_simple and len(attempt.unread) == 1):
        return None
    scene, (line,) = replay(attempt), attempt.unread
    if scene.ended or scene.unanswered != [line] or line == scene.talk:
        return None
    last = scene.beats[-1] if scene.beats else None
    asked = (
        next(iter(scene.open_objectives), None)
        if not last
        else last.subject
        if last.aim == "objective"
        else None
    )
    view, direction = _guessed(attempt, line, ())
    if asked and (if_done := _guessed(attempt, line, (asked,)).direction).beat != direction.beat:
        direction = direction.model_copy(update={"asked": asked, "if_done": if_done})
    return HeadStart(pool, gateway, speakers.Part(view, direction))


def _guessed(attempt: Attempt, line: Line, met: tuple[str, ...]) -> speakers.Part:
    reading = Reading(kind="question" if "?" in line.text else "answer", objectives=met)
    scene, _ = move_the_world(
        world_rules.Turn(attempt.then(Read(line=line.id, reading=reading)), line), line, ()
    )
    view, direction = speakers.parts(scene, line, [])[0]
    # A word or two may be a whole answer, which only the reading can tell.
    return speakers.Part(
        view, direction.model_copy(update={"beat": direction.beat.model_copy(update={"response": "react"})})
    )
