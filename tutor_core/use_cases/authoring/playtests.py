"""Test plays of a draft, by its author."""

from tutor_core.practice.events import Attempt
from tutor_core.records import TRIALS
from tutor_core.scenario.schema import Scenario
from tutor_core.use_cases.conversations import turns
from tutor_core.use_cases.permissions import require_staff
from tutor_core.use_cases.workspace import Workspace


def start(workspace: Workspace, scenario: Scenario) -> Attempt:
    """Starts a test play. It belongs to no learner, so it counts toward nobody's progress."""
    return turns.begin(workspace, Attempt.open(scenario, TRIALS))


def load(workspace: Workspace, attempt_id: str) -> Attempt:
    require_staff(workspace)
    return workspace.store.get(Attempt, TRIALS, attempt_id)
