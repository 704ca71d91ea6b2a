"""Looking at the library's approved scenarios."""

from tutor_core.scenario.schema import Scenario
from tutor_core.use_cases.permissions import require_signed_in, require_staff
from tutor_core.use_cases.workspace import Workspace


def approved(workspace: Workspace) -> list[Scenario]:
    """The scenarios that learners can play, easiest first."""
    require_signed_in(workspace)
    return workspace.library.approved()


def get(workspace: Workspace, scenario_id: str) -> Scenario:
    require_signed_in(workspace)
    return workspace.library.get(scenario_id)


def problems(workspace: Workspace) -> list[str]:
    """One message for each scenario file that cannot be used."""
    require_staff(workspace)
    return workspace.library.problems()
