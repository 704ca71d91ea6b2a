"""A conversation in progress. Replies are made off this thread; the page only watches for them."""

from contextlib import suppress
from functools import partial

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
from studio.parts.callbacks import fragment
from studio.parts.language import _, ngettext, retold
from tutor_core.assessment.corrections import corrected
from tutor_core.assessment.evidence import fairly_heard
from tutor_core.errors import RehearseError
from tutor_core.jobs import Job
from tutor_core.learner.profile import Learner
from tutor_core.practice.events import Attempt
from tutor_core.practice.scene import Scene
from tutor_core.use_cases import attempts
from tutor_core.use_cases.conversations import notebook, turns
from tutor_core.use_cases.reports import building, line_checks
from tutor_core.use_cases.workspace import Workspace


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
) -> None:
    if learner:
        listening.follow(workspace, attempt, scene, learner, voice_input.expecting())
        listening.transcript(workspace, attempt, scene, learner)
    else:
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
            _arriving(workspace, attempt, speaker, job, listening.hides_text(workspace, attempt, learner))
    if learner:
        if scene.learner_lines and not learner.confirm_transcript:
            voice_clarity.doubted(scene.learner_lines[-1].speech)
        voice_input.draw(workspace, attempt)
    if scene.ended:
        return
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


@fragment(run_every=1)
def follow(workspace: Workspace, attempt: Attempt) -> None:
    """Runs the page again when a teacher or a classmate does something, also from another server."""
    with suppress(RehearseError):  # The whole page will say what is wrong.
        if len(attempts.latest(workspace, attempt).events) == len(attempt.events):
            return
    st.rerun()


@fragment(run_every=0.4)
def _arriving(workspace: Workspace, attempt: Attempt, speaker: str, job: Job, hidden: bool) -> None:
    if not job.running:
        st.rerun()
    ahead = 0 if job.text else turns.calls_ahead(workspace, attempt)
    wait = _("The model is busy: {count} in the queue. Your line is saved.", count=ahead) if ahead else None
    literal.bubble(job.label or speaker, "" if hidden else job.text, "waiting", wait)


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
