"""What every benchmark shares: a scene, a learner's ten lines, and a timed turn."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from tutor_core.practice.events import Attempt
from tutor_core.practice.scene import replay
from tutor_core.scenario.schema import Scenario
from tutor_core.settings import Settings
from tutor_core.use_cases import attempts
from tutor_core.use_cases.conversations import turns
from tutor_core.use_cases.workspace import Workspace

SCENARIO = "lost_bag"
LINES = (
    "Hello, I left my bag on the train this morning.",
    "I was travel from the airport and I fell asleep.",
    "It is a big blue backpack with a broken zip.",
    "There is a laptop and two books inside.",
    "I was sitting near the door in the last coach.",
    "My sister gave it to me last year, so it is very important.",
    "Do I have to pay to get it back?",
    "I can come back tomorrow after my work.",
    "I will bring my passport and my train ticket.",
    "You was very kind, and I hope that you find it soon.",
)
_POLL = 0.005


class Timed(NamedTuple):
    first_sentence: float
    whole: float
    lost: bool
    """The line was not stored, or got no reply, or only a stock line in an outage."""


@contextmanager
def scratch(**settings: Any) -> Iterator[Workspace]:
    """A workspace in a temporary folder, with only these settings and none from the environment."""
    with (
        TemporaryDirectory() as folder,
        Workspace(Settings.model_construct(None, home=Path(folder), **settings)) as workspace,
    ):
        yield workspace
        workspace.jobs.wait()


def scene(workspace: Workspace, name: str = SCENARIO) -> Scenario:
    """A library scenario, with an objective that no line meets so that it lasts all ten lines."""
    found = workspace.library.get(name)
    return found.edited(objectives=[*found.objectives, "Ask about the weather"], max_turns=len(LINES) + 2)


def turn(workspace: Workspace, attempt: Attempt, text: str) -> Timed:
    """Sends one line the way the practice page does, and times the reply."""
    started, first = time.perf_counter(), None
    said = turns.say(workspace, attempts.latest(workspace, attempt), text)
    job = turns.answer_in_background(workspace, said, retry=True)
    while not job.done.wait(_POLL if workspace.uses_local_model else None):
        first = first or (time.perf_counter() if job.text else None)
    ended, line = time.perf_counter(), said.events[-1]
    replies = [one for one in replay(attempts.latest(workspace, attempt)).lines if one.reply_to == line.id]
    return Timed(
        (first or ended) - started, ended - started, not replies or any(one.trouble for one in replies)
    )
