"""How often the partner slipped in a scenario. Many slips mean that it needs more facts, or easier ones."""

from collections import Counter
from typing import NamedTuple

from tutor_core.llm.usage import Usage, added, total
from tutor_core.practice.scene import Scene
from tutor_core.records import NOBODY
from tutor_core.use_cases.permissions import require_staff
from tutor_core.use_cases.workspace import Workspace


class Slips(NamedTuple):
    replies: int
    unlisted_amounts: int
    above_level: int


def in_use(workspace: Workspace, scenario_id: str) -> Slips:
    """The counts over every learner's conversations."""
    require_staff(workspace)
    workspace.meter.write()
    counts = added(*(day.counts for day in workspace.store.find(Usage, NOBODY)))
    return Slips(*(int(total(counts, name, scenario_id)) for name in Slips._fields))


def in_scene(scene: Scene) -> Slips:
    """The counts in one conversation, such as a test play."""
    replies = [line for line in scene.partner_lines if line.beat]
    found = Counter(slip for line in replies for slip in line.slips)
    return Slips(len(replies), found["unlisted_amounts"], found["above_level"])
