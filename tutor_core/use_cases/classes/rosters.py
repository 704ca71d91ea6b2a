"""Use cases for classes: making and renaming them, enrolling learners, and choosing their teachers."""

from collections import Counter
from collections.abc import Collection, Sequence

from tutor_core.errors import RehearseError
from tutor_core.language.words import plain
from tutor_core.learner.profile import Learner, Profile
from tutor_core.records import NOBODY, new_id
from tutor_core.school.accounts import new_code
from tutor_core.school.classes import SchoolClass
from tutor_core.school.roster_file import MAX_LEARNERS, Entry
from tutor_core.use_cases import learners
from tutor_core.use_cases.classes import sign_in
from tutor_core.use_cases.permissions import leads, require, require_admin, require_staff
from tutor_core.use_cases.workspace import Workspace


def classes(workspace: Workspace) -> list[SchoolClass]:
    """The classes that the viewer leads, by name, with the sample class last."""
    found = [one for one in workspace.store.find(SchoolClass) if leads(workspace, one)]
    return sorted(found, key=lambda one: (one.sample, plain(one.name)))


def get(workspace: Workspace, class_id: str) -> SchoolClass:
    require_staff(workspace)
    found = workspace.store.get(SchoolClass, NOBODY, class_id)
    require(leads(workspace, found))
    return found


def create(workspace: Workspace, name: str, sample: bool = False) -> SchoolClass:
    """Makes a class with a new class code, and with the viewer as its teacher."""
    require_staff(workspace)
    with workspace.store.exclusive("classes"):
        taken = {one.code for one in workspace.store.find(SchoolClass)}
        while (code := new_code(6)) in taken:
            continue
        made = SchoolClass(name=_checked(name), code=code, teachers=(workspace.viewer.id,), sample=sample)
        workspace.store.put(made)
    return made


def rename(workspace: Workspace, class_id: str, name: str) -> None:
    get(workspace, class_id)
    change = {"name": _checked(name)}
    workspace.store.update(SchoolClass, NOBODY, class_id, lambda one: one.model_copy(update=change))


def members(workspace: Workspace, class_id: str) -> list[Learner]:
    get(workspace, class_id)
    return [learner for learner in learners.everyone(workspace) if learner.class_id == class_id]


def profiles(workspace: Workspace, class_id: str) -> list[Profile]:
    return [learners.profile(workspace, learner) for learner in members(workspace, class_id)]


def enrol(workspace: Workspace, class_id: str, entries: Sequence[Entry]) -> dict[str, str]:
    """Adds learners and returns their codes by id. Names already there are skipped, so a resend is safe."""
    if get(workspace, class_id).sample:
        raise RehearseError("The sample class takes no real learners. Make a class of your own.")
    with workspace.store.exclusive("learners"):
        present, new = Counter(plain(one.name) for one in members(workspace, class_id)), []
        room = MAX_LEARNERS - present.total()
        for entry in entries:
            present[plain(entry.name)] -= 1
            if present[plain(entry.name)] < 0:
                one = new_id()
                new.append(Learner(id=one, owner=one, kind="school", class_id=class_id, **dict(entry)))
        if len(new) > room:
            raise RehearseError(f"A class has at most {MAX_LEARNERS} learners, so nobody was added.")
        for learner in new:
            workspace.store.put(learner)
    return {learner.id: sign_in.issue_code(workspace, learner) for learner in new}


def change_teachers(
    workspace: Workspace, class_id: str, added: Collection[str] = (), removed: Collection[str] = ()
) -> None:
    """Adds and removes these accounts, and leaves the class's other teachers as they are now."""
    require_admin(workspace)

    def changed(one: SchoolClass) -> SchoolClass:
        teachers = [teacher for teacher in dict.fromkeys((*one.teachers, *added)) if teacher not in removed]
        return one.model_copy(update={"teachers": tuple(teachers)})

    workspace.store.update(SchoolClass, NOBODY, class_id, changed)


def _checked(name: str) -> str:
    if not 0 < len(name.strip()) <= 200:
        raise RehearseError("Give the class a name, of up to 200 characters.")
    return name.strip()
