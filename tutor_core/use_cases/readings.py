"""Has each new line of an attempt read, and stores the reading."""

from functools import partial

from tutor_core.learner.concern import Concern
from tutor_core.practice import reader
from tutor_core.practice.events import Attempt, Line, Read
from tutor_core.use_cases import attempts, concerns
from tutor_core.use_cases.workspace import Workspace


def read_new_lines(workspace: Workspace, attempt: Attempt) -> Attempt:
    """Reads every line that has no reading, whoever said it, and returns the attempt as it then is."""
    if not (attempt := attempts.latest(workspace, attempt)).unread:
        return attempt
    with workspace.store.exclusive(f"read-{attempt.id}"):
        while unread := (attempt := attempts.latest(workspace, attempt)).unread:
            line = unread[0]
            reading = reader.read_line(attempts.gateway(workspace, attempt), attempt, line)
            if reading.is_for_staff and line.who in attempt.players:
                # The flag goes first. If it cannot be stored, the line stays unread and is read again.
                concerns.flag(workspace, _concern(attempt, line, urgent=reading.concern))
            read = Read(line=line.id, reading=reading, at=line.at)  # Reading an old line is no new activity.
            workspace.store.update(Attempt, attempt.owner, attempt.id, partial(_with, read))
    return attempt


def _with(read: Read, attempt: Attempt) -> Attempt:
    return attempt.then(read)


def _concern(attempt: Attempt, line: Line, urgent: bool) -> Concern:
    return Concern(
        id=line.id,
        owner=attempt.players[line.who],
        at=line.at,
        text=line.text,
        place="conversation",
        attempt=attempt.id,
        urgent=urgent,
    )
