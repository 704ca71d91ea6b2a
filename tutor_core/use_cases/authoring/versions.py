"""The versions of an approved scenario: retiring it, and going back to an earlier one."""

from typing import NamedTuple

from tutor_core.errors import RehearseError
from tutor_core.scenario.draft import Draft
from tutor_core.scenario.schema import Scenario
from tutor_core.use_cases.library import PUBLISHING, Decision
from tutor_core.use_cases.permissions import require_staff
from tutor_core.use_cases.workspace import Workspace


class Step(NamedTuple):
    decision: Decision
    version: int | None
    """The number of the version that it published, if it published one."""
    before: Scenario | None
    """The version that it replaced."""
    can_return: bool
    """Whether it is a version that learners are not offered now."""


def retire(workspace: Workspace, scenario_id: str, by: str) -> None:
    """Stops offering a scenario to learners. Its versions are kept."""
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


def history(workspace: Workspace, scenario_id: str, draft: Draft | None = None) -> list[Step]:
    """The decisions on a scenario and on its open draft, oldest first."""
    require_staff(workspace)
    made, offered = workspace.library.decisions(scenario_id), workspace.library.approved()
    # A draft that was rejected and deleted may have had this id, and has nothing to do with this scenario.
    related = {one.origin.at for one in made if one.origin and one.verdict in PUBLISHING}
    related |= {draft.review.origin.at} if draft else set()
    steps, published = [], list[Scenario]()
    for decision in made:
        if decision.verdict in PUBLISHING:
            before = published[-1] if published else None
            published.append(decision.scenario)
            steps.append(Step(decision, len(published), before, decision.scenario not in offered))
        elif not decision.origin or decision.origin.at in related:
            steps.append(Step(decision, None, None, False))
    return steps


def latest(workspace: Workspace, scenario_id: str) -> Scenario | None:
    """The newest approved version, even if it is retired."""
    require_staff(workspace)
    return workspace.library.published().get(scenario_id)


def retired(workspace: Workspace) -> list[Scenario]:
    require_staff(workspace)
    offered = {scenario.id for scenario in workspace.library.approved()}
    return [scenario for key, scenario in workspace.library.published().items() if key not in offered]
