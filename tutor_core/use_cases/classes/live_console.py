"""Use cases for the live console. Whatever a teacher does there is an event in the attempt."""

from collections.abc import Callable, Sequence
from datetime import timedelta
from typing import Literal, NamedTuple

from tutor_core.errors import RehearseError
from tutor_core.language.transcript import refuse_long
from tutor_core.learner.profile import Learner
from tutor_core.practice.events import Attempt, Help, Paused
from tutor_core.practice.scene import Scene, replay
from tutor_core.practice.world_rules import Turn
from tutor_core.records import now
from tutor_core.scenario.logic import Value
from tutor_core.school.classes import LESSON
from tutor_core.use_cases import attempts, concerns, pending
from tutor_core.use_cases.classes import rosters
from tutor_core.use_cases.permissions import require, teaches
from tutor_core.use_cases.reports import building
from tutor_core.use_cases.workspace import Workspace

Sign = Literal["flagged", "frustrated", "confused", "stuck", "idle", "paused"]
IDLE = timedelta(minutes=2)
_URGENCY: tuple[Sign | None, ...] = ("flagged", "frustrated", "confused", "stuck", "idle", None, "paused")


class Running(NamedTuple):
    learner: Learner
    attempt: Attempt
    scene: Scene
    signs: tuple[Sign, ...]


def running(workspace: Workspace, class_id: str) -> list[Running]:
    """The class's attempts in progress, those that need the teacher first. Paused ones stay listed."""
    found = []
    for learner in rosters.members(workspace, class_id):
        for attempt in attempts.unreported(workspace, learner.id):
            scene = replay(attempt)
            if not scene.ended and (scene.paused or now() - attempt.events[-1].at < LESSON):
                found.append(Running(learner, attempt, scene, _signs(workspace, attempt, scene)))
    return sorted(
        found, key=lambda one: (_URGENCY.index(next(iter(one.signs), None)), one.learner.name, one.attempt.id)
    )


def watch(workspace: Workspace, learner_id: str, attempt_id: str) -> Attempt:
    require(teaches(workspace, learner_id))
    return attempts.load(workspace, learner_id, attempt_id)


def pause(workspace: Workspace, chosen: Sequence[Attempt], paused: bool = True) -> None:
    """Pauses the chosen attempts or, with `paused` false, resumes them."""

    def act(turn: Turn) -> None:
        if turn.scene.paused != paused:
            turn.add(Paused(paused=paused))

    for attempt in chosen:
        _act(workspace, attempt, act)


def pause_class(workspace: Workspace, class_id: str, paused: bool = True) -> None:
    """Pauses or resumes everyone in the class, and any conversation that starts during the lesson."""
    rosters.change(workspace, class_id, paused=now() if paused else None)
    pause(workspace, [one.attempt for one in running(workspace, class_id)], paused)


def send_hint(workspace: Workspace, chosen: Sequence[Attempt], text: str) -> None:
    """Shows the teacher's hint to the learner in each of the chosen attempts."""
    hint = _typed(text)
    if not chosen:
        raise RehearseError("Nobody is practising now, so the hint was not sent.")
    for attempt in chosen:
        _act(
            workspace,
            attempt,
            lambda turn: turn.add(Help(seat=turn.scene.seat, tool="teacher", text=hint, offered=(hint,))),
        )


def announce(workspace: Workspace, attempt: Attempt, text: str) -> None:
    """Has the narrator say the teacher's words in the scene. The characters hear them too."""
    _act(workspace, attempt, lambda turn: turn.announce(_typed(text)))


def inject(workspace: Workspace, attempt: Attempt, event: str) -> None:
    if event not in attempt.scenario.world.events:
        raise RehearseError("This scenario has no such event.")
    _act(workspace, attempt, lambda turn: turn.happen(event))


def set_state(workspace: Workspace, attempt: Attempt, name: str, value: Value) -> None:
    variable = attempt.scenario.world.state.get(name)
    if not (variable and variable.allows(value)):
        raise RehearseError("That value is not possible here.")
    _act(workspace, attempt, lambda turn: turn.set(name, value))


def _act(workspace: Workspace, attempt: Attempt, act: Callable[[Turn], None]) -> None:
    require(teaches(workspace, attempt.learner))

    def change(stored: Attempt) -> Attempt:
        turn = Turn(stored.seen_from(attempt.seat), teacher=workspace.viewer.name)
        if turn.scene.ended:
            return stored
        act(turn)
        turn.end_if_due()
        return stored.then(*turn.events)

    with pending.making_work(workspace, attempt):  # It may end the scene.
        changed = workspace.store.update(Attempt, attempt.owner, attempt.id, change).seen_from(attempt.seat)
    if replay(changed).ended:
        building.finish_for_everyone(workspace, changed)


def _typed(text: str) -> str:
    refuse_long(text)
    if not text.strip():
        raise RehearseError("Write something first.")
    return text.strip()


def _signs(workspace: Workspace, attempt: Attempt, scene: Scene) -> tuple[Sign, ...]:
    recent = scene.learner_lines[-3:]
    moved = any(line in scene.met.values() or scene.actions.get(line.id) for line in recent)
    asked = [one for one in scene.help.get(None, ()) if one.tool != "teacher"]
    last = max(event.at for event in attempt.events if not event.teacher or isinstance(event, Paused))
    mood = scene.reading(recent[-1]).mood if recent else "fine"
    signs: dict[Sign, bool] = {
        "flagged": bool(concerns.unseen(workspace, attempt.learner, attempt.id)),
        "frustrated": mood == "frustrated",
        "confused": mood == "confused",
        "stuck": len(asked) >= 3 or (len(recent) == 3 and not moved and bool(scene.open_objectives)),
        "idle": not (scene.paused or scene.unanswered) and now() - last > IDLE,
        "paused": scene.paused,
    }
    return tuple(sign for sign, shows in signs.items() if shows)
