"""Test plays of a draft, by its author or by a simulated learner."""

from tutor_core.jobs import Job
from tutor_core.practice.events import Attempt
from tutor_core.practice.help import model_line
from tutor_core.practice.scene import replay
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


def simulate(workspace: Workspace, attempt: Attempt) -> Job:
    """Starts a job in which the coach's model plays the learner until the scene ends."""

    def work(job: Job) -> None:
        played = attempt
        while not (scene := replay(played)).ended:
            job.show("A simulated learner is playing")
            line = model_line(workspace.gateway.about(TRIALS, attempt.id), scene)
            played = turns.answer(workspace, turns.say(workspace, played, line))

    return workspace.jobs.start(f"simulate/{attempt.id}", work)


def simulation(workspace: Workspace, attempt_id: str) -> Job | None:
    """The simulated learner's job, while it runs or if it failed."""
    require_staff(workspace)
    return workspace.jobs.get(f"simulate/{attempt_id}")


def stop_simulation(workspace: Workspace, attempt_id: str) -> None:
    require_staff(workspace)
    workspace.jobs.dismiss(f"simulate/{attempt_id}")
