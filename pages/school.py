"""For admins: each class's practice, level change and can-do statements, and what the model cost."""

from statistics import mean

import streamlit as st

from studio.parts import session, widgets
from tutor_core.learner.profile import labels
from tutor_core.school.classes import class_labels
from tutor_core.use_cases.admin import outcomes
from tutor_core.use_cases.admin.outcomes import ClassOutcome, LearnerOutcome

workspace = session.workspace()
FORMATS = {
    "Level change": st.column_config.NumberColumn(format="%+.2f"),
    "Cost a learner": st.column_config.NumberColumn(format="%.3f"),
    "Cost": st.column_config.NumberColumn(format="%.3f"),
}


def class_row(name: str, found: ClassOutcome) -> dict[str, object]:
    everyone = found.learners
    return {
        "Class": name + " (sample data)" * found.school_class.sample,
        "Learners": len(everyone),
        "Have practised": sum(bool(one.conversations) for one in everyone),
        "Conversations": sum(one.conversations for one in everyone),
        "Level change": mean(found.level_changes) if found.level_changes else None,
        "Rated twice": len(found.level_changes),
        "Statements earned": sum(one.statements for one in everyone),
        "Cost a learner": mean(one.cost for one in everyone) if everyone else None,
    }


def learner_row(name: str, found: LearnerOutcome) -> dict[str, object]:
    return {
        "Learner": name,
        "Conversations": found.conversations,
        "Words": found.words,
        "Level change": found.level_change,
        "Statements earned": found.statements,
        "Tokens": round(found.tokens),
        "Cost": found.cost,
    }


def table(rows: list[dict[str, object]]) -> None:
    st.dataframe(rows, hide_index=True, placeholder="–", column_config=FORMATS)


st.title("School", anchor=False)
classes = {
    one.school_class.id: one for one in outcomes.by_class(workspace, st.toggle("With archived classes"))
}
if classes:
    names = class_labels([one.school_class for one in classes.values()])
    table([class_row(names[key], one) for key, one in classes.items()])
    st.caption(
        "Level change is in CEFR bands, from the first rated conversation to the latest, among those rated twice. "
        "It is an estimate, and a change under half a band can be chance. Cost is at the prices that are set. "
        "Drafts and scenes that classmates share are counted only on Operations."
    )
    st.subheader("Each learner", anchor=False)
    chosen = classes[widgets.choose("Class", names, "school_class")].learners
    named = labels([one.learner for one in chosen])
    table([learner_row(named[one.learner.id], one) for one in chosen])
else:
    st.write("There are no classes yet.")
