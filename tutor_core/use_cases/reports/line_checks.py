"""The coach's check of each line, which runs during the attempt."""

import threading
from contextlib import nullcontext
from typing import ClassVar

from tutor_core.assessment.corrections import Checked, Lesson, check_line
from tutor_core.assessment.evidence import lesson_of
from tutor_core.llm.gateway import Gateway
from tutor_core.practice.events import Attempt, Line
from tutor_core.practice.scene import Scene, replay
from tutor_core.records import Record
from tutor_core.use_cases import attempts, readings
from tutor_core.use_cases.permissions import may_read, require
from tutor_core.use_cases.workspace import Workspace

# While this many replies are being made, only a few lines are checked: both need the same processor.
CROWD, CHECKS_IN_A_CROWD = 8, 2
_FEW_AT_ONCE = threading.Semaphore(CHECKS_IN_A_CROWD)


class LineCheck(Record):
    """The coach's check of one line, under the line's id. It is stored apart, so the actor never sees it."""

    collection: ClassVar[str] = "checks"

    attempt: str
    checked: Checked

    @property
    def group(self) -> str:
        return self.attempt


def coach_notes(workspace: Workspace, attempt: Attempt) -> dict[str, Checked]:
    require(may_read(workspace, attempt.learner))
    return {check.id: check.checked for check in workspace.store.find(LineCheck, attempt.learner, attempt.id)}


def check_lines(workspace: Workspace, attempt: Attempt) -> None:
    """Has the coach check each of the learner's lines that has no stored check yet."""
    attempt = readings.read_new_lines(workspace, attempt)
    scene, gateway = replay(attempt).own_part(), attempts.gateway(workspace, attempt, own=True)
    done = coach_notes(workspace, attempt)
    lesson = lesson_of(scene.scenario, attempt.learner_level or scene.scenario.level)
    for line in scene.learner_lines:
        if line.id not in done:
            crowded = sum(job.running for job in workspace.jobs.under("reply/").values()) >= CROWD
            with _FEW_AT_ONCE if crowded and not scene.ended else nullcontext():
                checked = _check(gateway, scene, line, lesson)
            workspace.store.put(
                LineCheck(id=line.id, owner=attempt.learner, attempt=attempt.id, checked=checked)
            )
            attempts.count(workspace, attempt, checked=1, corrected=bool(checked.corrections))


def _check(gateway: Gateway, scene: Scene, line: Line, lesson: Lesson) -> Checked:
    if scene.reading(line).concern:  # A learner who says that they are in trouble gets no corrections.
        return Checked()
    return check_line(gateway, line.text, scene.prompt_for(line), bool(line.speech), lesson)
