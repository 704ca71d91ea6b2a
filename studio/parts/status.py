"""What needs saying on any page: the model's download, a failure, damaged files, work in progress."""

import streamlit as st

from studio.parts import literal
from tutor_core.jobs import Job
from tutor_core.language.words import counted
from tutor_core.use_cases.workspace import Workspace


def draw(workspace: Workspace) -> None:
    if workspace.viewer.is_admin and (damaged := workspace.store.damaged()):
        files = counted(len(damaged), "damaged data file")
        literal.notice(f"Rehearse set aside {files}. Settings has the list.", "warning")
    progress = workspace.local.progress if workspace.uses_local_model else None
    failures = [
        progress and progress.error,
        *(job.error for job in workspace.jobs.under("download/").values()),
    ]
    if error := next(filter(None, failures), None):
        literal.notice(error, "error")
        st.button("Try the download again", on_click=workspace.prepare)
    elif progress:
        workspace.local.start()
        _download(workspace)
    elif (tagger := workspace.jobs.get("download/tagger")) and tagger.text:
        follow(workspace, "download/tagger", tagger)


@st.fragment(run_every=1)
def _download(workspace: Workspace) -> None:
    progress = workspace.local.progress
    if progress is None or progress.error:
        st.rerun()
    size = f": {progress.done / 1e9:.1f} of {progress.total / 1e9:.1f} GB" if progress.total > 1e8 else ""
    note = "This happens only once. You can look around while you wait." if progress.total else ""
    st.progress(min(progress.done / (progress.total or 1), 1.0), f"{progress.step}{size}. {note}")


def follow(workspace: Workspace, key: str, job: Job) -> None:
    """A background job's progress with a way to cancel it, or the reason that it failed."""
    if job.error:
        literal.notice(job.error, "error")
        st.button("Close", key=f"close/{key}", on_click=workspace.jobs.dismiss, args=(key,))
    else:
        _progress(workspace, key, job)


@st.fragment(run_every=1)
def _progress(workspace: Workspace, key: str, job: Job) -> None:
    if not job.running:
        st.rerun()
    with st.container(horizontal=True, vertical_alignment="center", border=True):
        st.progress(job.share, "Stopping…" if job.cancelled else f"{job.text or 'Starting'}…")
        st.button("Cancel", key=f"cancel/{key}", on_click=workspace.jobs.dismiss, args=(key,))


@st.fragment(run_every=0.7)
def rerun_after(job: Job) -> None:
    if not job.running:
        st.rerun()
