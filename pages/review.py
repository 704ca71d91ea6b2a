"""The queue of drafts, or the one draft in the address."""

from collections import Counter

import streamlit as st

from studio.parts import literal, scenario_picker, session
from studio.teach import draft_preview, draft_progress, review_screen
from studio.teach.draft_preview import STATUSES
from tutor_core.language.words import counted
from tutor_core.scenario.draft import Draft
from tutor_core.use_cases import browsing
from tutor_core.use_cases.authoring import draft_queue, review
from tutor_core.use_cases.conversations import turns

workspace, me = session.workspace(), session.me()


def just_approved(scenario_id: str) -> None:
    done = "assigned" if "assigned" in st.query_params else "in the library"
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        literal.labelled(browsing.get(workspace, scenario_id).title, f"is approved and {done}.")
        if me and st.button("Practise it now", type="primary"):
            session.go("practice", attempt=turns.start(workspace, me, scenario_id).id)


def queue() -> None:
    st.title("Review", anchor=False)
    if "approved" in st.query_params:
        just_approved(st.query_params["approved"])
    coming = draft_queue.new_drafts(workspace)
    for progress in coming:
        draft_progress.draw(workspace, progress)
    for problem in browsing.problems(workspace):
        literal.notice(f"Left out: {problem}", "warning")
    drafts = review.queue(workspace)
    if not drafts:
        st.write("You can leave this page: the work goes on." if coming else "No drafts are waiting.")
        if not coming and st.button("Make a draft"):
            session.go("author")
        return
    counts = Counter(draft.review.status for draft in drafts)
    wanted = st.pills(
        "Status",
        STATUSES,
        default="waiting",
        required=True,
        format_func=lambda s: f"{STATUSES[s]} ({counts[s]})",
    )
    drafts = [draft for draft in drafts if draft.review.status == wanted]
    if not drafts:
        st.write("No drafts have this status.")
    matching = scenario_picker.filtered([draft.scenario for draft in drafts]) if len(drafts) > 3 else None
    for draft in drafts:
        if matching is None or draft.scenario in matching:
            row(draft)


def row(draft: Draft) -> None:
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        with st.container(gap="xxsmall"):
            found = (
                f"{counted(len(draft.review.findings), 'finding')}"
                if draft.review.findings
                else "No findings"
            )
            literal.labelled(
                draft.scenario.title, "", f"{found} · {draft.review.note or draft.scenario.setting}"
            )
            literal.tags(draft_preview.tags(draft))
        if st.button("Review", key=f"review/{draft.id}"):
            session.go("review", draft=draft.id)


if "draft" in st.query_params:
    session.back_to("review", "All drafts")
    review_screen.screen(workspace, st.query_params["draft"])
else:
    queue()
