"""The teacher's part of a report: what needs a look, overrides and comments."""

from collections.abc import Sequence

import streamlit as st

from studio.parts import charts, literal, session, widgets
from studio.parts.callbacks import callback
from studio.parts.language import _
from tutor_core.assessment.report import Report
from tutor_core.errors import RehearseError
from tutor_core.language.cefr import BANDS
from tutor_core.learner.profile import Learner
from tutor_core.learner.remarks import Remark, needs
from tutor_core.practice.events import Attempt
from tutor_core.translation import N_
from tutor_core.use_cases import concerns, learners
from tutor_core.use_cases.reports import building, rulings
from tutor_core.use_cases.workspace import Workspace


def alerts(workspace: Workspace, learner: Learner, attempt: Attempt, doubtful: bool) -> None:
    """Draws why the attempt waits for the teacher, with a button that clears what is shown."""
    waiting = needs(learners.remarks(workspace, learner.id, attempt.id), doubtful)
    flags = concerns.unseen(workspace, learner.id, attempt.id)

    def looked() -> None:
        concerns.mark_seen(workspace, flags)
        if "doubt" in waiting:
            rulings.accept_doubtful_level(workspace, learner.id, attempt.id)

    for flag in flags:
        literal.notice(f"A message that may need your attention: “{flag.text}”", "error")
    if "dispute" in waiting:
        literal.notice("The learner disagrees with a correction or a goal below. Please decide.", "warning")
    if flags or "doubt" in waiting:
        st.button("I have looked at this", on_click=callback(looked))


def said(remarks: Sequence[Remark]) -> None:
    for remark in remarks:
        if remark.kind == "comment":
            literal.notice(
                _("From {name}, {day}: {line}", name=remark.by, day=session.day(remark.at), line=remark.text)
            )
        elif remark.kind in ("level", "score"):
            what = _(charts.SCORES.get(remark.subject) or N_("Level"))
            was = _("It was {value}.", value=remark.was) if remark.was else _("There was none.")
            literal.text(
                _("{what}: set to {value} by {name}.", what=what, value=remark.value, name=remark.by)
                + f" {was}",
                "quiet",
            )


def form(workspace: Workspace, report: Report) -> None:
    scores, key = (
        {one.name: one.score for one in report.assessment.dimensions},
        widgets.fresh(f"marks/{report.id}"),
    )
    with st.expander("Change the marks, or comment"), literal.errors_shown():
        with st.form(key, border=False):
            level = st.selectbox(
                "Your level for it", BANDS, None, key=f"level/{key}", help="Give it even if you agree."
            )
            with st.container(horizontal=True):
                given = {
                    name: st.number_input(
                        name.capitalize(), value=scores[name], step=1, key=f"{name}/{key}", width=110
                    )
                    for name in scores
                }
            comment = st.text_area("Comment for the learner", max_chars=2000, key=f"comment/{key}")
            anchor = building.has_examiner(workspace) and st.checkbox(
                "Send these lines to the AI examiner as an example of this level", key=f"anchor/{key}"
            )
            if not st.form_submit_button("Save", type="primary"):
                return
        changed = {
            name: score for name, score in given.items() if score is not None and score != scores[name]
        }
        if not all(0 <= score <= 100 for score in changed.values()):
            raise RehearseError("A score is from 0 to 100, so nothing was saved.")
        if anchor and not level:
            raise RehearseError("Choose the level that it is an example of.")
        if level:
            rulings.override_level(workspace, report, level)
        for name, score in changed.items():
            rulings.override_score(workspace, report, name, score)
        if comment.strip():
            rulings.comment(workspace, report, comment)
        if anchor and level:
            building.add_anchor(workspace, report, level)
        widgets.used(f"marks/{report.id}")
        widgets.done("Saved." if level or changed or comment.strip() else "Nothing was changed.")
