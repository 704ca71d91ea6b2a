"""Use cases that cover everything about a learner: export, erasure and expiry."""

import json
import shutil
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any, Literal
from zipfile import BadZipFile, ZipFile

from tutor_core.assessment.examiner import Anchor
from tutor_core.assessment.report import Report, without_quotations
from tutor_core.downloads import DownloadFailed
from tutor_core.errors import RehearseError
from tutor_core.language.words import counted
from tutor_core.learner.can_do import CanDoRuling, Sample
from tutor_core.learner.concern import Concern
from tutor_core.learner.notebook import Card
from tutor_core.learner.profile import Learner, Profile
from tutor_core.learner.recording import Recording
from tutor_core.learner.reflection import PeerNote, Reflection
from tutor_core.learner.remarks import Remark, needs
from tutor_core.learner.results import Result
from tutor_core.llm.trace import Trace
from tutor_core.llm.usage import Usage
from tutor_core.practice.erasure import without
from tutor_core.practice.events import Attempt, Seat
from tutor_core.practice.scene import replay
from tutor_core.records import NOBODY, TRIALS, DataFormat, Record, now
from tutor_core.scenario.course import SavedCourse
from tutor_core.scenario.draft import Order
from tutor_core.school.accounts import Account, Pass, SetupCode, SignIn
from tutor_core.school.classes import SchoolClass
from tutor_core.school.homework import Allowance, Assignment
from tutor_core.use_cases import achievements, attempts, homework, learners, readings
from tutor_core.use_cases.classes import rosters
from tutor_core.use_cases.classes.throttle import Tries
from tutor_core.use_cases.library import Decision, Revision
from tutor_core.use_cases.pending import PendingAttempt, PendingDraft, PendingErasure
from tutor_core.use_cases.permissions import may_read, require, require_admin, teaches
from tutor_core.use_cases.reports import building
from tutor_core.use_cases.reports.line_checks import LineCheck
from tutor_core.use_cases.shelves import Shelved
from tutor_core.use_cases.workspace import Workspace

SCHOOL_DAYS = 30
# Every kind of record that a learner can own, and what expiry does to it. The learner's own record is last,
# so that an erasure that was cut short can be run again.
PERSONAL: dict[
    type[Record], Literal["deleted", "deleted once seen", "deleted unless asked for", "emptied", "kept"]
] = {
    SignIn: "kept",
    Pass: "kept",
    Attempt: "deleted",
    PendingAttempt: "deleted",
    PendingDraft: "kept",
    Seat: "deleted",
    Reflection: "deleted",
    PeerNote: "deleted",
    LineCheck: "deleted",
    Recording: "deleted",
    Trace: "deleted",
    Anchor: "deleted",
    Report: "emptied",
    Remark: "emptied",
    Concern: "deleted once seen",
    Result: "kept",
    CanDoRuling: "kept",
    Sample: "deleted unless asked for",
    Card: "kept",
    Assignment: "kept",
    Allowance: "kept",
    Usage: "kept",
    Learner: "kept",
}
# A decision's origin can point at a learner, so export and erasure look there too.
IMPERSONAL: tuple[type[Record], ...] = (
    DataFormat,
    Account,
    SetupCode,
    Tries,
    SchoolClass,
    Decision,
    Revision,
    Shelved,
    SavedCourse,
    PendingErasure,
)
_SECRET: dict[type[Record], set[str]] = {Pass: {"start", "hash"}, SignIn: {"id"}}
EXPORT_FORMAT = 1
_AUTOMATIC = "before-*.zip"


def keep_days(workspace: Workspace, learner: Learner | None = None) -> int | None:
    """How long transcripts stay, or None for as long as the user likes."""
    kind = learner.kind if learner else workspace.settings.mode
    if kind == "sample":
        return None
    return workspace.settings.keep_days or (SCHOOL_DAYS if kind == "school" else None)


