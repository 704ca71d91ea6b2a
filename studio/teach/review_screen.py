"""One draft on one screen: its preview, editor, test play and history, its findings, and the decision."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import streamlit as st

from studio.parts import literal, session
from studio.teach import (
    decision_form,
    draft_preview,
    draft_progress,
    playtest_tab,
    scenario_form,
    version_history,
)
from tutor_core.errors import RehearseError
from tutor_core.language.words import counted
from tutor_core.records import new_id
from tutor_core.scenario.changes import foreign_texts
from tutor_core.scenario.draft import Draft, Finding
from tutor_core.scenario.labels import label_of
from tutor_core.scenario.schema import Scenario
from tutor_core.use_cases.authoring import draft_queue, review, versions
from tutor_core.use_cases.workspace import Workspace


@dataclass
class _Desk:
    """What this reviewer has open."""

    seen: Draft
    """The draft as they last saw or saved it. Nothing is done to one that has moved on from it."""
    start: Scenario
    """What the form was filled from. It must not change while the form's controls live."""
    siblings: list[Draft]
    """Its versions for other levels, as they were when it was opened."""
    typed: Scenario | None = None
    """What the form gave last time. Only a change from this is an edit."""
    form: str = field(default_factory=new_id)


def screen(workspace: Workspace, draft_id: str) -> None:
    current, top = review.get(workspace, draft_id), st.container()
    if rewrite := draft_queue.rewrite_of(workspace, draft_id):
        draft_progress.draw(workspace, rewrite)
        if not rewrite.error:
            with top:
                literal.heading(current.scenario.title, 1)
            draft_preview.scene(current.scenario)
            return
    desk = _desk(workspace, current)
    work, side = st.columns([3, 2], gap="medium")
    preview, edit, play, past = work.tabs(
        ["Preview", "Edit", "Test-play", "History"], key="review_tab", on_change="rerun"
    )
    with edit:
        problem = _edit(workspace, desk, current)
    draft = desk.seen.model_copy(
        update={"review": desk.seen.review.model_copy(update={"trial": current.review.trial})}
    )
    family = sorted([draft, *desk.siblings], key=lambda one: one.scenario.level)
    with top:
        _heading(draft, family)
    with preview, literal.errors_shown():
        _drafters_change(workspace, draft)
        draft_preview.scene(draft.scenario)
        draft_preview.translations(draft.scenario)
        if review.can_fill_glosses(workspace, draft) and st.button(
            "Fill in the missing translations", icon=":material/translate:"
        ):
            with st.spinner("Translating…"):
                review.fill_glosses(workspace, draft)
            del st.session_state["desk"]
            st.rerun()
        if foreign_texts(draft.scenario):
            _translate(workspace, draft)
        draft_preview.trial(workspace, draft)
    with play, literal.errors_shown():
        if reference := playtest_tab.panel(workspace, draft.scenario):
            _replace(workspace, draft, draft.scenario.edited(reference=reference))
    if past.open:
        with past, literal.errors_shown():
            _history(workspace, draft)
    with side, st.container(key="beside"):
        if problem:
            literal.notice(f"Your last edit is not saved. {problem}", "error")
        else:
            _findings(draft.review.findings, draft.review.origin.caveats)
            with literal.errors_shown():
                decision_form.draw(workspace, draft, family)
        draft_preview.why(workspace, draft)


def _desk(workspace: Workspace, current: Draft) -> _Desk:
    """The open desk. It starts afresh after a visit elsewhere, or a change that was not made here."""
    desk: _Desk | None = st.session_state.get("desk")
    if desk and desk.seen.id == current.id and f"{desk.form}/title" in st.session_state:
        if _is_as_seen(desk, current) or st.session_state.get("review_tab") == "Edit":
            return desk
        st.session_state["changed"] = True
    siblings = [one for one in review.family(workspace, current) if one.id != current.id]
    desk = st.session_state["desk"] = _Desk(
        review.load_for_review(workspace, current.id), current.scenario, siblings
    )
    if st.session_state.pop("changed", False):
        # A click that was on its way was meant for the draft as it was.
        st.session_state["done"] = "This draft has just changed. Please read it again."
        st.rerun()
    return desk


