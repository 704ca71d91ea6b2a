"""A class's list: adding learners, their codes, and each one's data."""

from collections.abc import Sequence

import streamlit as st

from studio.parts import literal, own_data, printouts, session, widgets
from studio.teach import roster_form
from tutor_core.learner.profile import Learner, labels
from tutor_core.school.classes import SchoolClass, class_labels
from tutor_core.use_cases import learners
from tutor_core.use_cases.classes import enrolment, rosters, sign_in
from tutor_core.use_cases.classes.marks import Gradebook
from tutor_core.use_cases.workspace import Workspace


def draw(workspace: Workspace, book: Gradebook) -> None:
    here = book.school_class
    members = {one.learner.id: one.learner for one in book.members}
    names, fresh = labels([*members.values()]), _fresh_codes(here.id)
    literal.labelled("Class code:", here.code, f"Learners: {len(members)}")
    if workspace.settings.mode == "solo":
        st.info("Learners can sign in once Rehearse is started with `REHEARSE_MODE=school`.")
    with st.container():
        if codes := {names[one]: code for one, code in fresh.items() if one in names}:
            _codes(here, codes)
    if not (here.sample or here.archived):
        with st.expander("Add learners", expanded=not members), literal.errors_shown():
            if added := roster_form.draw(workspace, here.id):
                fresh |= added
                st.rerun()
    if not members:
        return
    with st.container(border=True), literal.errors_shown():
        by_name = dict(sorted(names.items(), key=lambda pair: pair[1].casefold()))
        _one(workspace, members[widgets.choose("Learner", by_name, f"learner/{here.id}")], fresh)
    if not here.sample:
        with st.container(horizontal=True):
            _whole_class(workspace, here, [*members.values()], fresh)


def _fresh_codes(class_id: str) -> dict[str, str]:
    """The codes that this tab has made, by learner. They are stored nowhere else."""
    codes: dict[str, str] = st.session_state.setdefault(f"codes/{class_id}", {})
    return codes


def _whole_class(
    workspace: Workspace, here: SchoolClass, members: Sequence[Learner], fresh: dict[str, str]
) -> None:
    about = "The slips get spare codes. Nobody is signed out, and the codes in use go on working."
    if st.button("Print the slips again", icon=":material/print:", help=about):
        with st.spinner("Making codes…"):
            fresh |= {one.id: sign_in.spare_code(workspace, one) for one in members if one.id not in fresh}
        widgets.done("The slips are ready, at the top of this tab.")
    if widgets.confirmed(
        "Replace all codes", "Every code will stop working, and everyone is signed out.", here.id, "key"
    ):
        with st.spinner("Making codes…"):
            fresh |= {learner.id: sign_in.issue_code(workspace, learner) for learner in members}
        st.rerun()
    with (
        st.popover("Move several", icon=":material/move_group:", key=widgets.fresh("move")),
        literal.errors_shown(),
    ):
        _move(workspace, here.id, members, "several")


def _codes(school_class: SchoolClass, codes: dict[str, str]) -> None:
    with st.container(border=True, gap="xsmall", key="codes"):
        st.warning("Print these codes now. If you lose them, print the slips again.")
        address = (st.context.url or "").removesuffix("classes")
        st.download_button(
            "Codes to print",
            lambda: printouts.slips(school_class, codes, address),
            "codes.html",
            type="primary",
            icon=":material/print:",
        )
        # Folded, since a teacher's screen is often on the wall.
        with st.expander("Show them here", expanded=len(codes) == 1):
            literal.bullets(f"{code}  {name}" for name, code in codes.items())


def _one(workspace: Workspace, learner: Learner, fresh: dict[str, str]) -> None:
    with st.container(horizontal=True):
        if st.button("See progress"):
            session.go("progress", learner=learner.id)
        warning = f"The code that {learner.name} has will stop working."
        if widgets.confirmed("Make a new code", warning, learner.id, "key"):
            fresh[learner.id] = sign_in.issue_code(workspace, learner)
            st.rerun()
        # The name is in the key so that the popover closes when it changes.
        with (
            st.popover("Rename", icon=":material/edit:", key=f"rename/{learner.id}/{learner.name}"),
            st.form(learner.id, border=False),
        ):
            name = st.text_input("New name", learner.name, max_chars=200)
            if st.form_submit_button("Save"):
                learners.update(workspace, learner, name=name)
                st.rerun()
        if learner.class_id and learner.kind != "sample":
            with (
                st.popover("Move", icon=":material/move_item:", key=f"move/{learner.id}"),
                literal.errors_shown(),
            ):
                _move(workspace, learner.class_id, [learner], f"one/{learner.id}")
    own_data.controls(workspace, learner)


def _move(workspace: Workspace, class_id: str, some: Sequence[Learner], key: str) -> None:
    others = class_labels(
        [one for one in rosters.classes(workspace) if one.id != class_id and not one.sample]
    )
    if not others:
        st.write("You teach no other class. Make one, or ask a colleague to share theirs.")
        return
    names = labels(some)
    with st.form(f"move/{key}/{widgets.fresh('move')}", border=False):
        who = st.multiselect("Who", names, format_func=names.__getitem__) if key == "several" else [*names]
        target = st.selectbox("To", others, format_func=others.__getitem__, key=f"to/{key}")
        if not (st.form_submit_button("Move, with all their history") and who):
            return
    codes = {one: code for one in who if (code := enrolment.move(workspace, one, target))}
    _fresh_codes(target).update(codes)
    for one in who:
        _fresh_codes(class_id).pop(one, None)
    widgets.used("move")
    new = (
        f" New personal codes are on its Learners tab for: {', '.join(names[one] for one in codes)}."
        if codes
        else ""
    )
    widgets.done(f"Moved to {others[target]}. They now sign in with its class code.{new}")
