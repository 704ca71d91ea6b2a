"""A learner's charts and weak points, and the way from them to a new scenario."""

import plotly.graph_objects as go
import streamlit as st

from studio.parts import charts, literal, own_data, printouts, session
from studio.parts.scenario_picker import skill_name
from tutor_core.language.skills import catalogue
from tutor_core.language.words import counted
from tutor_core.records import now
from tutor_core.use_cases import learners
from tutor_core.use_cases.authoring import drafting

workspace, learner, zone = session.workspace(), session.learner(), session.zone()
profile, own = learners.profile(workspace, learner), session.is_me(learner)
results = [result for result in profile.results if result.lines]


def open_report(attempt: str) -> None:
    session.go("report", attempt=attempt, **({} if own else {"learner": learner.id}))


def chart(figure: go.Figure) -> None:
    drawn = st.plotly_chart(figure, config=charts.CONFIG, on_select="rerun", selection_mode="points")
    for point in drawn["selection"]["points"]:
        if "customdata" in point:
            open_report(point["customdata"])


def level() -> None:
    if profile.band:
        literal.labelled(
            f"Level: about {profile.band}.",
            "It is an estimate from the last conversations, not an exam result.",
        )
        chart(charts.trend(profile.results, zone))
    else:
        needed = counted(profile.results[-1].words_needed, "more word")
        st.info(f"Not enough to rate yet. A level needs {needed}.")


def weak_points() -> None:
    st.subheader("What to work on", anchor=False)
    grid = st.grid(min_column_width=270)
    for weak in profile.weak_points[:6]:
        skill = catalogue()[weak.skill]
        with grid.container(border=True, height="stretch", gap="xsmall"):
            literal.labelled(skill.name, "", f"Wrong {weak.errors} of {weak.chances} times")
            literal.text(skill.explanation)
            if own and learner.first_language == "zh":
                literal.text(skill.explanation_zh, "quiet")
            for slip in learners.slips(workspace, profile, weak.skill)[:2]:
                literal.corrected(slip.line, [slip.correction])
    if spelt := learners.misspelt(workspace, profile):
        literal.labelled("Words to spell:", ", ".join(dict.fromkeys(spelt.values())))
    if not profile.weak_points:
        st.write("No weak points so far." + " Try a harder scenario." * bool(profile.band))
    elif workspace.viewer.is_staff and st.button(
        "Draft a scenario for these", type="primary", icon=":material/edit_note:"
    ):
        drafting.draft_in_background(
            workspace, drafting.order_for(workspace, [learner]), workspace.viewer.name
        )
        session.go("review")


def more_charts() -> None:
    skills = [
        *dict.fromkeys([*(p.skill for p in profile.weak_points), *(s for r in results for s in r.errors)])
    ]
    errors, scores, activity = st.tabs(["Errors", "Scores", "Practice"])
    with errors:
        if skills:
            skill = st.selectbox("Skill", skills, format_func=skill_name, width=300)
            chart(charts.errors(results, skill, zone))
        else:
            st.write("No errors have been found so far.")
    with scores:
        chart(charts.scores(results, zone))
        if spoken := [result for result in results if result.speech_rate]:
            chart(charts.pace(spoken, zone))
    activity.plotly_chart(
        charts.activity(results, learner.weekly_goal, session.local(now())), config=charts.CONFIG
    )


def history() -> None:
    st.subheader("Conversations", anchor=False)
    shown = profile.results if len(profile.results) <= 8 or st.toggle("Show all") else profile.results[-8:]
    for result in reversed(shown):
        band = result.estimate.band if result.estimate else "Not rated"
        facts = [session.when(result.at), band, f"{result.goals_met} of {result.goals} goals"]
        if (played := profile.scenarios.get(result.scenario)) and played.count > 1 and played.best == result:
            facts.append(f"Best of {played.count} tries")
        if literal.row(result.id, result.title, " · ".join(facts), "Report"):
            open_report(result.id)


if own:
    st.title("Progress", anchor=False)
else:
    session.back_to("classes", "The class", learner.class_id)
    literal.heading(learner.name, 1)
if profile.results:
    level()
    with literal.errors_shown():
        weak_points()
    if results:
        more_charts()
    history()
    st.download_button(
        "Progress sheet to print",
        lambda: printouts.sheets([profile], zone),
        "progress.html",
        icon=":material/print:",
    )
elif own:
    st.write("Finish a conversation to see your level and what to work on.")
    if st.button("Start practising", type="primary"):
        session.go("practice")
else:
    st.write("No conversations yet.")
own_data.how_long(workspace, learner)
