"""The reviewer's decision on a draft: approve it, ask for changes, reject it or delete it."""

from collections.abc import Sequence

import streamlit as st

from studio.parts import literal, session, widgets
from studio.teach import task_form
from tutor_core.scenario.draft import Draft
from tutor_core.scenario.drafter import FIELDS
from tutor_core.scenario.labels import label_of
from tutor_core.school.classes import class_labels
from tutor_core.use_cases.authoring import draft_queue, review, versions
from tutor_core.use_cases.classes import assignments, rosters
from tutor_core.use_cases.classes.assignments import Task
from tutor_core.use_cases.workspace import Workspace


def draw(workspace: Workspace, seen: Draft, family: Sequence[Draft]) -> None:
    """`family` holds the versions for each level, which are approved together."""
    by, replaced = workspace.viewer.name, versions.latest(workspace, seen.id)
    with st.container(border=True):
        if replaced:
            literal.notice(
                f"Approval replaces “{replaced.title}” ({replaced.level}) in the library. History shows what changes.",
                "warning",
            )
        note = st.text_input(
            "Note", key=f"note/{seen.id}", placeholder="To overrule a finding, ask for changes or reject"
        )
        part = (
            st.selectbox(
                "The note is about", FIELDS, None, label_of, placeholder="Let the drafter work it out"
            )
            if note
            else None
        )
        class_id, to = _class_and_learners(workspace, seen)
        day = (
            widgets.day("Due", assignments.usual_due_day(session.zone()), f"due/{seen.id}")
            if class_id
            else None
        )
        label = "Approve" + f" all {len(family)}" * (len(family) > 1)
        label += " and assign" if class_id else " and replace" if replaced else ""
        with st.container(horizontal=True, gap="xsmall"):
            approve, revise = st.button(label, type="primary"), st.button("Ask for changes")
            reject = st.button("Reject")
            delete = widgets.confirmed("Delete", "The draft and its revisions go for good.", seen.id)
    if approve:
        task = (
            Task(class_id, assignments.due_on(widgets.given(day), session.zone()), to) if class_id else None
        )
        review.approve_together(workspace, family, by, note, task)
        session.go("review", approved=seen.id, **({"assigned": "yes"} if task else {}))
    elif revise:
        draft_queue.request_changes(workspace, seen, note, part)
        session.go("review", draft=seen.id)
    elif reject:
        review.reject(workspace, seen, by, note)
        session.go("review")
    elif delete:
        review.delete(workspace, seen)
        session.go("review")


def _class_and_learners(workspace: Workspace, draft: Draft) -> tuple[str, list[str] | None]:
    """Asks whom to assign it to, and offers the learners for whom it was made."""
    classes = class_labels([one for one in rosters.classes(workspace) if draft.scenario.suits(one.audience)])
    if not classes:
        return "", None
    meant, key = review.made_for(workspace, draft), draft.review.origin.family or draft.id
    chosen = widgets.choose(
        "Assign to", {"": "Nobody yet"} | classes, f"assign/{key}", meant[0].class_id if meant else ""
    )
    if not chosen:
        return "", None
    return chosen, task_form.learners(
        rosters.profiles(workspace, chosen), f"{key}/{chosen}", [one.id for one in meant]
    )
