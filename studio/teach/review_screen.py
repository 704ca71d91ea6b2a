"""One draft on one screen: as the learner will see it, why it was made, its findings, and the decision."""

from collections.abc import Sequence

import streamlit as st

from studio.parts import brief, literal, session
from studio.teach import assignments_tab, draft_progress, playtest_tab, scenario_form, version_history
from tutor_core.errors import RehearseError
from tutor_core.language.skills import skill_name
from tutor_core.language.words import counted
from tutor_core.records import new_id
from tutor_core.scenario.changes import changes, foreign_texts
from tutor_core.scenario.draft import Draft, Finding, Origin, Source
from tutor_core.scenario.schema import Scenario
from tutor_core.use_cases.authoring import draft_queue, review, versions
from tutor_core.use_cases.classes import rosters
from tutor_core.use_cases.classes.assignments import Audience
from tutor_core.use_cases.workspace import Workspace

SOURCES: dict[Source, str] = {
    "weak_points": "For weak points",
    "brief": "From a brief",
    "request": "A learner's request",
    "level_change": "Moved to another level",
    "import": "Imported",
    "by_hand": "Written by hand",
    "copy": "A copy",
    "new_version": "A new version",
}


def screen(workspace: Workspace, current: Draft, by: str) -> None:
    if rewrite := draft_queue.rewrite_of(workspace, current.id):
        draft_progress.draw(workspace, rewrite)
        if not rewrite.error:
            forget(current)
            _preview(current.scenario)
            return
    # What this reviewer has read. Every action is refused if the stored draft has moved on from it.
    if f"seen/{current.id}" not in st.session_state:
        st.session_state[f"seen/{current.id}"] = review.load_for_review(workspace, current.id)
    seen: Draft = st.session_state[f"seen/{current.id}"]
    if seen.scenario != current.scenario or seen.review.status != current.review.status:
        literal.notice(
            "Someone else changed this draft. Copy any edits that you want to keep, then reload it.",
            "warning",
        )
        version_history.differences(seen.scenario, current.scenario)
        st.button("Reload the draft", on_click=forget, args=(current,))
    work, side = st.columns([3, 2], gap="medium")
    preview, edit, play, past = work.tabs(
        ["Preview", "Edit", "Test-play", "History"], key="review_tab", on_change="rerun"
    )
    scenario, problem = seen.scenario, None
    # The form keeps its widgets, and what is typed in them, until the draft is loaded afresh.
    form = st.session_state.setdefault(f"form/{seen.id}", new_id())
    with edit:
        try:
            typed = scenario_form.everything(scenario, f"{seen.id}/{form}")
            scenario = review.with_changes(scenario, typed)
        except RehearseError as error:
            problem = str(error)
    with preview:
        _preview(scenario)
    with play, literal.errors_shown():
        if reference := playtest_tab.panel(workspace, scenario):
            forget(review.edit(workspace, seen, scenario.edited(reference=reference)))
            st.toast("It is the reference run.")
            st.rerun()
    with past:
        if published := versions.latest(workspace, seen.id):
            st.markdown("**Changes from the approved version**")
            version_history.differences(published, scenario)
        version_history.decisions(versions.history(workspace, seen.id, seen))
    with side, st.container(key="beside"):
        if problem:
            literal.notice(f"Fix the form first. {problem}", "error")
        else:
            checked = _checked(workspace, seen, scenario)
            _findings(checked.review.findings)
            with literal.errors_shown():
                _decide(workspace, seen, checked, by)
        _why(workspace, seen.review.origin)
    if foreign_texts(seen.scenario):
        with preview, literal.errors_shown():
            _translate(workspace, seen)


def _preview(scenario: Scenario) -> None:
    with st.container(border=True, gap="xsmall"):
        st.caption("What the learner sees")
        brief.situation(scenario)
        st.markdown("**Your goals**")
        brief.goals(scenario)
        literal.bubble(scenario.partner.name, scenario.opener)
        if scenario.vocabulary:
            literal.labelled("Useful words:", ", ".join(scenario.vocabulary))
    with st.container(border=True, gap="xsmall"):
        st.caption("What the learner does not see")
        for one in scenario.cast:
            literal.labelled(f"{one.name} knows", "")
            literal.bullets(
                [*one.facts, *(f"A secret: {secret}" for secret in one.secrets)] or ["Nothing special"]
            )
        endings = [
            f"{ending.outcome.capitalize()}: {ending.text}" for ending in scenario.world.endings.values()
        ]
        for title, items in (("Challenges", scenario.challenges), ("Endings", endings)):
            if items:
                st.markdown(f"**{title}**")
                literal.bullets(items)


