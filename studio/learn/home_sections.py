"""The parts of Home: what to do today, the week so far, and finding one's level."""

import streamlit as st

from studio.parts import literal, session
from tutor_core.language.cefr import BANDS
from tutor_core.learner.profile import Learner
from tutor_core.learner.recommend import PLACEMENT
from tutor_core.records import now
from tutor_core.school.homework import Effort, Homework
from tutor_core.use_cases import learners
from tutor_core.use_cases.conversations import turns
from tutor_core.use_cases.conversations.study_plan import Plan
from tutor_core.use_cases.workspace import Workspace

CAN = (
    "I know a few words and phrases",
    "I can talk about everyday things",
    "I can explain a problem or a plan",
    "I can discuss and argue",
    "I speak easily about almost anything",
)


def _start(workspace: Workspace, learner: Learner, scenario_id: str) -> None:
    session.go("practice", attempt=turns.start(workspace, learner, scenario_id).id)


def find_level(workspace: Workspace, learner: Learner) -> None:
    st.subheader("What is your level?", anchor=False)
    with st.container(border=True):
        said = st.radio(
            "Choose what fits you best", BANDS, None, lambda band: f"**{band}** {CAN[BANDS.index(band)]}"
        )
        if said:
            learners.update(workspace, learner, stated_level=said)
            st.rerun()
        if st.button("Not sure? Find my level in a short chat", icon=":material/forum:"):
            _start(workspace, learner, PLACEMENT)


def _about(homework: Homework, learner: Learner) -> str:
    task, own = homework.assignment, homework.progress[learner.id]
    needs = task.rule.still_needed(Effort.of(own.result)) if own.result else []
    parts = [
        f"From your teacher. It {'was' if own.due < now() else 'is'} due on {session.day(own.due)}.",
        f"Your last try did not count yet. {' '.join(needs)}" if needs else f"It needs: {task.rule}.",
        task.instructions,
    ]
    return " ".join(parts).strip()


def today(workspace: Workspace, learner: Learner, plan: Plan) -> None:
    going = plan.unfinished[:2]
    due = {one.assignment.scenario: _about(one, learner) for one in plan.assignments}
    for place, attempt in enumerate(going):
        why = f"You did not finish this. {due.pop(attempt.scenario.id, '')}"
        if literal.row(f"resume/{attempt.id}", attempt.scenario.title, why, "Go on", not place):
            session.go("practice", attempt=attempt.id)
    for place, task in enumerate(task for task, _ in plan.assignments if task.scenario in due):
        if literal.row(f"task/{task.id}", task.title, due[task.scenario], "Start", not (place or going)):
            _start(workspace, learner, task.scenario)
    if plan.due_cards:
        why = f"{plan.due_cards} to review, so that you do not forget."
        if literal.row("cards", "Your notebook", why, "Review"):
            session.go("notebook")
    for place, pick in enumerate(plan.picks):
        first = not (place or plan.unfinished or plan.assignments)
        if literal.row(f"pick/{pick.scenario.id}", pick.scenario.title, pick.why, "Start", first):
            _start(workspace, learner, pick.scenario.id)


def week(learner: Learner, plan: Plan) -> None:
    done, goal, profile = plan.done_this_week, learner.weekly_goal, plan.profile
    st.subheader("This week", anchor=False)
    with st.container(border=True, gap="xsmall"):
        st.progress(
            min(done / goal, 1.0), f"{done} of {goal} conversations" + ". Well done!" * (done >= goal)
        )
        if profile.working_level:
            literal.labelled("Your level:", f"about {profile.working_level}")
        if profile.last_lesson:
            literal.labelled("Last time:", profile.last_lesson)
    for result in plan.answered[:2]:
        if literal.row(f"answered/{result.id}", "Your teacher read this", result.title, "See"):
            session.go("report", attempt=result.id)
