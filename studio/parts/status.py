"""What needs saying on any page: a model's download or setup, damaged files, and work in progress."""

import streamlit as st

from studio.parts import literal
from studio.parts.callbacks import callback, fragment
from studio.parts.language import _, ngettext, retold
from tutor_core.jobs import Job
from tutor_core.use_cases.admin import doctor, model_downloads, provider_choice
from tutor_core.use_cases.workspace import Workspace


def draw(workspace: Workspace) -> None:
    if workspace.viewer.is_admin and (damaged := doctor.damaged_records(workspace)):
        literal.notice(
            ngettext(
                "Rehearse set aside {count} damaged data file. Settings has the list.",
                "Rehearse set aside {count} damaged data files. Settings has the list.",
                len(damaged),
            ),
            "warning",
        )
    for problem in doctor.setup_problems(workspace) if workspace.viewer.is_admin else ():
        literal.notice(problem, "error")
    download = model_downloads.under_way(workspace)
    if download and download.error:
        literal.notice(download.error, "error")
        st.button(_("Try the download again"), on_click=callback(model_downloads.retry), args=(workspace,))
    elif download:
        _download(workspace)


@fragment(run_every=1)
def _download(workspace: Workspace) -> None:
    download = model_downloads.under_way(workspace)
    if download is None or download.error:
        st.rerun()
    left = _("{number} GB left.", number=f"{download.left / 1e9:.1f}") if download.left > 5e7 else ""
    st.progress(download.share, f"{retold(download.step)}… {left}")
    if download.share:
        meanwhile = _(
            "This happens only once. Meanwhile you can choose a scenario and write your first line."
        )
        with_a_key = _("With an API key, Settings can connect a model at once.") * provider_choice.may_choose(
            workspace
        )
        st.caption(f"{meanwhile} {with_a_key}")


@fragment(run_every=0.7)
def rerun_after(job: Job) -> None:
    if not job.running:
        st.rerun()
