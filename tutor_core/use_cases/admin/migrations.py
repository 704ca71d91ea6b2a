"""Brings stored data up to today's format. This is the only place where migrations run."""

from collections.abc import Callable
from contextlib import ExitStack, suppress
from datetime import timedelta
from pathlib import Path

from tutor_core.assessment.report import Report
from tutor_core.language.reader.traits import Kind
from tutor_core.language.sentence_form import asks
from tutor_core.learner.concern import Concern
from tutor_core.learner.profile import Learner
from tutor_core.learner.remarks import Remark
from tutor_core.practice import engine
from tutor_core.practice.events import Answered, Attempt, Deed, Event, Line, ObjectiveMet, Read, Reading
from tutor_core.practice.scene import replay
from tutor_core.records import DATA_FORMAT, DataFormat, NewerFormat, now
from tutor_core.settings import Settings
from tutor_core.storage.store import Damaged, parse
from tutor_core.use_cases import attempts, learners
from tutor_core.use_cases.admin import backup
from tutor_core.use_cases.pending import PendingAttempt
from tutor_core.use_cases.workspace import Workspace

_STILL_WANTED = timedelta(days=1)


def open_workspace(settings: Settings) -> Workspace:
    """Opens the workspace. Data in an older format is backed up, then migrated."""
    with ExitStack() as unless_it_works:
        workspace = unless_it_works.enter_context(Workspace(settings))
        backup.finish_restoring(workspace)
        if _stored_format(workspace) < DATA_FORMAT:
            with workspace.store.exclusive("migration"):
                if (stored := _stored_format(workspace)) < DATA_FORMAT:  # Another server may have been first.
                    backup.save_before(workspace, "upgrade", stored)
                    _migrate(workspace, stored)
        unless_it_works.pop_all()
    return workspace


def restore(workspace: Workspace, path: Path) -> backup.Restored:
    """Restores a backup, and migrates it if it is in an older format."""
    restored = backup.restore(workspace, path)
    _migrate(workspace, _stored_format(workspace))
    _mark_unfinished_work(workspace)  # A backup from the middle of a lesson may have missed a mark.
    return restored


def _stored_format(workspace: Workspace) -> int:
    store = workspace.store
    for mark in store.find(DataFormat):
        return mark.version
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
    """Format 2 has readings, records of concerns, a list in each class, and marks on unfinished work."""
    store = workspace.store
    for owner in store.owners(Attempt):
        for attempt_id in store.groups(Attempt, owner):
            with suppress(NewerFormat, Damaged):  # One such record must not keep the whole school closed.
                store.update(Attempt, owner, attempt_id, _with_readings)
    _mark_unfinished_work(workspace)
    for owner in store.owners(Learner):
        with suppress(NewerFormat):
            for stay in (stay for learner in store.find(Learner, owner) for stay in learner.stays):
                learners.list_in_class(workspace, stay.class_id, [owner])
    for learner_id in store.owners(Remark):
        for attempt_id in store.groups(Remark, learner_id):
            with suppress(NewerFormat):
                _copy_flags(workspace, learner_id, attempt_id)


def _mark_unfinished_work(workspace: Workspace) -> None:
    store = workspace.store
    for owner in store.owners(Attempt):
        for attempt_id in {*store.groups(Attempt, owner)} - {
            *store.groups(Report, owner),
            *store.groups(PendingAttempt, owner),
        }:
            with suppress(NewerFormat, Damaged):
                attempt = store.get(Attempt, owner, attempt_id)
                reported = all(store.find(Report, player, attempt.id) for player in attempt.players.values())
                # Answering a line that was abandoned weeks ago would bring its attempt back to life.
                is_wanted = attempt.unread or engine.waiting(attempt)
                if not reported and (
                    replay(attempt).ended or (is_wanted and now() - attempt.events[-1].at < _STILL_WANTED)
                ):
                    store.put(PendingAttempt(id=attempt.id, owner=owner, not_before=now()))


def _with_readings(attempt: Attempt) -> Attempt:
    """Gives each line that was answered the reading that it was acted on with."""
    events, unread = attempt.events, {line.id for line in attempt.unread}
    responses = {(one.reply_to, one.beat.response) for one in events if isinstance(one, Line) and one.beat}
    answered = {one.line: one.actions for one in events if isinstance(one, Answered)}
    upgraded: list[Event] = []
    for event in events:
        upgraded.append(event)
        if isinstance(event, Line) and event.id in unread and event.id in answered:
            kind: Kind = "question" if asks(event.text) else "answer"
            reading = Reading(
                kind="order" if (event.id, "return") in responses else kind,
                concern=(event.id, "care") in responses,
                objectives=tuple(
                    one.objective for one in events if isinstance(one, ObjectiveMet) and one.line == event.id
                ),
                actions=tuple(Deed(action=name) for name in answered[event.id]),
            )
            upgraded.append(Read(id=f"{event.id}-read", line=event.id, reading=reading, at=event.at))
    return attempt.model_copy(update={"events": tuple(upgraded)})


def _copy_flags(workspace: Workspace, learner_id: str, attempt_id: str) -> None:
    """In format 1 a flag was a remark, and a later remark of the kind `seen` cleared it."""
    remarks = workspace.store.find(Remark, learner_id, attempt_id)
    for flag in remarks:
        if flag.kind != "worry" or workspace.store.find(Concern, learner_id, flag.subject):
            continue
        found = attempts.found(workspace, learner_id, [attempt_id])
        texts = [
            one.text
            for attempt in found
            for one in attempt.events
            if isinstance(one, Line) and one.id == flag.subject
        ]
        # Rude lines were flagged in the same way, but were not answered as a concern.
        only_rude = any(
            not attempt.readings.get(flag.subject, Reading(concern=True)).concern for attempt in found
        )
        workspace.store.put(
            Concern(
                id=flag.subject,
                owner=learner_id,
                at=flag.at,
                text=next(iter(texts), "(The conversation could not be read.)"),
                place="conversation",
                attempt=attempt_id,
                urgent=not only_rude,
                seen_by=next(
                    (one.by or "a teacher" for one in remarks if one.kind == "seen" and one.at > flag.at),
                    None,
                ),
            )
        )


# A step may be cut short and run again, so it must leave alone what it has already changed.
_STEPS: dict[int, Callable[[Workspace], None]] = {2: _to_format_2}
