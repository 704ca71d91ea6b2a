"""How the first start's model downloads are going."""

from typing import NamedTuple

from tutor_core.llm import model_files
from tutor_core.use_cases.permissions import require_signed_in
from tutor_core.use_cases.workspace import Workspace


class Download(NamedTuple):
    step: str
    share: float = 0.0
    error: str | None = None
    left: int = 0
    """In bytes, where that is known."""


def under_way(workspace: Workspace) -> Download | None:
    """The download that has failed or else is running, or None when every model is ready."""
    local = workspace.local.progress if workspace.uses_local_model else None
    jobs = workspace.jobs.under("download/").values()
    if error := next(filter(None, [local and local.error, *(job.error for job in jobs)]), None):
        return Download("", error=error)
    if local:
        workspace.local.start()
        left = local.total - local.done if local.step == model_files.DOWNLOADING else 0
        return Download(local.step, min(local.done / (local.total or 1), 1.0), left=left)
    return next((Download(job.text, min(job.share, 1.0)) for job in jobs if job.text), None)


def retry(workspace: Workspace) -> None:
    require_signed_in(workspace)
    workspace.prepare()