def export(workspace: Workspace, learner: Learner) -> dict[str, Any]:
    """Everything stored about a learner, ready for JSON. The same data always gives the same export."""
    require(may_read(workspace, learner.id))
    found: dict[str, Any] = {"format": EXPORT_FORMAT, "name": learner.name}
    # The record of a group scene holds its secrets and rules, so its player gets it once it has ended.
    going = [] if teaches(workspace, learner.id) else attempts.unreported(workspace, learner.id)
    hidden = {one.id for one in going if not (one.scenario.is_simple or replay(one).ended)}
    for kind in PERSONAL:
        records = sorted(workspace.store.find(kind, learner.id), key=lambda record: (record.group, record.id))
        records = [one for one in records if kind not in (Attempt, Trace) or one.group not in hidden]
        found[kind.collection] = [one.model_dump(mode="json", exclude=_SECRET.get(kind)) for one in records]
    found["shared_scenes"] = {
        attempt.id: [line.model_dump(mode="json") for line in replay(attempt).own_part().lines]
        for attempt in _shared(workspace, learner.id)
    }
    found["notes_from_classmates"] = [
        note.text for room in _shared(workspace, learner.id) for note in _notes_to(workspace, room)
    ]
    found["draft_evidence"] = [
        {"scenario": scenario, **origin.share_of(learner.id)}
        for scenario, origin in workspace.library.origins()
        if origin.mentions(learner.id)
    ]
    found["cases"] = [
        json.loads(path.read_bytes()) for path in sorted(_cases(workspace, learner.id).glob("*.json"))
    ]
    return found


def erase(workspace: Workspace, learner: Learner) -> None:
    """Deletes everything about a learner, including their lines in shared attempts.

    If it is cut short, `finish_erasures` does the rest.
    """
    require(teaches(workspace, learner.id))
    mark = PendingErasure(learners=(learner.id,))
    with suppress(RehearseError):  # On a full disk, erasing may be how to make room.
        workspace.store.put(mark)
    if learner.kind != "sample":
        _delete_automatic_backups(workspace, learner.id)
    _erase(workspace.in_background(), learner.id)
    workspace.store.delete(PendingErasure, NOBODY, mark.id)


@contextmanager
def erased_unless_finished(workspace: Workspace, added: Sequence[Learner]) -> Iterator[None]:
    """Makes adding these learners all or nothing, even if the process is killed. The caller holds `learners`."""
    workspace.store.put(mark := PendingErasure(learners=tuple(one.id for one in added)))
    try:
        yield
    except RehearseError:
        for learner in added:  # Deleting works on a full disk.
            workspace.store.delete(Pass, learner.id)
            workspace.store.delete(Learner, learner.id)
        raise
    workspace.store.delete(PendingErasure, NOBODY, mark.id)


def finish_erasures(workspace: Workspace) -> None:
    require_admin(workspace)
    if workspace.store.find(PendingErasure):
        with workspace.store.exclusive("learners"):  # An enrolment that is under way holds it.
            for mark in workspace.store.find(PendingErasure):
                for learner_id in mark.learners:
                    _erase(workspace, learner_id)
                workspace.store.remove(mark)


def _erase(workspace: Workspace, learner_id: str) -> None:
    store, ids = workspace.store, attempts.ids_of(workspace, learner_id)
    # Work in progress would write its last records after the erasure. Another server's is waited for.
    workspace.jobs.stop([learner_id, *ids])
    with ExitStack() as held:
        for attempt_id in sorted(
            {*store.groups(PendingAttempt, learner_id), *store.groups(Seat, learner_id)}
        ):
            for work in ("reply", "check", "read"):
                held.enter_context(store.exclusive(f"{work}-{attempt_id}"))
        for room in _shared(workspace, learner_id):
            _erase_from_shared(workspace, room)
        with store.exclusive("library"):
            workspace.library.forget(learner_id)
        _erase_from_orders(workspace, learner_id)
        shutil.rmtree(_cases(workspace, learner_id), ignore_errors=True)
        held.enter_context(store.exclusive(f"usage-{learner_id}"))
        for kind in PERSONAL:
            store.delete(kind, learner_id)
    for one in store.find(SchoolClass):
        if learner_id in one.learners:
            learners.list_in_class(workspace, one.id, gone=learner_id)
    if workspace.reply_cache:
        workspace.reply_cache.clear()


