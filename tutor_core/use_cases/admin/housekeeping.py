"""What a server does with no page open: finishing stored work, sending alerts, and expiring transcripts."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from tutor_core.errors import RehearseError
from tutor_core.practice import engine
from tutor_core.practice.events import Attempt
from tutor_core.records import TRIALS, now
from tutor_core.storage.files import clear_leftovers
from tutor_core.use_cases import alerts, pending
from tutor_core.use_cases.authoring import draft_queue
from tutor_core.use_cases.classes import privacy
from tutor_core.use_cases.conversations import turns
from tutor_core.use_cases.pending import PendingAttempt, PendingDraft
from tutor_core.use_cases.permissions import require_admin
from tutor_core.use_cases.reports import building
from tutor_core.use_cases.workspace import Workspace

HOUR, _LOOK_EVERY, _ALERT_EVERY = 3600, 20, 60
_MOST_ATTEMPT_TRIES = 32
"""Just over a day, so that a new day's budget is reached. Then it waits for a restart, or for its page."""
_MOST_DRAFT_TRIES = 5
"""Each try may cost money. After these, a draft waits for a teacher to try it again."""


def start(workspace: Workspace) -> None:
    """Starts a thread for each task. They stop when the workspace closes."""
    started = iter([True])
    repeat(workspace, _LOOK_EVERY, lambda: finish_pending(workspace, at_once=next(started, False)))
    repeat(workspace, _ALERT_EVERY, lambda: alerts.send_waiting(workspace))
    repeat(workspace, HOUR, lambda: privacy.expire(workspace))
    repeat(workspace, HOUR, lambda: clear_leftovers(workspace.settings.home / "data", "**/.*.tmp"))


def repeat(workspace: Workspace, seconds: float, work: Callable[[], object]) -> None:
    """Runs `work` now and then at this interval, whatever goes wrong, until the workspace closes."""

    def loop() -> None:
        while not workspace.closing.is_set():
            with _logging_failures():
                work()
            workspace.closing.wait(seconds)

    threading.Thread(target=loop, daemon=True).start()


def finish_pending(workspace: Workspace, at_once: bool = False) -> None:
    """Starts the stored work whose next try is due or, with `at_once`, all of it."""
    require_admin(workspace)
    with _logging_failures():
        privacy.finish_erasures(workspace)
    for mark in workspace.store.find(PendingAttempt):
        if at_once or (mark.tries < _MOST_ATTEMPT_TRIES and mark.not_before <= now()):
            with _logging_failures():
                _finish_attempt(workspace, mark)
    for draft in workspace.store.find(PendingDraft):
        if draft.tries < _MOST_DRAFT_TRIES and (at_once or draft.not_before <= now()):
            with _logging_failures():
                draft_queue.resume(workspace, draft)


def _finish_attempt(workspace: Workspace, mark: PendingAttempt) -> None:
    with pending.locked(workspace, mark.id):
        found = workspace.store.find(Attempt, mark.owner, mark.id)
        parts = [attempt.seen_from(seat) for attempt in found for seat in attempt.players]
        unfinished = [part for part in parts if _has_work_left(workspace, part)]
        if not unfinished:
            workspace.store.remove(mark)
            return
        tried = {"tries": mark.tries + 1, "not_before": pending.next_try(mark.tries)}
        workspace.store.put(mark.model_copy(update=tried))
    turns.answer_in_background(workspace, unfinished[0], retry=True)  # It goes on to every player's report.


def _has_work_left(workspace: Workspace, attempt: Attempt) -> bool:
    return bool(attempt.unread or engine.waiting(attempt)) or (
        attempt.owner != TRIALS and building.has_work_left(workspace, attempt)
    )


@contextmanager
def _logging_failures() -> Iterator[None]:
    try:
        yield
    except RehearseError as error:
        logging.getLogger(__name__).warning("Background work will be tried again: %s", error)
    except Exception:
        logging.getLogger(__name__).exception("Background work failed, and will be tried again")
