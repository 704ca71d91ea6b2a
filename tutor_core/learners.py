"""Use cases about learners: finding them, their preferences and their progress."""

from tutor_core.assessment.report import Report
from tutor_core.errors import RehearseError, explained
from tutor_core.language.intents import plain
from tutor_core.learner.profile import Learner
from tutor_core.records import new_id
from tutor_core.storage.store import NotFound
from tutor_core.workspace import Workspace

_SOLO = "me"


def everyone(workspace: Workspace) -> list[Learner]:
    return sorted(workspace.store.find(Learner), key=lambda learner: learner.created)


def first(workspace: Workspace) -> Learner:
    """Whoever the studio opens for. A fixed id finds their work again even if this record is lost."""
    with workspace.store.exclusive("learners"):
        return next(iter(everyone(workspace)), None) or _saved(workspace, id=_SOLO, owner=_SOLO, name="Me")


def named(workspace: Workspace, name: str, create: bool = False) -> Learner:
    with workspace.store.exclusive("learners"):
        if found := _with_name(workspace, name):
            return found
        if not create:
            raise NotFound(f"There is no learner called {name}.")
        learner_id = new_id()
        return _saved(workspace, id=learner_id, owner=learner_id, name=name)


def update(workspace: Workspace, learner: Learner, **changes: object) -> Learner:
    with workspace.store.exclusive("learners"):
        other = _with_name(workspace, str(changes.get("name", learner.name)))
        if other and other.id != learner.id:
            raise RehearseError("Another learner has that name.")
        return _saved(workspace, **{**dict(learner), **changes})


def reports_of(workspace: Workspace, learner: Learner) -> list[Report]:
    """Oldest first."""
    return sorted(workspace.store.find(Report, learner.id), key=lambda report: report.at)


def _with_name(workspace: Workspace, name: str) -> Learner | None:
    return next((learner for learner in everyone(workspace) if plain(learner.name) == plain(name)), None)


def _saved(workspace: Workspace, **fields: object) -> Learner:
    with explained("That cannot be saved. "):
        learner = Learner.model_validate(fields)
    workspace.store.put(learner)
    return learner