def _delete_automatic_backups(workspace: Workspace, learner_id: str) -> None:
    """Deletes those that hold the learner. Nobody asked for them, so nobody would think to."""
    for path in workspace.settings.backups.glob(_AUTOMATIC):
        with suppress(OSError, KeyError, BadZipFile):
            with ZipFile(path) as zipped:
                holds = f'"{learner_id}"'.encode() in zipped.read(f"records/{Learner.collection}.jsonl")
            if holds:
                path.unlink()


def erase_class(workspace: Workspace, class_id: str) -> None:
    for learner in rosters.members(workspace, class_id):
        erase(workspace, learner)
    for kind in (Assignment, Allowance):  # Those of learners who have moved on, too.
        for one in workspace.store.find(kind, None, class_id):
            workspace.store.remove(one)
    workspace.store.delete(SchoolClass, NOBODY, class_id)


def expire(
    workspace: Workspace, days: int | None = None, sample: bool = False, at: datetime | None = None
) -> int:
    """Deletes old transcripts and counts the attempts. `days` overrides each learner's own period."""
    require_admin(workspace)
    at, count, failures = at or now(), 0, []
    for learner in learners.everyone(workspace):
        if period := (days if sample or learner.kind != "sample" else None) or keep_days(workspace, learner):
            try:
                count += _expire_learner(workspace, learner, at - timedelta(period))
            except RehearseError as error:  # One unreadable file must not stop the others expiring.
                failures.append(error)
    if period := days or keep_days(workspace):
        for owner in (NOBODY, TRIALS):
            _expire_texts(workspace, owner, at - timedelta(period))
        for path in workspace.settings.backups.glob(_AUTOMATIC):  # Automatic backups expire too.
            if path.stat().st_mtime < (at - timedelta(period)).timestamp():
                path.unlink()
    if failures:
        raise RehearseError(
            f"The conversations of {counted(len(failures), 'learner')} could not expire. {failures[0]}"
        )
    return count


def expiring(workspace: Workspace, profile: Profile) -> list[Result]:
    """The learner's conversations whose words will be deleted within a week."""
    require(may_read(workspace, profile.learner.id))
    if not (days := keep_days(workspace, profile.learner)):
        return []
    soon = [
        one
        for one in profile.results
        if one.lines and not one.expired and one.at < now() - timedelta(days - 7)
    ]
    held = _held_attempts(workspace, profile.learner.id) if soon else set()
    return [one for one in soon if one.id not in held]


def _expire_learner(workspace: Workspace, learner: Learner, cutoff: datetime) -> int:
    store = workspace.store
    shared = [
        one for one in _shared(workspace, learner.id) if (replay(one).ended or one.events[-1]).at < cutoff
    ]
    for attempt in _old_attempts(workspace, learner.id, cutoff) + shared:
        if store.find(PendingAttempt, attempt.owner, attempt.id):  # An unread line may be a concern.
            readings.read_new_lines(workspace, attempt)
    held = _held_attempts(workspace, learner.id)
    rooms = [room for room in shared if room.id not in held]
    old = _old_attempts(workspace, learner.id, cutoff) + rooms
    for attempt in old:
        if replay(attempt).ended:  # Its scores must outlast it, even if nobody opened its report.
            with suppress(DownloadFailed):  # With no model to write it, the words must still go.
                building.report_on(workspace, attempt)
    for room in rooms:
        _erase_from_shared(workspace, room)
        _delete_attempt_texts(workspace, learner.id, room.id)
    profile = learners.profile(workspace, learner)
    results = [one for one in profile.results if one.at < cutoff and not one.expired and one.id not in held]
    achievements.keep_samples(workspace, profile, {one.id for one in results})
    for result in results:
        with store.exclusive(f"report-{learner.id}"):
            for report in learners.reports(workspace, learner.id, [result.id]):
                store.put(without_quotations(report))
        _delete_attempt_texts(workspace, learner.id, result.id)
        store.put(result.model_copy(update={"expired": True}))
    _expire_texts(workspace, learner.id, cutoff)
    for concern in store.find(Concern, learner.id):
        if concern.seen_by and concern.at < cutoff:
            store.remove(concern)
    return len({one.id for one in (*old, *results)})


