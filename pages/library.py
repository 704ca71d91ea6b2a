"""The approved scenarios: edit, copy, export, roll back and retire."""

import streamlit as st

from studio.parts import brief, literal, scenario_picker, session
from studio.teach import slip_counts, version_history
from tutor_core.language.skills import skill_name
from tutor_core.scenario.files import export
from tutor_core.scenario.schema import Scenario
from tutor_core.use_cases import browsing
from tutor_core.use_cases.authoring import drafting, slips, versions

workspace = session.workspace()
by = workspace.viewer.name
approved = browsing.approved(workspace)


def actions(scenario: Scenario) -> None:
    with st.container(horizontal=True):
        if st.button("Edit as a new version", type="primary"):
            session.go("review", draft=drafting.new_version(workspace, scenario.id, by).id)
        if st.button("Duplicate"):
            session.go("review", draft=drafting.duplicate(workspace, scenario.id, by).id)
        st.download_button("Export", export([scenario]), f"{scenario.id}.json", "application/json")
        if st.button("Retire", help="Takes it away from learners. You can bring it back."):
            versions.retire(workspace, scenario.id, by)
            st.rerun()


def one(scenario: Scenario) -> None:
    session.back_to("library", "All scenarios")
    literal.heading(scenario.title, 1)
    literal.tags([scenario.level, scenario.topic, *map(skill_name, scenario.targets)])
    brief.situation(scenario)
    brief.goals(scenario)
    slip_counts.draw(slips.in_use(workspace, scenario.id))
    if scenario in approved:
        actions(scenario)
    else:
        st.info("This scenario is retired. Choose a version below to bring it back.")
    st.subheader("History", anchor=False)
    if version := version_history.decisions(versions.history(workspace, scenario.id), can_roll_back=True):
        versions.roll_back(workspace, scenario.id, version, by)
        st.rerun()


def shelf() -> None:
    st.title("Library", anchor=False)
    for problem in browsing.problems(workspace):
        literal.notice(f"Left out: {problem}", "warning")
    found = scenario_picker.filtered(approved)
    if found:
        st.download_button(f"Export these {len(found)}", export(found), "scenarios.json", "application/json")
    chosen = scenario_picker.cards(found, "Open")
    if retired := versions.retired(workspace):
        st.subheader("Retired", anchor=False)
        chosen = scenario_picker.cards(retired, "Open") or chosen
    if chosen:
        session.go("library", scenario=chosen.id)


if opened := versions.latest(workspace, st.query_params.get("scenario", "")):
    one(opened)
else:
    shelf()
