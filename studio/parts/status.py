"""What needs saying on any page: a model's download or setup, damaged files, and work in progress."""

import streamlit as st

from studio.parts import literal
from studio.parts.callbacks import callback, fragment
from tutor_core.jobs import Job
from tutor_core.language.words import counted
from tutor_core.use_cases.admin import doctor, model_downloads
from tutor_core.use_cases.workspace import Workspace


def draw(workspace: Workspace) -> None:
    if workspace.viewer.is_admin and (damaged := doctor.damaged_records(workspace)):
        files = counted(len(damaged), "damaged data file")
        literal.notice(f"Rehearse set aside {files}. Settings has the list.", "warning")
    for problem in doctor.setup_problems(workspace) if workspace.viewer.is_admin else ():
        literal.notice(problem, "error")
    download = model_downloads.under_way(workspace)
    if download and download.error:
        literal.notice(download.error, "error")
        st.button("Try the download again", on_click=callback(model_downloads.retry), args=(workspace,))
    elif download:
        _download(workspace)


@fragment(run_every=1)
def _download(workspace: Workspace) -> None:
    download = model_downloads.under_way(workspace)
    if download is None or download.error:
        st.rerun()
    note = "This happens only once. You can look around while you wait." if download.share else ""
    st.progress(download.share, f"{download.step}. {note}")


@fragment(run_every=0.7)
def rerun_after(job: Job) -> None:
    if not job.running:
        st.rerun()
