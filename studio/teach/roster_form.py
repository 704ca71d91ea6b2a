"""Adding learners from a list, after a preview of who is in it and what is left out."""

import streamlit as st
from openpyxl.utils import get_column_letter

from studio.parts import literal, widgets
from tutor_core.language.words import counted
from tutor_core.school import roster
from tutor_core.school.roster import Columns, Table
from tutor_core.school.roster.columns import Kind
from tutor_core.use_cases.classes import enrolment
from tutor_core.use_cases.workspace import Workspace

_KINDS: dict[Kind, str] = {
    "name": "Full name",
    "first": "Given name",
    "last": "Surname",
    "id": "Student id",
    "level": "Level",
}


def draw(workspace: Workspace, class_id: str) -> dict[str, str]:
    """Returns the codes of the learners who were just added, by id."""
    key = widgets.fresh(f"roster/{class_id}")
    file = st.file_uploader(
        "Upload a list", ["csv", "xlsx", "txt", "tsv"], max_upload_size=1, key=f"file/{key}"
    )
    pasted = (
        ""
        if file
        else st.text_area("Or paste names, one on each line", key=key, placeholder="Nicknames are fine.")
    )
    if not (file or pasted.strip()):
        st.button("Preview")  # A click anywhere outside the box sends what was pasted.
        return {}
    table = roster.read_file(file.getvalue(), file.name) if file else roster.read_text(pasted)
    found = roster.roster_of(table, _columns(table, f"{key}/{hash(str(table))}"))
    new, present, returning = enrolment.match(workspace, class_id, found.entries)
    if new:
        literal.labelled(f"To add ({len(new)}):", ", ".join(_described(entry) for entry in new))
    if returning:
        names = ", ".join(learner.name for learner in returning)
        literal.labelled(f"From an archived class, with their history ({len(returning)}):", names)
    if present:
        literal.labelled(
            f"Already in the class ({len(present)}):",
            ", ".join(learner.name for _, learner in present),
            "If one is someone else, add an initial or a student id.",
        )
    for title, lines in (("Left out", found.left_out), ("Notes", found.notes)):
        if lines:
            literal.notice("\n".join([f"{title}:", *lines]), "warning")
    count = len(new) + len(returning)
    if not (count and st.button(f"Add {counted(count, 'learner')}", f"add/{key}", type="primary")):
        return {}
    with st.spinner("Making codes…"):
        codes = enrolment.enrol(workspace, class_id, found.entries)
    widgets.used(f"roster/{class_id}")
    return codes


def _described(entry: roster.Entry) -> str:
    details = ", ".join(filter(None, [entry.student_id, entry.stated_level]))
    return f"{entry.name} ({details})" if details else entry.name


def _columns(table: Table, key: str) -> Columns:
    """The guessed columns, with any that the teacher chose instead."""
    guess, rows = table.columns, [*table.rows.values()]
    filled = {at: cell for row in reversed(rows[:20]) for at, cell in enumerate(row) if cell.strip()}
    if len(filled) < 2:
        return guess
    filled |= {at: cell for at, cell in enumerate(table.rows.get(table.header or 0, ())) if cell.strip()}
    labels = {at: f"{get_column_letter(at + 1)}: {filled[at][:30]}" for at in sorted(filled)}
    chosen: Columns = {}
    with (
        st.expander("Choose the columns", expanded=not guess.keys() - {"id", "level"}),
        st.container(horizontal=True),
    ):
        for kind, label in _KINDS.items():
            first = next(iter(guess.get(kind, ())), None)
            st.session_state.setdefault(f"{key}/{kind}", first)
            at = st.selectbox(
                label, labels, None, labels.__getitem__, f"{key}/{kind}", placeholder="None", width=180
            )
            if at != first:
                chosen[kind] = () if at is None else (at,)
    return {kind: places for kind, places in (guess | chosen).items() if places}
