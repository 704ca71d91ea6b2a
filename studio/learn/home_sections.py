"""The parts of Home: what to do today, the week so far, and finding one's level."""

import streamlit as st

from studio.parts import brief, literal, session
from studio.parts.language import _, retold
from tutor_core.language.cefr import BANDS
from tutor_core.learner.profile import Learner
from tutor_core.learner.recommend import PLACEMENT
from tutor_core.records import now
from tutor_core.school.homework import Effort, Homework
from tutor_core.translation import N_
from tutor_core.use_cases import learners
from tutor_core.use_cases.conversations import turns
from tutor_core.use_cases.conversations.study_plan import Plan
from tutor_core.use_cases.workspace import Workspace

CAN = (
    N_("I know a few words and phrases"),
    N_("I can talk about everyday things"),
    N_("I can explain a problem or a plan"),
    N_("I can discuss and argue"),
    N_("I speak easily about almost anything"),
)


def _start(workspace: Workspace, learner: Learner, scenario_id: str) -> None:
    session.go("practice", attempt=turns.start(workspace, learner, scenario_id).id)


def find_level(workspace: Workspace, learner: Learner) -> None:
    st.subheader(_("What is your level?"), anchor=False)
    with st.container(border=True):
        can = [*map(_, CAN)]
        said = st.radio(
            _("Choose what fits you best"), BANDS, None, lambda band: f"**{band}** {can[BANDS.index(band)]}"
        )
        if said:
            learners.update(workspace, learner, stated_level=said)
            st.rerun()
        if st.button(_("Not sure? Find my level in a short chat"), icon=":material/forum:"):
            _start(workspace, learner, PLACEMENT)


def _about(homework: Homework, learner: Learner) -> str:
    task, own = homework.assignment, homework.progress[learner.id]
    needs = task.rule.still_needed(Effort.of(own.result)) if own.result else []
    day, asked = session.day(own.due), ", ".join(map(retold, task.rule.parts))
    parts = [
        _("From your teacher. It was due on {day}.", day=day)
        if own.due < now()
        else _("From your teacher. It is due on {day}.", day=day),
        *(
            [_("Your last try did not count yet."), *map(retold, needs)]
            if needs
            else [_("It needs: {rule}.", rule=asked)]
        ),
        task.instructions,
    ]
    return " ".join(parts).strip()


def today(workspace: Workspace, learner: Learner, plan: Plan) -> None:
    going = plan.unfinished[:2]
    due = {one.assignment.scenario: _about(one, learner) for one in plan.assignments}
    for place, attempt in enumerate(going):
        why = _("You did not finish this.") + f" {due.pop(attempt.scenario.id, '')}"
        if literal.row(f"resume/{attempt.id}", brief.title(attempt.scenario), why, _("Go on"), not place):
            session.go("practice", attempt=attempt.id)
    for place, task in enumerate(
        one.assignment for one in plan.assignments if one.assignment.scenario in due
    ):
        if literal.row(f"task/{task.id}", task.title, due[task.scenario], _("Start"), not (place or going)):
            _start(workspace, learner, task.scenario)
    if plan.due_cards:
        why = _("{count} to review, so that you do not forget.", count=plan.due_cards)
        if literal.row("cards", _("Your notebook"), why, _("Review now")):
            session.go("notebook")
    for place, pick in enumerate(plan.picks):
        first = not (place or plan.unfinished or plan.assignments)
        if literal.row(
            f"pick/{pick.scenario.id}", brief.title(pick.scenario), retold(pick.why), _("Start"), first
        ):
            _start(workspace, learner, pick.scenario.id)


def week(learner: Learner, plan: Plan) -> None:
    done, goal, profile = plan.done_this_week, learner.weekly_goal, plan.profile
    st.subheader(_("This week"), anchor=False)
    with st.container(border=True, gap="xsmall"):
        st.progress(
            min(done / goal, 1.0),
            _("{count} of {total} conversations", count=done, total=goal) + " ✓" * (done >= goal),
        )
        if profile.working_level:
            literal.labelled(_("Your level:"), _("about {level}", level=profile.working_level))
        if profile.last_lesson:
            literal.labelled(_("Last time:"), retold(profile.last_lesson))
    for result in plan.answered[:2]:
        if literal.row(f"answered/{result.id}", _("Your teacher read this"), result.title, _("See")):
            session.go("report", attempt=result.id)
