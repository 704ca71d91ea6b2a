"""Brings stored data up to today's format. This is the only place where migrations run."""

from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path

from tutor_core.learner.profile import Learner
from tutor_core.records import DATA_FORMAT, DataFormat, NewerFormat, now
from tutor_core.settings import Settings
from tutor_core.storage.store import parse
from tutor_core.use_cases import attempts
from tutor_core.use_cases.admin import backup
from tutor_core.use_cases.pending import PendingAttempt
from tutor_core.use_cases.workspace import Workspace


def open_workspace(settings: Settings) -> Workspace:
    """Opens the workspace. Data in an older format is backed up, then migrated."""
    with ExitStack() as unless_it_works:
        workspace = unless_it_works.enter_context(Workspace(settings))
        if _stored_format(workspace) < DATA_FORMAT:
            with workspace.store.exclusive("migration"):
                if (stored := _stored_format(workspace)) < DATA_FORMAT:  # Another server may have been first.
                    backup.save_before(workspace, "upgrade")
                    _migrate(workspace, stored)
        unless_it_works.pop_all()
    return workspace


def restore(workspace: Workspace, path: Path) -> backup.Restored:
    """Restores a backup, and migrates it if it is in an older format."""
    restored = backup.restore(workspace, path)
    _migrate(workspace, restored.format)
    return restored


def _stored_format(workspace: Workspace) -> int:
    store = workspace.store
    for mark in store.find(DataFormat):
        return mark.format
    formats = set()
    for stored in store.dump():  # With no mark, the data is from format 1, or from a new installation.
        with suppress(NewerFormat):
            kind = backup.KINDS.get(stored.collection)
            if record := kind and parse(kind, stored.body, stored.place):
                formats.add(record.format)
    if formats == {DATA_FORMAT}:
        store.put(DataFormat())
    return min(formats, default=DATA_FORMAT)


def _migrate(workspace: Workspace, stored: int) -> None:
    for version in range(stored + 1, DATA_FORMAT + 1):
        _STEPS[version](workspace)
    if stored < DATA_FORMAT:
        workspace.store.put(DataFormat())


def _to_format_2(workspace: Workspace) -> None:
    for learner_id in workspace.store.owners(Learner):
        with suppress(NewerFormat):  # One such record must not keep the whole school closed.
            for attempt in attempts.unreported(workspace, learner_id):
                workspace.store.put(PendingAttempt(id=attempt.id, owner=attempt.owner, not_before=now()))


# A step may be cut short and run again, so it must leave alone what it has already changed.
_STEPS: dict[int, Callable[[Workspace], None]] = {2: _to_format_2}
