"""Who may do what. Every use case asks here first, so no page or link can get round it."""

from tutor_core.errors import RehearseError
from tutor_core.learner.profile import Learner
from tutor_core.records import NOBODY, TRIALS
from tutor_core.school.classes import SchoolClass
from tutor_core.translation import N_
from tutor_core.use_cases.workspace import Workspace


class Forbidden(RehearseError):
    def __init__(self) -> None:
        super().__init__(N_("You cannot open this. Check that you are signed in as the right person."))


def require(allowed: bool) -> None:
    if not allowed:
        raise Forbidden


def require_staff(workspace: Workspace) -> None:
    require(workspace.viewer.is_staff)


def require_admin(workspace: Workspace) -> None:
    require(workspace.viewer.is_admin)


def is_self(workspace: Workspace, owner: str) -> bool:
    """Whether the viewer may act as this learner, which not even an admin may. Staff own the test plays."""
    viewer = workspace.viewer
    return viewer.role == "owner" or (viewer.is_staff if owner == TRIALS else viewer.id == owner)


def leads(workspace: Workspace, school_class: SchoolClass) -> bool:
    viewer = workspace.viewer
    return viewer.is_admin or viewer.id in school_class.teachers


def teaches(workspace: Workspace, learner_id: str) -> bool:
    """Whether the viewer is an admin, or a teacher of the class that the learner is in now."""
    viewer = workspace.viewer
    if viewer.role != "teacher":
        return viewer.is_admin
    return any(
        viewer.id in school_class.teachers
        for learner in workspace.store.find(Learner, learner_id)
        if learner.class_id
        for school_class in workspace.store.find(SchoolClass, NOBODY, learner.class_id)
    )


def may_read(workspace: Workspace, owner: str) -> bool:
    return is_self(workspace, owner) or teaches(workspace, owner)


def require_signed_in(workspace: Workspace) -> None:
    require(workspace.viewer.role != "visitor")
