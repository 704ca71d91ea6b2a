"""Choosing a scenario, and playing it."""

import streamlit as st

from studio.learn import homework_notes, long_turn_card
from studio.parts import brief, chat, chat_box, hands_free, literal, scenario_picker, session, widgets
from studio.parts.callbacks import fragment
from studio.parts.language import _
from tutor_core.learner.profile import Learner
from tutor_core.practice.events import Attempt
from tutor_core.practice.scene import Scene, name_of, replay
from tutor_core.translation import N_
from tutor_core.use_cases import homework, learners
from tutor_core.use_cases.authoring import briefs, draft_queue
from tutor_core.use_cases.conversations import shared_scenes, turns
from tutor_core.use_cases.workspace import Workspace

_ALONE = N_(
    "No classmate is here. One can join from their Practice page; until then the model plays their part. "
    "Whoever joins can read what you have said to that part, also in private."
)


@fragment()
def play(workspace: Workspace, learner_id: str, attempt_id: str) -> None:
    """A fragment, so that a turn draws nothing else. Its arguments are ids, since it is run again with them."""
    learner = learners.get(workspace, learner_id)
    scene = replay(attempt := turns.load(workspace, learner, attempt_id))
    scenario, ended = scene.scenario, scene.ended
    card = scenario.long_turn if scene.awaits_talk else None
    literal.heading(scenario.title, 1)
    # The goals come first so that, on a phone, the newest line is next to the keyboard.
    side, talk = st.columns([1, 2], gap="medium")
    learner = hands_free.as_set(learner)
    with side:
        needs = homework_notes.during(workspace, learner, attempt, scene)
        chat.beside(workspace, attempt, scene, learner)
    with talk:
        with st.container(border=True, gap="xxsmall"):
            brief.situation(scenario, scene.seat)
        if attempt.is_shared and not ended:
            here = ", ".join(name_of(scenario, seat) for seat in scene.classmates)
            literal.notice(_("A classmate plays {name}.", name=here) if here else _(_ALONE))
        coming = chat.conversation(workspace, attempt, scene, learner)
        if card and not scene.unanswered:
            long_turn_card.draw(workspace, attempt, scene, learner, card)
        _finish(workspace, attempt, scene, needs)
    if not card:
        chat_box.next_goal(scene)
    if attempt.recorded and not ended:
        st.bottom.caption(_("Your teacher will hear what you record in this conversation."))
    if card:
        st.bottom.empty()  # A fragment may write there later only if it did so in a run of the whole page.
    else:
        hands_free.draw(workspace, attempt, scene, learner)
        with st.bottom:
            chat_box.draw(workspace, attempt, scene, learner)
    if (learner.class_id or attempt.is_shared) and not ended:
        with st.container(key="unseen_follow"):
            chat.follow(workspace, attempt)
    if coming:
        chat.wait_for(workspace, attempt, learner, coming)


def _finish(workspace: Workspace, attempt: Attempt, scene: Scene, needs: str) -> None:
    if not (scene.learner_lines or scene.ended or attempt.is_shared):
        warning = _("You have not said anything yet, so there will be no report.")
        if widgets.confirmed(_("Leave"), warning, attempt.id, "logout"):
            session.go("practice")
        return
    if needs and not scene.ended:
        warning = _("It will not count as your homework yet.") + f" {needs}"
        finished = widgets.confirmed(_("Finish now"), warning, attempt.id, "flag")
    else:
        label = _("See my report") if scene.ended else _("Finish and see my report")
        finished = st.button(label, type="primary" if scene.ended else "tertiary")
    if finished:
        session.go("report", attempt=turns.end(workspace, attempt).id)


def _ask_for_a_scenario(workspace: Workspace, learner: Learner) -> None:
    with st.form("situation", True, border=False):
        situation = st.text_area(
            _("What do you need to practise?"),
            max_chars=600,
            placeholder=_("I must call the bank about a lost card."),
        )
        st.caption(_("Leave out names and private details."))
        if st.form_submit_button(_("Ask for this scenario")):
            draft_queue.order_drafts(workspace, briefs.request(workspace, learner, situation), "")
            if workspace.viewer.is_staff:
                session.go("review")
            st.success(_("Your teacher will read it first. Then you will find it here."))


def _with_classmates(workspace: Workspace, learner: Learner) -> None:
    for offer in shared_scenes.invitations(workspace, learner):
        part = _("{name} has started this. You would play {part}.", name=offer.host, part=offer.seat)
        if literal.row(f"join/{offer.attempt}/{offer.seat}", offer.title, part, _("Join"), True):
            session.go(
                "practice", attempt=shared_scenes.join(workspace, learner, offer.attempt, offer.seat).id
            )
    if shared_scenes.classmates(workspace, learner):
        with st.expander(_("Play with a classmate")):
            for scenario in homework.offered(workspace, learner):
                about = _(
                    "{level}, for {count} learners", level=scenario.level, count=len(scenario.seats) + 1
                )
                if scenario.seats and literal.row(
                    f"host/{scenario.id}", scenario.title, about, _("Open a scene")
                ):
                    session.go("practice", attempt=shared_scenes.host(workspace, learner, scenario.id).id)


def choose(workspace: Workspace, learner: Learner) -> None:
    st.title(_("Practice"), anchor=False)
    if not turns.can_chat(workspace):
        st.info(_("Chat needs a language model, and none is set up. Settings says how to add one."))
    for attempt in turns.unfinished(workspace, learner)[:3]:
        left = _("Not finished.") + f" {session.when(attempt.events[-1].at)}"
        if literal.row(f"resume/{attempt.id}", attempt.scenario.title, left, _("Go on"), True):
            session.go("practice", attempt=attempt.id)
    _with_classmates(workspace, learner)
    with st.expander(_("Need a different situation? Describe it")), literal.errors_shown():
        _ask_for_a_scenario(workspace, learner)
    if chosen := scenario_picker.cards(
        scenario_picker.filtered(homework.offered(workspace, learner)), _("Start")
    ):
        session.go("practice", attempt=turns.start(workspace, learner, chosen.id).id)
