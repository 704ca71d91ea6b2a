"""A draft to judge in a minute: as the learner sees it, what each goal is for, and its sample conversation."""

import streamlit as st

from studio.parts import brief, literal, session
from studio.parts.callbacks import callback
from studio.teach import draft_progress
from tutor_core.assessment.corrections import corrected
from tutor_core.language.embeddings import similarity
from tutor_core.language.skills import skill_name
from tutor_core.language.transcript import LEARNER
from tutor_core.language.words import counted
from tutor_core.scenario.draft import Draft, Source, Status
from tutor_core.scenario.schema import Scenario
from tutor_core.translation.catalogues import others
from tutor_core.use_cases.authoring import briefs, draft_queue, trials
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
STATUSES: dict[Status, str] = {
    "waiting": "Waiting",
    "changes_requested": "Changes asked for",
    "rejected": "Rejected",
}


def tags(draft: Draft) -> list[str | None]:
    scenario, adults = draft.scenario, "Adults only" if draft.scenario.audience == "adult" else None
    state = STATUSES[draft.review.status], SOURCES[draft.review.origin.source]
    return [scenario.level, adults, *state, *map(skill_name, scenario.targets)]


def scene(scenario: Scenario) -> None:
    with st.container(border=True, gap="xsmall"):
        st.caption("What the learner sees")
        brief.situation(scenario)
        st.markdown("**Your goals**")
        brief.goals(scenario)
        literal.bubble(scenario.partner.name, scenario.opener)
        brief.cue_card(scenario)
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
        for title, items in (
            ("Challenges", scenario.challenges),
            ("Endings", endings),
            ("It can earn", scenario.can_do),
        ):
            if items:
                st.markdown(f"**{title}**")
                literal.bullets(items)


def translations(scenario: Scenario) -> None:
    if found := {name: table for code, name in others().items() if (table := scenario.glosses.get(code))}:
        with st.expander(f"Learners also see it in {' and '.join(found)}"):
            for name, table in found.items():
                literal.labelled(name, "")
                literal.bullets(f"{text} = {gloss}" for text, gloss in table.items())


def trial(workspace: Workspace, draft: Draft) -> None:
    found, coming = draft.review.trial, draft_queue.trial_of(workspace, draft.id)
    with st.container(border=True, gap="xsmall"):
        st.caption("A trial by a simulated learner, who was not told the targets")
        if coming:
            draft_progress.draw(workspace, coming)
        elif not draft.trial_is_current and trials.can_try(workspace):
            label = "It has changed since. Try it again" if found else "Have it tried"
            st.button(label, on_click=callback(draft_queue.order_trial), args=(workspace, draft))
        if found:
            literal.goals((goal, met, None) for goal, met in found.goals.items())
            literal.figures(
                (skill_name(skill), counted(count, "chance"), None) for skill, count in found.chances.items()
            )
            for speaker, text in found.lines:
                literal.bubble(speaker.capitalize(), text, "own" if speaker == LEARNER else "")


def why(workspace: Workspace, draft: Draft) -> None:
    origin = draft.review.origin
    with st.container(border=True, gap="xsmall"):
        st.markdown("**Why it was made**")
        literal.text(
            f"{SOURCES[origin.source]}, {session.when(origin.at)}"
            + (f", by {origin.by}" if origin.by else "")
        )
        if origin.brief and (asked := origin.brief.notes or origin.brief.topic):
            literal.text(asked, "quote")
        for skill in draft.scenario.targets:
            _target(workspace, draft, skill)
        if origin.model:
            literal.text(f"Drafted with the model {origin.model}.", "quiet")


def _target(workspace: Workspace, draft: Draft, skill: str) -> None:
    """The goals that are there for a skill, each with the learners' error that is most like what it calls for."""
    scenario, reasons = draft.scenario, [one for one in draft.review.origin.reasons if one.skill == skill]
    slips = [slip for reason in reasons for slip in briefs.evidence(workspace, reason)]
    goals = [goal for goal in scenario.objectives if scenario.guide(goal).skill == skill]
    if slips or goals:
        counts = f"{counted(len(slips), 'correction')}, {counted(len(reasons), 'learner')}" if reasons else ""
        literal.labelled(skill_name(skill), counts)
    for goal in goals or [""] * min(len(slips), 2):
        if goal:
            literal.text(f"“{goal}”" + " draws out:" * bool(slips), "quiet")
        if slips:
            rights = [corrected(slip.line, [slip.correction]) for slip in slips]
            nearest = slips.pop(
                int(similarity(rights, [goal, *scenario.guide(goal).examples]).max(1).argmax())
            )
            literal.corrected(nearest.line, [nearest.correction])
