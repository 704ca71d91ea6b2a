"""The approved scenarios: edit, copy, export, roll back and retire."""

import streamlit as st

from studio.parts import brief, literal, printouts, scenario_picker, session, widgets
from studio.teach import slip_counts, version_history
from tutor_core.language.skills import skill_name
from tutor_core.language.words import counted
from tutor_core.scenario.files import export
from tutor_core.scenario.schema import Scenario
from tutor_core.use_cases import browsing
from tutor_core.use_cases.authoring import draft_queue, drafting, slips, usage, versions
from tutor_core.use_cases.classes import assignments

workspace = session.workspace()
by = workspace.viewer.name
approved = browsing.approved(workspace)


def actions(scenario: Scenario) -> None:
    with st.container(horizontal=True):
        if st.button("Edit as a new version", type="primary"):
            session.go("review", draft=drafting.new_version(workspace, scenario.id, by).id)
        if st.button("Duplicate"):
            session.go("review", draft=drafting.duplicate(workspace, scenario.id, by).id)
        st.download_button("Role cards to print", printouts.role_cards(scenario), f"{scenario.id}.html")
        st.download_button("Export", export([scenario]), f"{scenario.id}.json", "application/json")
        warning = "Learners will no longer be offered it. You can bring it back."
        if count := assignments.classes_set(workspace, scenario.id):
            warning += (
                f" It is homework in {count} {'class' if count == 1 else 'classes'}, who can still play it."
            )
        if widgets.confirmed("Retire", warning, scenario.id, "archive"):
            versions.retire(workspace, scenario.id, by)
            st.rerun()


def in_use(scenario: Scenario) -> None:
    st.subheader("In use", anchor=False)
    found = usage.of(workspace, scenario)
    slip_counts.draw(slips.in_use(workspace, scenario.id))
    if not found.plays:
        st.caption("Nobody has finished it yet.")
        return
    literal.figures([("Plays", str(found.plays), None), ("With every goal met", str(found.completed), None)])
    literal.figures(
        (skill_name(skill), f"{mean:.1f} chances a play", None) for skill, mean in found.chances.items()
    )
    for goal, share in found.missed[:1]:
        literal.labelled("Most often missed:", f"{goal} ({share:.0%} of plays)")
    if (
        scenario in approved
        and (found.often_missed or found.neglected)
        and st.button("Draft a revision that mends this")
    ):
        session.go("review", draft=draft_queue.revise_from_use(workspace, scenario.id).id)


def one(scenario: Scenario) -> None:
    session.back_to("library", "All scenarios")
    literal.heading(scenario.title, 1)
    literal.tags(
        [
            scenario.level,
            scenario.topic,
            "Adults only" * (scenario.audience == "adult"),
            *map(skill_name, scenario.targets),
        ]
    )
    brief.situation(scenario)
    brief.goals(scenario)
    brief.cue_card(scenario)
    if scenario.can_do:
        literal.labelled("It can earn:", " · ".join(scenario.can_do))
    if scenario in approved:
        actions(scenario)
    else:
        st.info("This scenario is retired. Choose a version below to bring it back.")
    in_use(scenario)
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
    plays = {key: counted(len(results), "play") for key, results in usage.plays(workspace).items()}
    chosen = scenario_picker.cards(found, "Open", notes=plays)
    if retired := versions.retired(workspace):
        st.subheader("Retired", anchor=False)
        chosen = scenario_picker.cards(retired, "Open") or chosen
    if chosen:
        session.go("library", scenario=chosen.id)


if opened := versions.latest(workspace, st.query_params.get("scenario", "")):
    one(opened)
else:
    shelf()