def _is_as_seen(desk: _Desk, current: Draft) -> bool:
    return (desk.seen.scenario, desk.seen.review.status) == (current.scenario, current.review.status)


def _edit(workspace: Workspace, desk: _Desk, current: Draft) -> str | None:
    """Draws the form, and saves what has changed in it. Returns why that failed, if it did."""
    with st.container():
        if _is_as_seen(desk, current):
            st.caption("Each edit is saved as you make it. History brings back any revision.")
        else:
            literal.notice("This draft was changed elsewhere. Reload it to see that in the form.", "warning")
            version_history.differences(desk.seen.scenario, current.scenario)
            st.button("Reload the draft", on_click=st.session_state.pop, args=("desk",))
    try:
        typed = review.with_changes(desk.start, scenario_form.everything(desk.start, desk.form))
        if desk.typed and typed != desk.typed:
            was_current = _is_as_seen(desk, current)
            desk.seen = review.edit_onto(workspace, desk.seen, desk.typed, typed)
            if not was_current:  # The form must show the other change too.
                del st.session_state["desk"]
                st.rerun()
        desk.typed = typed
    except RehearseError as error:
        desk.typed = desk.typed or desk.start
        return str(error)
    return None


def _replace(workspace: Workspace, draft: Draft, scenario: Scenario) -> None:
    review.edit(workspace, draft, scenario)
    del st.session_state["desk"]
    st.rerun()


def _heading(draft: Draft, family: Sequence[Draft]) -> None:
    literal.heading(draft.scenario.title, 1)
    literal.tags(draft_preview.tags(draft))
    if len(family) > 1:
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            for one in family:
                label = f"{one.scenario.level}: {counted(len(one.review.findings), 'finding')}"
                if st.button(label, f"version/{one.id}", disabled=one.id == draft.id):
                    session.go("review", draft=one.id)
            st.caption("One scene at each level. Each learner is set the version for theirs.")


def _drafters_change(workspace: Workspace, draft: Draft) -> None:
    for last in review.revisions(workspace, draft)[:1]:
        if last.why:
            with st.container(border=True, gap="xsmall"):
                literal.labelled("The drafter changed it:", last.why)
                version_history.differences(last.scenario, draft.scenario)
                if st.button("Undo this change", icon=":material/undo:"):
                    _replace(workspace, draft, last.scenario)


def _history(workspace: Workspace, draft: Draft) -> None:
    if published := versions.latest(workspace, draft.id):
        st.markdown("**Changes from the approved version**")
        version_history.differences(published, draft.scenario)
    if earlier := version_history.revisions(review.revisions(workspace, draft), draft.scenario):
        _replace(workspace, draft, earlier)
    version_history.decisions(versions.history(workspace, draft.id, draft))


def _findings(findings: Sequence[Finding], caveats: Sequence[str]) -> None:
    for caveat in caveats:
        literal.notice(caveat, "warning")
    if not findings:
        st.success("No findings. Read it once: the checks can miss things.", icon=":material/check:")
    for finding in findings:
        literal.notice(
            f"{label_of(finding.field)}: {finding.problem} {finding.fix}",
            "error" if finding.blocking else "warning",
        )


def _translate(workspace: Workspace, seen: Draft) -> None:
    st.markdown("**Text that needs an English version**")
    texts = foreign_texts(seen.scenario)
    if st.button("Suggest English versions"):
        with st.spinner("Translating…"):
            for text, english in review.offer_translations(workspace, seen).items():
                st.session_state[f"english/{text}"] = english
    st.caption("Check each one: a small model often gets this wrong. The original stays as a translation.")
    typed = {}
    for text in texts:
        literal.text(text)
        typed[text] = st.text_input("In English", key=f"english/{text}", label_visibility="collapsed")
    if st.button("Use these"):
        review.accept_translations(workspace, seen, typed)
        del st.session_state["desk"]
        st.rerun()
