"""How the first start's model downloads are going."""

from typing import NamedTuple

from tutor_core.use_cases.permissions import require_signed_in
from tutor_core.use_cases.workspace import Workspace


class Download(NamedTuple):
    step: str
    share: float = 0.0
    error: str | None = None


def under_way(workspace: Workspace) -> Download | None:
    """The download that has failed or else is running, or None when every model is ready."""
    local = workspace.local.progress if workspace.uses_local_model else None
    jobs = workspace.jobs.under("download/").values()
    if error := next(filter(None, [local and local.error, *(job.error for job in jobs)]), None):
        return Download("", error=error)
    if local:
        workspace.local.start()
        size = f": {local.done / 1e9:.1f} of {local.total / 1e9:.1f} GB" if local.total > 1e8 else ""
        return Download(f"{local.step}{size}", min(local.done / (local.total or 1), 1.0))
    return next((Download(job.text, min(job.share, 1.0)) for job in jobs if job.text), None)


def retry(workspace: Workspace) -> None:
    require_signed_in(workspace)
    workspace.prepare()
