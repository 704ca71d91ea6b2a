"""A class at a glance: who needs the teacher, levels, and shared weak points."""

from collections.abc import Mapping, Sequence

import streamlit as st

from studio.parts import charts, literal, printouts, session, targets
from tutor_core.language.skills import skill_name
from tutor_core.learner.profile import Profile, labels
from tutor_core.learner.remarks import Need
from tutor_core.school.classes import SchoolClass, groups
from tutor_core.use_cases.authoring import draft_queue, drafting
from tutor_core.use_cases.classes import assignments, rosters
from tutor_core.use_cases.reports import rulings
from tutor_core.use_cases.workspace import Workspace

_NEEDS: dict[Need, str] = {
    "worry": "a worrying message",
    "dispute": "disputes a correction or a goal",
    "doubt": "the examiners disagree about the level",
}


def draw(workspace: Workspace, school_class: SchoolClass, profiles: Sequence[Profile]) -> None:
    if not profiles:
        st.write("Nobody is in this class yet. Add them under Learners.")
        return
    names, zone = labels([profile.learner for profile in profiles]), session.zone()
    _queue(workspace, profiles, names)
    _groups(workspace, profiles, names)
    targets.before_and_after(profiles)
    st.subheader("Levels", anchor=False)
    with st.container(horizontal=True):
        st.download_button(
            "Gradebook",
            lambda: assignments.gradebook(workspace, school_class.id, zone),
            "gradebook.xlsx",
            icon=":material/download:",
        )
        st.download_button(
            "Progress sheets to print",
            lambda: printouts.sheets(rosters.profiles(workspace, school_class.id), zone),
            "progress.html",
            icon=":material/print:",
        )
    _levels(profiles, names)
    if any(profile.weak_points for profile in profiles):
        st.plotly_chart(charts.heat_map(profiles, names), config=charts.CONFIG)
        st.caption("Errors out of chances. The stronger the colour, the more often it has gone wrong lately.")


def _queue(workspace: Workspace, profiles: Sequence[Profile], names: Mapping[str, str]) -> None:
    st.subheader("Needs you", anchor=False)
    waiting = rulings.queue(workspace, profiles)
    for item in waiting[:6]:
        title = f"{names[item.learner.id]}: {'; '.join(_NEEDS[need] for need in item.needs)}"
        if literal.row(
            f"needs/{item.attempt}/{item.learner.id}",
            title,
            f"{item.title} · {session.when(item.at)}",
            "Look",
            True,
        ):
            session.go("report", attempt=item.attempt, learner=item.learner.id)
    if len(waiting) > 6 or not waiting:
        st.caption(f"{len(waiting) - 6} more are waiting." if waiting else "Nothing is waiting for you.")


def _groups(workspace: Workspace, profiles: Sequence[Profile], names: Mapping[str, str]) -> None:
    if not (shared := groups(profiles)):
        return
    st.subheader("Shared weak points", anchor=False)
    grid = st.grid(min_column_width=250)
    for skill, members in [*shared.items()][:6]:
        with grid.container(border=True, height="stretch", gap="xsmall"), literal.errors_shown():
            bands = sorted({band for one in members if (band := one.working_level)})
            span = " to ".join(dict.fromkeys(bands[:1] + bands[-1:]))
            literal.labelled(skill_name(skill), f"\n{len(members)} learners" + f", {span}" * bool(span))
            literal.text(", ".join(names[one.learner.id] for one in members), "quiet")
            st.space("stretch")
            if st.button("Draft a scenario", key=f"group/{skill}", icon=":material/edit_note:"):
                order = drafting.order_for(workspace, [one.learner for one in members], targets=[skill])
                draft_queue.order_drafts(workspace, order, workspace.viewer.name)
                session.go("review")


def _levels(profiles: Sequence[Profile], names: Mapping[str, str]) -> None:
    st.caption("Choose a row to see that learner's progress.")
    # The table's own download is CSV, in which a spreadsheet would run a name such as =1+1.
    st.html('<style>.st-key-levels [data-testid="stElementToolbar"] { display: none }</style>')
    table = st.dataframe(
        [
            {
                "Learner": names[profile.learner.id],
                "Level": profile.band or (f"{said} (stated)" if (said := profile.working_level) else None),
                "Trend": [result.estimate.level for result in profile.results[-12:] if result.estimate],
                "Conversations": sum(played.count for played in profile.scenarios.values()),
                "Last practised": session.local(profile.results[-1].at).date() if profile.results else None,
                "Weakest": " · ".join(skill_name(point.skill) for point in profile.weak_points[:2]),
            }
            for profile in profiles
        ],
        column_config={
            "Trend": st.column_config.LineChartColumn(y_min=1, y_max=5, color=charts.TEAL),
            "Last practised": st.column_config.DateColumn(format="D MMM"),
        },
        key="levels",
        height="content",
        placeholder="–",
        on_select="rerun",
        selection_mode="single-cell",
    )
    for row, _ in table["selection"]["cells"]:
        session.go("progress", learner=profiles[row].learner.id)
