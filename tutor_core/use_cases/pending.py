"""Records of work that someone is waiting for, so that a server can finish it after a failure or restart."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from datetime import datetime, timedelta
from typing import ClassVar

from pydantic import Field

from tutor_core.practice.events import Attempt
from tutor_core.records import Frozen, Record, now
from tutor_core.scenario.draft import Order, Status
from tutor_core.scenario.schema import Scenario
from tutor_core.use_cases.workspace import Workspace


def next_try(tries: int = 0) -> datetime:
    """When to try again: after a minute at first, then twice as long each time, up to about an hour."""
    return now() + timedelta(minutes=2 ** min(tries, 6))


class PendingAttempt(Record):
    """Marks an attempt that may still need a reply, a check or a report. It has the same id and owner."""

    collection: ClassVar[str] = "pending_attempts"

    tries: int = 0
    not_before: datetime = Field(default_factory=next_try)


class Rewrite(Frozen):
    """A draft as its reviewer saw it, and what should change."""

    scenario: Scenario
    status: Status
    note: str = ""
    fields: tuple[str, ...] = ()
    """Those that the note is about. With none, the model works them out."""
    skills: tuple[str, ...] = ()
    """Targets that need more goals."""


class TryOut(Frozen):
    """A draft for a simulated learner to play."""

    draft: str


class PendingDraft(Record):
    """Drafts that are still to be written or tried. One that a learner asked for is owned by that learner."""

    collection: ClassVar[str] = "pending_drafts"

    work: Order | Rewrite | TryOut
    by: str
    started_by: str
    """The id of whoever asked."""
    at: datetime = Field(default_factory=now)
    count: int = 1
    written: int = 0
    error: str | None = None
    tries: int = 0
    not_before: datetime = Field(default_factory=next_try)


class PendingErasure(Record):
    """Learners whose records must go: their erasure has begun, or their enrolment has not finished."""

    collection: ClassVar[str] = "pending_erasures"

    learners: tuple[str, ...]


@contextmanager
def making_work(workspace: Workspace, attempt: Attempt) -> Iterator[None]:
    """Marks the attempt as pending, before a change that will need a reply, a check or a report."""
    with locked(workspace, attempt.id):
        # A mark that has been tried is made afresh, so that new work does not inherit its long wait.
        if all(mark.tries for mark in workspace.store.find(PendingAttempt, attempt.owner, attempt.id)):
            workspace.store.put(PendingAttempt(id=attempt.id, owner=attempt.owner))
        yield


def locked(workspace: Workspace, attempt_id: str) -> AbstractContextManager[object]:
    """The lock that keeps a mark from being removed just as new work is made."""
    return workspace.store.exclusive(f"pending-{attempt_id}")
