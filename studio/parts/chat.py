"""A conversation in progress. Replies are made off this thread; the page only watches for them."""

import time
from contextlib import suppress
from functools import partial
from typing import NamedTuple

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from studio.parts import (
    brief,
    bubbles,
    chat_box,
    chat_help,
    language,
    listening,
    literal,
    status,
    voice_clarity,
    voice_input,
    world_panel,
)
from studio.parts.callbacks import fragment, run_again
from studio.parts.language import _, ngettext, retold
from tutor_core.assessment.corrections import corrected
from tutor_core.assessment.evidence import fairly_heard
from tutor_core.errors import RehearseError
from tutor_core.jobs import Job
from tutor_core.learner.profile import Learner
from tutor_core.practice.events import Attempt
from tutor_core.practice.scene import Scene, replay
from tutor_core.use_cases import attempts
from tutor_core.use_cases.conversations import notebook, turns
from tutor_core.use_cases.reports import building, line_checks
from tutor_core.use_cases.workspace import Workspace

_WATCHED_FOR, _GLANCE = 2.5, 0.03
_CLASSMATES_POLL, _TEACHER_POLL = 1, 3


class Coming(NamedTuple):
    """A reply on its way, and the place for it."""

    job: Job
    speaker: str
    place: DeltaGenerator


def beside(workspace: Workspace, attempt: Attempt, scene: Scene, learner: Learner) -> None:
    with st.container(border=True, key="beside", gap="xsmall"):
        st.markdown(f"**{_('Your goals')}**")
        brief.goals(scene.scenario, scene.met)
        said, needed = building.words_toward_level(attempt, scene)
        note = (
            _("You have said enough for a level.")
            if said >= needed
            else ngettext(
                "Say {count} more word to get a level.",
                "Say {count} more words to get a level.",
                needed - said,
            )
        )
        st.progress(min(said / needed, 1.0), note)
        if not scene.ended:
            st.caption(_("Turns left: {count}", count=scene.turns_left_for_all))
    if scene.scenario.vocabulary and not attempt.unaided:
        with st.expander(_("Useful words")):
            brief.glossary(scene.scenario, partial(listening.hear_button, workspace, learner, attempt.id))
            if scene.scenario.glossary and st.button(_("Save to my notebook"), icon=":material/bookmark:"):
                for term, meaning in scene.scenario.glossary.items():
                    notebook.save_word(
                        workspace, learner, term, f"{meaning} {brief.gloss(scene.scenario, term) or ''}"
                    )
                st.toast(_("They are in your notebook."))
    if learner.coach_notes == "panel" and not attempt.unaided:
        _coach(workspace, attempt, scene, learner)


def conversation(
    workspace: Workspace, attempt: Attempt, scene: Scene, learner: Learner | None = None
) -> Coming | None:
    """Draws the lines and the controls. If a reply is on its way, the caller ends with `wait_for`."""
    coming = None
    if learner:
        listening.follow(workspace, attempt, scene, learner, voice_input.expecting())
        listening.transcript(workspace, attempt, scene, learner)
    else:
        brief.cue_card(scene.scenario)
        bubbles.transcript(scene)
    if scene.unanswered:
        job = turns.answer_in_background(workspace, attempt)
        if job.error:
            literal.notice(
                _("Your line is saved, but there is no reply yet.") + f" {retold(job.error)}", "error"
            )
            if st.button(_("Try again")):
                turns.answer_in_background(workspace, attempt, retry=True)
                st.rerun()
        else:
            speaker = scene.scenario.partner.name if scene.scenario.is_simple else ""
            coming = Coming(job, speaker, st.empty())
            _bubble(workspace, attempt, coming, listening.hides_text(workspace, attempt, learner))
    if learner:
        if scene.learner_lines and not learner.confirm_transcript:
            voice_clarity.doubted(scene.learner_lines[-1].speech)
        voice_input.draw(workspace, attempt)
    if scene.ended:
        return coming
    if scene.paused:
        literal.notice(_("Your teacher has paused this conversation."), "warning")
    chat_help.given(workspace, scene, learner)
    if refusal := st.session_state.pop("refusal", None):
        literal.notice(retold(refusal), "warning")
    with st.container(key="controls", gap="xsmall"):
        world_panel.state(attempt, scene)
        chat_box.channel(scene)
        world_panel.actions(scene, partial(_take, workspace, attempt))
        tools = st.container(horizontal=True, gap="xsmall", key="tools")
    if not attempt.unaided:
        chat_help.tools(workspace, attempt, scene, tools)
    if learner:
        _voice_tools(workspace, attempt, scene, learner, tools)
    return coming


