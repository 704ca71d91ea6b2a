"""A class's list: adding learners, their codes, and each one's data."""

from collections.abc import Sequence

import streamlit as st

from studio.parts import literal, own_data, printouts, session
from tutor_core.learner.profile import Learner, Profile, labels
from tutor_core.school import roster_file
from tutor_core.school.classes import SchoolClass
from tutor_core.use_cases import learners
from tutor_core.use_cases.classes import privacy, rosters, sign_in
from tutor_core.use_cases.workspace import Workspace


def draw(workspace: Workspace, school_class: SchoolClass, profiles: Sequence[Profile]) -> None:
    members = {profile.learner.id: profile.learner for profile in profiles}
    names, fresh = labels([*members.values()]), st.session_state.setdefault(f"codes/{school_class.id}", {})
    literal.labelled("Class code:", school_class.code, f"Learners: {len(members)}")
    if workspace.settings.mode == "solo":
        st.info("Learners can sign in once Rehearse is started with `REHEARSE_MODE=school`.")
    with st.container():
        if codes := {names[one]: code for one, code in fresh.items() if one in names}:
            _codes(school_class, codes)
    if not school_class.sample:
        with st.expander("Add learners", expanded=not members), literal.errors_shown():
            _add(workspace, school_class, fresh)
    if members:
        with st.container(border=True), literal.errors_shown():
            _one(
                workspace,
                members[st.selectbox("Learner", names, format_func=names.__getitem__, width=340)],
                fresh,
            )
    if not school_class.sample:
        with st.container(horizontal=True):
            _whole_class(workspace, school_class, [*members.values()], fresh)


def _whole_class(
    workspace: Workspace, school_class: SchoolClass, members: Sequence[Learner], fresh: dict[str, str]
) -> None:
    if name := _renamed("Rename the class", school_class.name, school_class.id):
        rosters.rename(workspace, school_class.id, name)
        st.rerun()
    warning, key = "Every learner's code will stop working.", f"{school_class.id}/{hash((*fresh.values(),))}"
    if members and own_data.confirmed("Replace all codes", warning, key, "key"):
        with st.spinner("Making codes…"):
            fresh |= {learner.id: sign_in.issue_code(workspace, learner) for learner in members}
        st.rerun()
    warning = f"{school_class.name} and all the data of its learners will be erased."
    if own_data.confirmed("Erase this class", warning, school_class.id):
        privacy.erase_class(workspace, school_class.id)
        session.go("classes")


def _renamed(label: str, name: str, key: str) -> str | None:
    # The name is in the key so that the popover closes when it changes.
    with st.popover(label, icon=":material/edit:", key=f"rename/{key}/{name}"), st.form(key, border=False):
        typed = st.text_input("New name", name, max_chars=200)
        return typed.strip() if st.form_submit_button("Save") else None


def _codes(school_class: SchoolClass, codes: dict[str, str]) -> None:
    with st.container(border=True, gap="xsmall", key="codes"):
        st.warning("Print these codes now. They cannot be shown again, though you can make new ones.")
        slips = printouts.slips(school_class, codes, (st.context.url or "").removesuffix("classes"))
        st.download_button("Codes to print", slips, "codes.html", type="primary", icon=":material/print:")
        # Folded, since a teacher's screen is often on the wall.
        with st.expander("Show them here", expanded=len(codes) == 1):
            literal.bullets(f"{code}  {name}" for name, code in codes.items())


def _add(workspace: Workspace, school_class: SchoolClass, fresh: dict[str, str]) -> None:
    with st.form(f"roster/{len(fresh)}", border=False):
        pasted = st.text_area("Paste names, one on each line", placeholder="Nicknames are fine.")
        file = st.file_uploader(
            "Or upload a list with a Name column", ["csv", "xlsx", "txt", "tsv"], max_upload_size=1
        )
        if not st.form_submit_button("Add them", type="primary"):
            return
    entries = roster_file.read_file(file.getvalue(), file.name) if file else []
    entries += roster_file.read_text(pasted) if pasted.strip() or not file else []
    with st.spinner("Making codes…"):
        fresh |= (codes := rosters.enrol(workspace, school_class.id, entries))
    advice = "Add an initial to tell two apart."
    skipped = f"{len(entries) - len(codes)} skipped: the class already has those names. {advice}"
    if not codes:
        st.info(skipped)
        return
    if len(codes) < len(entries):
        st.toast(skipped, duration="long")
    st.rerun()


def _one(workspace: Workspace, learner: Learner, fresh: dict[str, str]) -> None:
    with st.container(horizontal=True):
        if st.button("See progress"):
            session.go("progress", learner=learner.id)
        if st.button("Make a new code", help="The old one stops working."):
            fresh[learner.id] = sign_in.issue_code(workspace, learner)
            st.rerun()
        if name := _renamed("Rename", learner.name, learner.id):
            learners.update(workspace, learner, name=name)
            st.rerun()
    own_data.controls(workspace, learner)
