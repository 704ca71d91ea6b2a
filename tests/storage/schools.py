"""The frozen sample school, and a way to compare two schools."""

import shutil
from pathlib import Path

from tutor_core.evaluation import cases
from tutor_core.records import DataFormat
from tutor_core.use_cases.admin import backup
from tutor_core.use_cases.pending import PendingAttempt
from tutor_core.use_cases.shelves import Shelved

FROZEN = Path(__file__).parent / "frozen"
SAMPLE = FROZEN / "format_1"


def copy_sample(home):
    shutil.copytree(SAMPLE / "home", home, dirs_exist_ok=True)


def everything(workspace):
    """All that a school holds, in a form that is the same on either back end."""
    kinds = {
        name: kind for name, kind in backup.KINDS.items() if kind not in (Shelved, DataFormat, PendingAttempt)
    }
    found = {name: workspace.store.find(kind) for name, kind in kinds.items()}
    # A record is stamped with today's format when it is written again.
    same = {name: [one.model_copy(update={"format": 0}) for one in found[name]] for name in found}
    return same | {
        "approved": workspace.library.approved(),
        "drafts": workspace.library.drafts(),
        "cases": cases.kept(workspace),
    }
