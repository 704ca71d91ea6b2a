"""A draft that is being written or tried: how far it has got, or why it failed."""

import streamlit as st

from studio.parts import literal
from studio.parts.callbacks import callback, fragment
from tutor_core.scenario.draft import Order
from tutor_core.use_cases.authoring import draft_queue
from tutor_core.use_cases.authoring.draft_queue import Progress
from tutor_core.use_cases.pending import PendingDraft, Rewrite, TryOut
from tutor_core.use_cases.workspace import Workspace


def draw(workspace: Workspace, progress: Progress) -> None:
    pending = progress.pending
    with st.container(border=True, gap="xsmall"):
        if progress.request:
            literal.labelled("A learner's request:", progress.request)
        if not progress.error:
            _bar(workspace, pending)
            return
        what = {
            Order: "The draft is not written yet.",
            Rewrite: "It has not been changed.",
            TryOut: "It has not been tried.",
        }
        literal.notice(f"{what[type(pending.work)]} {progress.error}", "error")
        with st.container(horizontal=True):
            for label, act in (("Try again", draft_queue.retry), ("Cancel", draft_queue.cancel)):
                st.button(label, f"{label}/{pending.id}", on_click=callback(act), args=(workspace, pending))


@fragment(run_every=1)
def _bar(workspace: Workspace, pending: PendingDraft) -> None:
    progress = draft_queue.progress(workspace, pending)
    if progress is None or progress.error:
        st.rerun()
    with st.container(horizontal=True, vertical_alignment="center"):
        st.progress(progress.share, f"{progress.step}…")
        st.button(
            "Cancel", f"stop/{pending.id}", on_click=callback(draft_queue.cancel), args=(workspace, pending)
        )
