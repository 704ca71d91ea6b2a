"""The versions of an approved scenario: retiring it, and going back to an earlier one."""

from tutor_core.errors import RehearseError
from tutor_core.use_cases.library import Decision
from tutor_core.use_cases.permissions import require_staff
from tutor_core.use_cases.workspace import Workspace


def retire(workspace: Workspace, scenario_id: str, by: str) -> None:
    require_staff(workspace)
    with workspace.store.exclusive("library"):
        workspace.library.record(
            Decision(verdict="retired", scenario=workspace.library.get(scenario_id), by=by)
        )


def roll_back(workspace: Workspace, scenario_id: str, version: int, by: str) -> None:
    """Publishes an earlier version as the newest. It also brings back a retired scenario."""
    require_staff(workspace)
    with workspace.store.exclusive("library"):
        versions = workspace.library.versions(scenario_id)
        if not 1 <= version <= len(versions):
            raise RehearseError(f"There is no version {version}.")
        note = f"Back to version {version}."
        workspace.library.record(
            Decision(verdict="rolled_back", scenario=versions[version - 1], by=by, note=note)
        )