def _findings(findings: Sequence[Finding]) -> None:
    if not findings:
        st.success(
            "No findings. Read it once: the checks cannot tell if a scene makes sense.",
            icon=":material/check:",
        )
    for finding in findings:
        field = scenario_form.FIELD_NAMES.get(finding.field, finding.field.replace("_", " ").capitalize())
        literal.notice(
            f"{field}: {finding.problem} {finding.fix}", "error" if finding.blocking else "warning"
        )


def _decide(workspace: Workspace, seen: Draft, checked: Draft, by: str) -> None:
    edited = bool(changes(seen.scenario, checked.scenario))

    def saved() -> Draft:
        draft = review.edit(workspace, seen, checked.scenario, checked.review.findings) if edited else seen
        st.session_state[f"seen/{seen.id}"] = draft
        return draft

    with st.container(border=True):
        if edited and st.button("Save my edits", icon=":material/save:"):
            saved()
            st.rerun()
        note = st.text_input(
            "Note", key=f"note/{seen.id}", placeholder="To overrule a finding, ask for changes or reject"
        )
        audience = _audience(workspace, seen)
        with st.container(horizontal=True, gap="xsmall"):
            approve = st.button("Approve and assign" if audience else "Approve", type="primary")
            revise, reject = st.button("Ask for changes"), st.button("Reject")
        with st.expander("Rewrite one field"):
            field = st.selectbox(
                "Field", scenario_form.FIELD_NAMES, format_func=scenario_form.FIELD_NAMES.__getitem__
            )
            instruction = st.text_input("What should change?", max_chars=500)
            rewrite = st.button("Rewrite it")
        delete = seen.review.status == "rejected" and st.button("Delete this draft", icon=":material/delete:")
    if approve:
        if audience:
            review.approve_and_assign(workspace, saved(), by, note, audience)
        else:
            review.approve(workspace, saved(), by, note)
        forget(seen)
        session.go("review", approved=seen.id, **({"assigned": "yes"} if audience else {}))
    elif revise:
        draft_queue.request_changes(workspace, saved(), by, note)
    elif reject:
        review.reject(workspace, saved(), by, note)
    elif rewrite:
        draft_queue.rewrite_field(workspace, saved(), field, instruction)
    elif delete:
        review.delete(workspace, seen)
    else:
        return
    forget(seen)
    session.go("review", **({} if reject or delete else {"draft": seen.id}))


def _why(workspace: Workspace, origin: Origin) -> None:
    with st.container(border=True, gap="xsmall"):
        st.markdown("**Why it was made**")
        literal.text(
            f"{SOURCES[origin.source]}, {session.when(origin.at)}"
            + (f", by {origin.by}" if origin.by else "")
        )
        if origin.brief and (asked := origin.brief.notes or origin.brief.topic):
            literal.text(asked, "quote")
        for skill in dict.fromkeys(reason.skill for reason in origin.reasons):
            reasons = [reason for reason in origin.reasons if reason.skill == skill]
            slips = [slip for reason in reasons for slip in review.evidence(workspace, reason)]
            literal.labelled(
                f"{skill_name(skill)}:",
                f"{counted(len(slips), 'correction')}, {counted(len(reasons), 'learner')}",
            )
            for slip in slips[:2]:
                literal.corrected(slip.line, [slip.correction])
        if origin.model:
            literal.text(f"Written by the model {origin.model}. Rounds of repair: {origin.repairs}.", "quiet")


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
        forget(review.accept_translations(workspace, seen, typed))
        st.rerun()


def forget(draft: Draft) -> None:
    for name in ("seen", "checked", "form"):
        st.session_state.pop(f"{name}/{draft.id}", None)


def _checked(workspace: Workspace, seen: Draft, scenario: Scenario) -> Draft:
    """The draft as it stands in the form. It is validated again only when the form has changed."""
    last: Draft = st.session_state.get(f"checked/{seen.id}", seen)
    if changes(last.scenario, scenario):
        last = st.session_state[f"checked/{seen.id}"] = review.with_findings(workspace, seen, scenario)
    return last


def _audience(workspace: Workspace, draft: Draft) -> Audience | None:
    """Asks whom to assign it to, and offers the learners for whom it was made."""
    classes = {one.id: one.name for one in rosters.classes(workspace)}
    if not classes:
        return None
    meant = review.made_for(workspace, draft)
    first = [*classes].index(meant[0].class_id or "") if meant else None
    if not (
        chosen := st.selectbox("Assign to", classes, first, classes.__getitem__, placeholder="Nobody yet")
    ):
        return None
    audience = assignments_tab.audience(
        rosters.profiles(workspace, chosen), chosen, [one.id for one in meant]
    )
    return None if audience.to == [] else audience