def _expire_texts(workspace: Workspace, owner: str, cutoff: datetime) -> None:
    for attempt in _old_attempts(workspace, owner, cutoff):
        _delete_attempt_texts(workspace, owner, attempt.id)
    # An attempt's traces go with it. These are the rest, such as a draft's.
    for group in {*workspace.store.groups(Trace, owner)} - {*workspace.store.groups(Attempt, owner)}:
        if all(trace.at < cutoff for trace in workspace.store.find(Trace, owner, group)):
            workspace.store.delete(Trace, owner, group)


def _old_attempts(workspace: Workspace, owner: str, cutoff: datetime) -> list[Attempt]:
    held = _held_attempts(workspace, owner)
    return [
        one
        for one in workspace.store.find(Attempt, owner)
        if one.events[-1].at < cutoff and one.id not in held
    ]


def _delete_attempt_texts(workspace: Workspace, owner: str, attempt_id: str) -> None:
    for remark in workspace.store.find(Remark, owner, attempt_id):
        if remark.kind == "worry":
            workspace.store.remove(remark)
        elif remark.kind == "add":  # Its fix holds the learner's words.
            workspace.store.put(remark.model_copy(update={"value": ""}))
        elif remark.text and not remark.by:
            workspace.store.put(remark.model_copy(update={"text": ""}))
    if owner != TRIALS:  # A case is named after its attempt or one of its traces.
        for name in (attempt_id, *(trace.id for trace in workspace.store.find(Trace, owner, attempt_id))):
            (_cases(workspace, owner) / f"{name}.json").unlink(missing_ok=True)
    for kind, fate in reversed(PERSONAL.items()):
        if fate == "deleted":
            workspace.store.delete(kind, owner, attempt_id)


def _shared(workspace: Workspace, learner_id: str) -> list[Attempt]:
    found = attempts.found(workspace, learner_id, workspace.store.groups(Seat, learner_id))
    return sorted((one for one in found if one.players.get(one.seat) == learner_id), key=lambda one: one.id)


def _erase_from_shared(workspace: Workspace, room: Attempt) -> None:
    """Erases a learner from a shared attempt. All its traces and cases go too: they hold everyone's words."""
    for note in _notes_to(workspace, room):
        workspace.store.remove(note)
    workspace.store.delete(Trace, room.owner)
    shutil.rmtree(_cases(workspace, room.owner), ignore_errors=True)
    if not workspace.store.update(
        Attempt, room.owner, room.id, lambda stored: without(stored, room.seat)
    ).players:
        workspace.store.delete(Attempt, room.owner)


def _notes_to(workspace: Workspace, room: Attempt) -> list[PeerNote]:
    """What classmates wrote to the learner in this seat. Each note is owned by its writer."""
    notes = (
        note for writer in room.players.values() for note in workspace.store.find(PeerNote, writer, room.id)
    )
    return [note for note in notes if note.id == room.seat]


def _cases(workspace: Workspace, owner: str) -> Path:
    return workspace.settings.home / "cases" / owner


def _erase_from_orders(workspace: Workspace, learner_id: str) -> None:
    """Removes the learner from the reasons of any teacher's order that is still waiting."""
    for one in workspace.store.find(PendingDraft, NOBODY):
        if isinstance(one.work, Order):
            kept = tuple(reason for reason in one.work.reasons if reason.learner != learner_id)
            if kept != one.work.reasons:
                workspace.store.put(
                    one.model_copy(update={"work": one.work.model_copy(update={"reasons": kept})})
                )


def _held_attempts(workspace: Workspace, owner: str) -> set[str | None]:
    """The attempts that do not expire yet, because a flag, a dispute or a doubtful level waits for a teacher."""
    store = workspace.store
    held = {concern.attempt for concern in store.find(Concern, owner) if not concern.seen_by}
    classes = [homework.class_of(workspace, one) for one in store.find(Learner, owner)]
    if not any(one and not one.archived for one in classes):  # No teacher is there to answer.
        return held
    remarks = sorted(store.find(Remark, owner), key=lambda remark: remark.at)
    for result in store.find(Result, owner):
        if not result.expired and needs(
            [one for one in remarks if one.attempt == result.id], result.doubtful
        ):
            held.add(result.id)
    return held
