"""Use cases for classes: making, changing and archiving them, and who is in them."""

from collections.abc import Collection
from datetime import timedelta

from tutor_core.errors import RehearseError
from tutor_core.language.safety import Audience
from tutor_core.language.words import plain
from tutor_core.learner.profile import Learner, Profile
from tutor_core.records import NOBODY, now
from tutor_core.school.accounts import Account, new_code
from tutor_core.school.classes import SchoolClass
from tutor_core.storage.store import NotFound
from tutor_core.use_cases import learners
from tutor_core.use_cases.permissions import leads, require, require_staff
from tutor_core.use_cases.workspace import Workspace

_DOUBLE_CLICK = timedelta(seconds=3)


def classes(workspace: Workspace, archived_too: bool = False) -> list[SchoolClass]:
    """The classes that the viewer leads, by name, then the sample class, then any archived ones."""
    found = [one for one in workspace.store.find(SchoolClass) if leads(workspace, one)]
    ordered = sorted(found, key=lambda one: (bool(one.archived), one.sample, plain(one.name), one.code))
    return [one for one in ordered if archived_too or not one.archived]


def get(workspace: Workspace, class_id: str) -> SchoolClass:
    require_staff(workspace)
    found = workspace.store.get(SchoolClass, NOBODY, class_id)
    require(leads(workspace, found))
    return found


def active(workspace: Workspace, class_id: str) -> SchoolClass:
    """The class, for a change that an archived one does not take."""
    if (found := get(workspace, class_id)).archived:
        raise RehearseError(f"{found.name} is archived. Bring it back first.")
    return found


def named(workspace: Workspace, wanted: str) -> SchoolClass:
    """Finds a class by its name, code or id. Of two with one name, an archived one gives way."""
    found = [
        one for one in classes(workspace, True) if plain(wanted) in (plain(one.name), plain(one.code), one.id)
    ]
    found = [one for one in found if not one.archived] or found
    if len(found) > 1:
        codes = ", ".join(one.code for one in found)
        raise RehearseError(f"{len(found)} classes are called {wanted}. Give a class code instead: {codes}.")
    if not found:
        raise NotFound(f"There is no class called {wanted}.")
    return found[0]


def create(workspace: Workspace, name: str, sample: bool = False, audience: Audience = "all") -> SchoolClass:
    """Makes a class with a new class code, and with the viewer as its teacher. A double click makes one."""
    require_staff(workspace)
    name, teachers = _checked(name), (workspace.viewer.id,)
    with workspace.store.exclusive("classes"):
        existing = workspace.store.find(SchoolClass)
        for one in existing:
            if (
                (one.name, one.teachers) == (name, teachers)
                and one.created
                and now() - one.created < _DOUBLE_CLICK
            ):
                return one
        while (code := new_code(6)) in {one.code for one in existing}:
            continue
        made = SchoolClass(
            name=name, code=code, teachers=teachers, sample=sample, audience=audience, created=now()
        )
        workspace.store.put(made)
    return made


def rename(workspace: Workspace, class_id: str, name: str) -> None:
    change(workspace, class_id, name=_checked(name))


def archive(workspace: Workspace, class_id: str, archived: bool = True) -> None:
    """Closes a class and fixes its gradebook as it stands or, with `archived` false, brings it back."""
    since = get(workspace, class_id).archived or now()
    change(workspace, class_id, archived=since if archived else None)


def change(workspace: Workspace, class_id: str, **fields: object) -> None:
    get(workspace, class_id)
    workspace.store.update(SchoolClass, NOBODY, class_id, lambda one: one.model_copy(update=fields))


def members(workspace: Workspace, class_id: str) -> list[Learner]:
    get(workspace, class_id)
    return learners.in_class(workspace, class_id)


def profiles(workspace: Workspace, class_id: str) -> list[Profile]:
    return [learners.profile(workspace, learner) for learner in members(workspace, class_id)]


def staff(workspace: Workspace) -> dict[str, str]:
    """The names of the school's teachers and admins, by id."""
    require_staff(workspace)
    return {
        one.id: one.name for one in sorted(workspace.store.find(Account), key=lambda one: plain(one.name))
    }


def change_teachers(
    workspace: Workspace, class_id: str, added: Collection[str] = (), removed: Collection[str] = ()
) -> None:
    """Adds and removes these accounts, and leaves the class's other teachers as they are now."""
    get(workspace, class_id)
    if not workspace.viewer.is_admin and workspace.viewer.id in removed:
        raise RehearseError("You would lose this class. Ask its other teacher, or an admin, to take you off.")

    def changed(one: SchoolClass) -> SchoolClass:
        teachers = [teacher for teacher in dict.fromkeys((*one.teachers, *added)) if teacher not in removed]
        return one.model_copy(update={"teachers": tuple(teachers)})

    workspace.store.update(SchoolClass, NOBODY, class_id, changed)


def _checked(name: str) -> str:
    if not 0 < len(name.strip()) <= 200:
        raise RehearseError("Give the class a name, of up to 200 characters.")
    return name.strip()
