"""A class at a glance: its gradebook, shared weak points and levels."""

from collections.abc import Mapping, Sequence

import streamlit as st

from studio.parts import charts, literal, printouts, session, targets
from tutor_core.language.skills import skill_name
from tutor_core.language.words import counted
from tutor_core.learner.level import standings
from tutor_core.learner.profile import Profile, labels
from tutor_core.records import now
from tutor_core.school import gradebook
from tutor_core.school.classes import groups
from tutor_core.use_cases.authoring import briefs, draft_queue
from tutor_core.use_cases.classes import marks, privacy
from tutor_core.use_cases.classes.marks import Gradebook
from tutor_core.use_cases.reports import rulings
from tutor_core.use_cases.workspace import Workspace


def draw(workspace: Workspace, book: Gradebook) -> None:
    profiles, is_open = book.profiles, not book.school_class.archived
    if not profiles:
        st.write("Nobody is in this class yet. Add them under Learners.")
        return
    names = labels([profile.learner for profile in profiles])
    _downloads(workspace, book.school_class.id)
    if is_open:
        _expiring(workspace, book.members, names)
        _groups(workspace, book.members, names)
    targets.before_and_after(profiles)
    st.subheader("Levels", anchor=False)
    _levels(profiles, names)
    if any(profile.weak_points for profile in profiles):
        st.plotly_chart(charts.heat_map(profiles, names), config=charts.CONFIG)
        st.caption("Errors out of chances. The stronger the colour, the more often it has gone wrong lately.")
    if is_open and any(agreed := rulings.agreement(workspace, book.members)):
        st.subheader("How often Rehearse agrees with you", anchor=False)
        gaps = ("The same level", "One level apart", "Further apart")
        literal.figures(
            (gap, f"{count} of {sum(agreed)}", None) for gap, count in zip(gaps, agreed, strict=True)
        )


def _downloads(workspace: Workspace, class_id: str) -> None:
    zone = session.zone()

    def made(kind: str) -> bytes | str:
        book = marks.gradebook(workspace, class_id)  # Afresh: the page may have been open for a while.
        if kind == "html":
            day = (book.school_class.archived or now()).astimezone(zone)
            heading = f"{book.school_class.name}, {day.day} {day:%B %Y}"
            return printouts.reports(marks.terms(workspace, book), heading, zone)
        return (gradebook.as_csv if kind == "csv" else gradebook.as_workbook)(
            book.profiles, book.homework, zone
        )

    with st.container(horizontal=True):
        st.download_button(
            "Gradebook for Excel", lambda: made("xlsx"), "gradebook.xlsx", icon=":material/download:"
        )
        st.download_button("As CSV", lambda: made("csv"), "gradebook.csv", icon=":material/download:")
        st.download_button(
            "Term reports to print", lambda: made("html"), "reports.html", icon=":material/print:"
        )


def _expiring(workspace: Workspace, profiles: Sequence[Profile], names: Mapping[str, str]) -> None:
    if soon := [result for profile in profiles for result in privacy.expiring(workspace, profile)]:
        with st.expander(f"The words of {counted(len(soon), 'conversation')} will be deleted this week"):
            st.caption(
                "Their scores stay. A conversation that waits for your answer is kept until you give it."
            )
            literal.bullets(f"{names[one.owner]}: {one.title}, {session.day(one.at)}" for one in soon)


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
                order = briefs.order_for(workspace, [one.learner for one in members], targets=[skill])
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
                "Trend": [standing.level for standing in standings(profile.results)][-12:],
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
