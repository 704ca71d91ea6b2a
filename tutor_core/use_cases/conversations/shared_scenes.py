"""Use cases for a scene that classmates share. A character is the model's until someone takes the part."""

from datetime import timedelta
from typing import NamedTuple

from tutor_core.assessment.report import Report
from tutor_core.errors import RehearseError
from tutor_core.language.transcript import LEARNER
from tutor_core.learner.profile import Learner
from tutor_core.practice.events import ROOM, Attempt, Joined, Seat
from tutor_core.practice.scene import replay
from tutor_core.records import now
from tutor_core.translation import N_
from tutor_core.use_cases import homework, learners
from tutor_core.use_cases.conversations import turns
from tutor_core.use_cases.permissions import is_self, require
from tutor_core.use_cases.workspace import Workspace

_OPEN_FOR = timedelta(hours=2)


class Invitation(NamedTuple):
    attempt: str
    title: str
    host: str
    seat: str


def classmates(workspace: Workspace, learner: Learner) -> list[Learner]:
    require(is_self(workspace, learner.id))
    own = workspace.store.get(Learner, learner.id, learner.id)
    around = learners.in_class(workspace, own.class_id) if own.class_id else workspace.store.find(Learner)
    return [one for one in around if one.class_id == own.class_id and one.id != own.id]


def host(workspace: Workspace, learner: Learner, scenario_id: str) -> Attempt:
    """Starts a shared attempt that classmates can join, with this learner in the main part."""
    scenario = homework.playable(workspace, learner, scenario_id)
    if not scenario.seats:
        raise RehearseError(N_("This scenario has a part for one learner only."))
    _require_budget(workspace, learner)
    opened = Attempt.open(scenario, ROOM).then(Joined(seat=LEARNER, learner=learner.id))
    room = turns.begin(workspace, opened.model_copy(update={"owner": ROOM + opened.id}))
    workspace.store.put(Seat(id=room.id, owner=learner.id, seat=LEARNER))
    return room


def invitations(workspace: Workspace, learner: Learner) -> list[Invitation]:
    """The free parts in shared attempts that the learner's classmates are hosting."""
    store, found = workspace.store, []
    for other in classmates(workspace, learner):
        seats = {*store.groups(Seat, other.id)}
        for one in seats and seats - {*store.groups(Report, other.id)}:
            for room in store.find(Attempt, ROOM + one, one):
                if room.players.get(LEARNER) == other.id:
                    found += [
                        Invitation(one, room.scenario.title, other.name, seat)
                        for seat in _free_seats(room, learner)
                    ]
    return found


def join(workspace: Workspace, learner: Learner, attempt_id: str, seat: str) -> Attempt:
    """Gives the learner a free part in a classmate's attempt, and returns the attempt from that seat."""
    known = {one.id for one in classmates(workspace, learner)}
    _require_budget(workspace, learner)

    def seated(room: Attempt) -> Attempt:
        require(room.players.get(LEARNER) in known)
        if seat not in _free_seats(room, learner):
            raise RehearseError(N_("That part is not free now. You can start your own scene."))
        return room.then(Joined(seat=seat, learner=learner.id))

    room = workspace.store.update(Attempt, ROOM + attempt_id, attempt_id, seated)
    workspace.store.put(Seat(id=room.id, owner=learner.id, seat=seat))
    return room.seen_from(seat)


def _require_budget(workspace: Workspace, learner: Learner) -> None:
    """Raises if the learner is over budget. A shared attempt has its own, which must not add to theirs."""
    workspace.meter.admit(learner.id, workspace.gateway.require("actor"))


def _free_seats(room: Attempt, learner: Learner) -> list[str]:
    if replay(room).ended or now() - room.events[-1].at > _OPEN_FOR or learner.id in room.players.values():
        return []
    return [
        seat
        for seat in room.scenario.seats
        if seat not in room.players and not replay(room.seen_from(seat)).ended
    ]
