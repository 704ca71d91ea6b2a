"""The parts of Progress: the level, weak points, charts and past conversations."""

from collections.abc import Sequence

import plotly.graph_objects as go
import streamlit as st

from studio.parts import charts, language, literal, session, voice_clarity
from studio.parts.language import _, ngettext
from tutor_core.language.skills import catalogue, skill_name
from tutor_core.learner.profile import Learner, Profile
from tutor_core.learner.results import Result
from tutor_core.records import now
from tutor_core.translation import catalogues
from tutor_core.use_cases import learners
from tutor_core.use_cases.authoring import briefs, draft_queue
from tutor_core.use_cases.workspace import Workspace


def _open_report(learner: Learner, attempt: str) -> None:
    session.go("report", attempt=attempt, **({} if session.is_me(learner) else {"learner": learner.id}))


def _chart(learner: Learner, figure: go.Figure) -> None:
    drawn = st.plotly_chart(figure, config=charts.CONFIG, on_select="rerun", selection_mode="points")
    for point in drawn["selection"]["points"]:
        if "customdata" in point:
            _open_report(learner, point["customdata"])


def level(learner: Learner, profile: Profile) -> None:
    if profile.band:
        literal.labelled(
            _("Level: about {level}.", level=profile.band),
            _("It is an estimate from the last conversations, not an exam result."),
        )
        _chart(learner, charts.trend(profile.results, session.zone()))
    else:
        st.info(
            ngettext(
                "Not enough to rate yet. A level needs {count} more word.",
                "Not enough to rate yet. A level needs {count} more words.",
                profile.results[-1].words_needed,
            )
        )


def weak_points(workspace: Workspace, learner: Learner, profile: Profile) -> None:
    st.subheader(_("What to work on"), anchor=False)
    grid = st.grid(min_column_width=270)
    for weak in profile.weak_points[:6]:
        skill = catalogue()[weak.skill]
        with grid.container(border=True, height="stretch", gap="xsmall"):
            literal.labelled(
                _(skill.name), "", _("Wrong {count} of {total} times", count=weak.errors, total=weak.chances)
            )
            literal.text(_(skill.explanation))
            if language.for_help() != language.current():
                literal.text(catalogues.retold(skill.explanation, language.for_help()), "quiet")
            for slip in learners.slips(workspace, profile, weak.skill)[:2]:
                literal.corrected(slip.line, [slip.correction])
    if spelt := learners.misspelt(workspace, profile):
        literal.labelled(_("Words to spell:"), ", ".join(dict.fromkeys(spelt.values())))
    if not profile.weak_points:
        st.write(_("No weak points so far.") + f" {_('Try a harder scenario.')}" * bool(profile.band))
    elif workspace.viewer.is_staff and st.button(
        _("Draft a scenario for these"), type="primary", icon=":material/edit_note:"
    ):
        draft_queue.order_drafts(workspace, briefs.order_for(workspace, [learner]), workspace.viewer.name)
        session.go("review")


def more_charts(learner: Learner, profile: Profile, results: Sequence[Result]) -> None:
    skills = [
        *dict.fromkeys([*(p.skill for p in profile.weak_points), *(s for r in results for s in r.errors)])
    ]
    checked = [result for result in results if result.chances]
    if len({result.marker for result in checked}) > 1:
        st.caption(_("A gap in a line shows where the checker changed. Compare only points that are joined."))
    errors, scores, activity = st.tabs([_("Errors"), _("Scores"), _("Each week")])
    with errors:
        if skills and checked:
            names = {one: _(skill_name(one)) for one in skills}
            skill = st.selectbox(_("Skill"), names, format_func=names.__getitem__, width=300)
            _chart(learner, charts.errors(checked, skill, session.zone()))
        else:
            st.write(_("No errors have been found so far."))
    with scores:
        _chart(learner, charts.scores(results, session.zone()))
        if spoken := [result for result in results if result.speech_rate]:
            _chart(learner, charts.pace(spoken, session.zone()))
    activity.plotly_chart(
        charts.activity(results, learner.weekly_goal, session.local(now())),
        config=charts.CONFIG,
    )


def pronunciation(learner: Learner, results: Sequence[Result]) -> None:
    if scored := [result for result in results if result.pronunciation is not None]:
        _chart(learner, charts.pronunciation(scored, session.zone()))
        st.caption(_(voice_clarity.NOT_ACCENT))


def history(learner: Learner, profile: Profile) -> None:
    st.subheader(_("Conversations"), anchor=False)
    shown = profile.results if len(profile.results) <= 8 or st.toggle(_("Show all")) else profile.results[-8:]
    for result in reversed(shown):
        band = result.estimate.band if result.estimate else _("Not rated")
        facts = [
            session.when(result.at),
            band,
            _("{count} of {total} goals", count=result.goals_met, total=result.goals),
        ]
        if (played := profile.scenarios.get(result.scenario)) and played.count > 1 and played.best == result:
            facts.append(_("Best of {count} tries", count=played.count))
        if literal.row(result.id, result.title, " · ".join(facts), _("Report")):
            _open_report(learner, result.id)
