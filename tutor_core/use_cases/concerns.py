"""Gets a worrying line to a person: flagging it, listing it for teachers, and clearing it once it is seen."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from typing import NamedTuple

from tutor_core.errors import RehearseError
from tutor_core.language.reader.traits import Traits
from tutor_core.learner.concern import Concern, Place
from tutor_core.learner.profile import Learner
from tutor_core.practice import reader
from tutor_core.practice.stock_lines import care
from tutor_core.records import NOBODY, TRIALS, new_id, now
from tutor_core.school.accounts import Account
from tutor_core.school.classes import SchoolClass
from tutor_core.use_cases import alerts, learners
from tutor_core.use_cases.permissions import is_self, require, require_staff, teaches
from tutor_core.use_cases.workspace import Workspace

OVERDUE = timedelta(days=1)
_LONGEST = 8000


class NeedsCare(RehearseError):
    """Stops what the learner was doing. Its message is a kind word for them, not a complaint."""


class Waiting(NamedTuple):
    concern: Concern
    learner: Learner

    @property
    def overdue(self) -> bool:
        return now() - self.concern.at > OVERDUE


def screen(
    workspace: Workspace, learner_id: str, text: str, place: Place, attempt_id: str | None = None
) -> Traits:
    """Reads text that a learner typed outside a turn. If it is a concern, flags it and raises NeedsCare."""
    require(is_self(workspace, learner_id))
    if not text.strip():
        return Traits()
    text = text[:_LONGEST].encode(errors="replace").decode()
    gateway = learners.gateway_for(workspace, learner_id, attempt_id or f"typed-{new_id()}")
    reading = reader.read(gateway, reader.Context(), text)
    if reading.concern:
        if all(
            one.text != text for one in _unseen(workspace, learner_id)
        ):  # They may press the button again.
            flag(workspace, Concern(owner=learner_id, text=text, place=place, attempt=attempt_id))
        raise NeedsCare(care(workspace.settings.trusted_adult))
    return reading


def flag(workspace: Workspace, concern: Concern) -> None:
    """Stores a concern, unless it is stored already or is from a test play, and alerts the school."""
    if concern.owner != TRIALS and not workspace.store.find(Concern, concern.owner, concern.id):
        workspace.store.put(concern)
        workspace.jobs.start("alerts", lambda job: alerts.send_waiting(workspace))


def unseen(workspace: Workspace, learner_id: str, attempt_id: str | None = None) -> list[Concern]:
    """The learner's flags that nobody has looked at, or only those of one attempt. Oldest first."""
    require(teaches(workspace, learner_id))
    return [one for one in _unseen(workspace, learner_id) if attempt_id in (None, one.attempt)]


def waiting_for_viewer(workspace: Workspace) -> list[Waiting]:
    """What the viewer must look at, urgent ones first. An admin gets those that no teacher has dealt with."""
    require_staff(workspace)
    found = [
        Waiting(concern, learner)
        for concern in _unseen(workspace, None)
        for learner in workspace.store.find(Learner, concern.owner)
    ]
    return sorted(
        (one for one in found if _is_for_viewer(workspace, one)), key=lambda one: not one.concern.urgent
    )


def mark_seen(workspace: Workspace, shown: Iterable[Concern]) -> None:
    """Clears the flags that were on the teacher's screen, and no others."""
    seen = {"seen_by": workspace.viewer.name}
    for concern in shown:
        require(teaches(workspace, concern.owner))
        workspace.store.update(Concern, concern.owner, concern.id, lambda one: one.model_copy(update=seen))


@contextmanager
def screened(
    workspace: Workspace, learner_id: str, text: str, place: Place, attempt_id: str | None = None
) -> Iterator[None]:
    """As `screen`, for text that is also to be saved: the flag is stored, the block runs, and only then it raises."""
    try:
        screen(workspace, learner_id, text, place, attempt_id)
    except NeedsCare:
        with suppress(RehearseError):
            yield
        raise
    yield


def _unseen(workspace: Workspace, learner_id: str | None) -> list[Concern]:
    found = [one for one in workspace.store.find(Concern, learner_id) if not one.seen_by]
    return sorted(found, key=lambda one: one.at)


def _is_for_viewer(workspace: Workspace, waiting: Waiting) -> bool:
    viewer, store, class_id = workspace.viewer, workspace.store, waiting.learner.class_id
    teachers = [
        one
        for found in (store.find(SchoolClass, NOBODY, class_id) if class_id else [])
        for one in found.teachers
    ]
    if viewer.role == "owner" or viewer.id in teachers:
        return True
    has_a_teacher = any(store.find(Account, NOBODY, teacher) for teacher in teachers)
    return viewer.is_admin and (waiting.overdue or not has_a_teacher)