def wait_for(workspace: Workspace, attempt: Attempt, learner: Learner | None, coming: Coming) -> None:
    """Shows the reply as it comes. A quick one is watched from here, which is sooner and cheaper than polling.

    Clicks and the sound wait meanwhile, so a slow or a spoken one is polled for.
    """
    job, hidden, shown = coming.job, listening.hides_text(workspace, attempt, learner), ""
    until = time.monotonic() + _WATCHED_FOR * (not listening.reads_aloud(workspace, attempt, learner))
    while time.monotonic() < until:
        if job.done.wait(_GLANCE):
            run_again()
        if job.text and shown != (shown := job.text):
            _bubble(workspace, attempt, coming, hidden)
    with coming.place:
        _arriving(workspace, attempt, coming, hidden)


def follow(workspace: Workspace, attempt: Attempt) -> None:
    """Runs the page again when a teacher or a classmate does something, also from another server."""
    fragment(_CLASSMATES_POLL if attempt.is_shared else _TEACHER_POLL)(_look)(workspace, attempt)


def _look(workspace: Workspace, attempt: Attempt) -> None:
    with suppress(RehearseError):  # The whole page will say what is wrong.
        new = attempts.latest(workspace, attempt).events[len(attempt.events) :]
        # What answers the learner's own line is drawn by whatever waits for the reply.
        is_waited_for = new and not attempt.is_shared and replay(attempt).unanswered
        if not any(event.teacher or not is_waited_for for event in new):
            return
    st.rerun()


@fragment(run_every=0.4)
def _arriving(workspace: Workspace, attempt: Attempt, coming: Coming, hidden: bool) -> None:
    if not coming.job.running:
        st.rerun()
    _bubble(workspace, attempt, coming._replace(place=st.empty()), hidden)


def _bubble(workspace: Workspace, attempt: Attempt, coming: Coming, hidden: bool) -> None:
    job = coming.job
    ahead = 0 if job.text else turns.calls_ahead(workspace, attempt)
    wait = _("The model is busy: {count} in the queue. Your line is saved.", count=ahead) if ahead else None
    with coming.place:
        literal.bubble(job.label or coming.speaker, "" if hidden else job.text, "waiting", wait)


def _take(workspace: Workspace, attempt: Attempt, action: str, amount: float | None) -> None:
    chat_box.send(
        lambda: turns.answer_in_background(
            workspace, turns.act(workspace, attempt, action, amount), retry=True
        )
    )


def _voice_tools(
    workspace: Workspace, attempt: Attempt, scene: Scene, learner: Learner, tools: DeltaGenerator
) -> None:
    last = scene.partner_lines[-1:]
    with tools:
        listening.settings(workspace, learner)
        if attempt.unaided or attempt.by_ear or not last:
            return
        voice_clarity.opener(workspace, last[0].id)
    hidden = listening.hides_text(workspace, attempt, learner)
    voice_clarity.panel(workspace, learner, attempt.id, last[0].id, last[0].text, hidden)


def _coach(workspace: Workspace, attempt: Attempt, scene: Scene, learner: Learner) -> None:
    notes = line_checks.coach_notes(workspace, attempt)
    flagged = [
        (line, found)
        for line in scene.learner_lines
        if line.id in notes and (found := fairly_heard(notes[line.id].corrections, line.speech))
    ]
    with st.container(border=True, gap="xsmall"):
        st.markdown(f"**{_('Coach notes')}**")
        for line, found in flagged[-2:]:
            literal.corrected(line.text, found, notes[line.id].unfixed)
            if notes[line.id].partial:
                literal.text(_("There may be more to fix in this line."), "quiet")
            else:
                listening.hear_button(
                    workspace, learner, attempt.id, line.id, corrected(line.text, found), _("Hear it")
                )
            for correction in found:
                literal.text(correction.explained_in(language.for_help()), "quiet")
        if not flagged:
            st.caption(_("Nothing so far."))
    if not scene.unanswered and any(line.id not in notes for line in scene.learner_lines):
        job = building.finish_in_background(workspace, attempt)
        if job.running:
            status.rerun_after(job)
