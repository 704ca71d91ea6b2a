"""Loads and changes stored attempts. One that classmates share is found through each learner's seat."""

from collections.abc import Callable, Collection

from tutor_core.assessment.report import Report
from tutor_core.learner.profile import Learner
from tutor_core.llm.gateway import Gateway
from tutor_core.llm.usage import key
from tutor_core.practice.events import ROOM, Attempt, Seat
from tutor_core.records import TRIALS
from tutor_core.use_cases import learners
from tutor_core.use_cases.permissions import is_self, may_read, require
from tutor_core.use_cases.workspace import Workspace


def load(workspace: Workspace, learner_id: str, attempt_id: str) -> Attempt:
    require(may_read(workspace, learner_id))
    for seat in workspace.store.find(Seat, learner_id, attempt_id):
        return workspace.store.get(Attempt, ROOM + attempt_id, attempt_id).seen_from(seat.seat)
    return workspace.store.get(Attempt, learner_id, attempt_id)


def ids_of(workspace: Workspace, learner_id: str) -> set[str]:
    require(may_read(workspace, learner_id))
    return {*workspace.store.groups(Attempt, learner_id), *workspace.store.groups(Seat, learner_id)}


def found(workspace: Workspace, learner_id: str, ids: Collection[str]) -> list[Attempt]:
    """The learner's attempts with these ids, leaving out any that are gone or damaged."""
    require(may_read(workspace, learner_id))
    store, seats = workspace.store, {*workspace.store.groups(Seat, learner_id)}
    return [attempt for one in {*ids} - seats for attempt in store.find(Attempt, learner_id, one)] + [
        attempt.seen_from(seat.seat)
        for one in seats.intersection(ids)
        for seat in store.find(Seat, learner_id, one)
        for attempt in store.find(Attempt, ROOM + one, one)
    ]


def unreported(workspace: Workspace, learner_id: str) -> list[Attempt]:
    return found(
        workspace, learner_id, ids_of(workspace, learner_id) - {*workspace.store.groups(Report, learner_id)}
    )


def latest(workspace: Workspace, attempt: Attempt) -> Attempt:
    require(may_read(workspace, attempt.learner))
    return workspace.store.get(Attempt, attempt.owner, attempt.id).seen_from(attempt.seat)


def change(workspace: Workspace, attempt: Attempt, how: Callable[[Attempt], Attempt]) -> Attempt:
    """Applies a change to the stored attempt, with no other writer in between. Only its learner may."""
    require(is_self(workspace, attempt.learner))
    return workspace.store.update(
        Attempt, attempt.owner, attempt.id, lambda stored: how(stored.seen_from(attempt.seat))
    )


def count(workspace: Workspace, attempt: Attempt, **counts: float) -> None:
    """Adds to its scenario's counters. Test plays are left out."""
    if attempt.owner != TRIALS:
        scenario = attempt.scenario
        workspace.meter.count({key(name, scenario.id, scenario.level): n for name, n in counts.items()})


def gateway(workspace: Workspace, attempt: Attempt, own: bool = False) -> Gateway:
    """A gateway that hides the players' names. Traces go with the attempt or, if `own`, with the learner."""
    players = [one for player in attempt.players.values() for one in workspace.store.find(Learner, player)]
    return learners.hiding(workspace, players).about(attempt.learner if own else attempt.owner, attempt.id)
