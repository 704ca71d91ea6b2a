"""Putting learners into a class: from a roster, or from another class."""

from collections.abc import Sequence
from typing import NamedTuple

from tutor_core.errors import RehearseError
from tutor_core.language.words import plain
from tutor_core.learner.profile import Learner
from tutor_core.records import new_id, now
from tutor_core.school.roster import MAX_LEARNERS, Entry
from tutor_core.use_cases import homework, learners
from tutor_core.use_cases.classes import privacy, rosters, sign_in
from tutor_core.use_cases.permissions import require, teaches
from tutor_core.use_cases.workspace import Workspace


class Matched(NamedTuple):
    new: list[Entry]
    present: list[tuple[Entry, Learner]]
    returning: list[Learner]
    """Those whose student id is in one of the viewer's archived classes."""


def match(workspace: Workspace, class_id: str, entries: Sequence[Entry]) -> Matched:
    """Finds which of a roster's learners are known already, by student id or else by name."""
    unmatched, matched = rosters.members(workspace, class_id), Matched([], [], [])
    archived = {one.id for one in rosters.classes(workspace, archived_too=True) if one.archived}
    former = {
        (one.student_id, plain(one.name)): one
        for one in learners.everyone(workspace)
        if one.class_id in archived
    }
    # With an id, an entry that comes twice is one person.
    for entry in {
        entry if entry.student_id else place: entry for place, entry in enumerate(entries)
    }.values():
        by_id = [one for one in unmatched if entry.student_id and one.student_id == entry.student_id]
        namesakes = [one for one in unmatched if plain(one.name) == plain(entry.name)]
        if found := by_id or [one for one in namesakes if not (one.student_id and entry.student_id)]:
            unmatched.remove(found[0])
            matched.present.append((entry, found[0]))
        elif entry.student_id and (known := former.pop((entry.student_id, plain(entry.name)), None)):
            matched.returning.append(known)
        else:
            matched.new.append(entry)
    return matched


def enrol(workspace: Workspace, class_id: str, entries: Sequence[Entry]) -> dict[str, str]:
    """Adds all the newcomers or none, and moves in those who are returning. Sending a list again is safe.

    Returns a code for each of them, by id.
    """
    store = workspace.store
    with store.exclusive("learners"):
        new, present, returning = match(workspace, class_id, entries)
        _require_room(workspace, class_id, len(new) + len(returning))
        ids = {new_id(): entry for entry in new}
        added = [
            Learner(id=one, owner=one, kind="school", class_id=class_id, **dict(ids[one])) for one in ids
        ]
        with privacy.erased_unless_finished(workspace, added):
            for entry, learner in present:
                if entry.student_id and not learner.student_id:
                    store.put(learner.model_copy(update={"student_id": entry.student_id}))
            learners.list_in_class(workspace, class_id, [*ids])
            for learner in added:
                store.put(learner)
            codes = {learner.id: sign_in.issue_code(workspace, learner) for learner in added}
            for one in returning:
                changed = _move(workspace, one, class_id)
                codes[one.id] = changed or sign_in.spare_code(workspace, learners.get(workspace, one.id))
    return codes


def move(workspace: Workspace, learner_id: str, class_id: str) -> str | None:
    """Moves a learner and all their history. Returns their new code, if they cannot keep their own."""
    require(teaches(workspace, learner_id))
    with workspace.store.exclusive("learners"):
        learner = learners.get(workspace, learner_id)
        if learner.kind == "sample":
            raise RehearseError("A sample learner stays in the sample class.")
        if learner.class_id == class_id:
            raise RehearseError(f"{learner.name} is in that class already.")
        _require_room(workspace, class_id, 1)
        return _move(workspace, learner, class_id)


def _move(workspace: Workspace, learner: Learner, class_id: str) -> str | None:
    old = homework.class_of(workspace, learner)
    ended = {"until": now(), "finished": bool(old and old.archived)}
    stays = tuple(stay if stay.until else stay.model_copy(update=ended) for stay in learner.stays)
    moved = learner.model_copy(update={"class_id": class_id, "earlier_classes": stays, "joined": now()})
    learners.list_in_class(workspace, class_id, [learner.id])
    workspace.store.put(moved)
    return sign_in.carry_codes(workspace, moved)


def _require_room(workspace: Workspace, class_id: str, count: int) -> None:
    if rosters.active(workspace, class_id).sample:
        raise RehearseError("The sample class takes no real learners. Make a class of your own.")
    if len(rosters.members(workspace, class_id)) + count > MAX_LEARNERS:
        raise RehearseError(f"A class has at most {MAX_LEARNERS} learners, so nobody was added.")
