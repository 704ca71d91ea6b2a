"""A conversation in progress. Replies are made off this thread; the page only watches for them."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from studio.parts import (
    brief,
    bubbles,
    chat_box,
    listening,
    literal,
    status,
    voice_clarity,
    voice_input,
    world_panel,
)
from studio.parts.callbacks import fragment
from tutor_core.assessment.corrections import corrected
from tutor_core.assessment.evidence import fairly_heard
from tutor_core.errors import RehearseError
from tutor_core.jobs import Job
from tutor_core.language.words import counted
from tutor_core.learner.profile import Learner
from tutor_core.practice.events import Attempt
from tutor_core.practice.scene import Scene
from tutor_core.use_cases import attempts
from tutor_core.use_cases.conversations import help, notebook, turns
from tutor_core.use_cases.reports import building, line_checks
from tutor_core.use_cases.workspace import Workspace

_HELP_TITLES = {"simpler": "In easier words", "check": "Check", "teacher": "Your teacher"}


def beside(workspace: Workspace, attempt: Attempt, scene: Scene, learner: Learner) -> None:
    language = learner.first_language
    with st.container(border=True, key="beside", gap="xsmall"):
        st.markdown("**Your goals**")
        brief.goals(scene.scenario, scene.met, language)
        said, needed = building.words_toward_level(attempt, scene)
        note = (
            "You have said enough for a level."
            if said >= needed
            else f"Say {counted(needed - said, 'more word')} to get a level."
        )
        st.progress(min(said / needed, 1.0), note)
        if not scene.ended:
            st.caption(f"Turns left: {scene.turns_left_for_all}")
    if scene.scenario.vocabulary and not attempt.unaided:
        with st.expander("Useful words"):
            brief.glossary(
                scene.scenario, language, partial(listening.hear_button, workspace, learner, attempt.id)
            )
            if scene.scenario.glossary and st.button("Save to my notebook", icon=":material/bookmark:"):
                for term, meaning in scene.scenario.glossary.items():
                    notebook.save_word(
                        workspace, learner, term, f"{meaning} {scene.scenario.gloss(term, language) or ''}"
                    )
                st.toast("They are in your notebook.")
    if learner.coach_notes == "panel" and not attempt.unaided:
        _coach(workspace, attempt, scene, learner)


def conversation(
    workspace: Workspace, attempt: Attempt, scene: Scene, learner: Learner | None = None
) -> None:
    if learner:
        listening.follow(workspace, attempt, scene, learner, voice_input.expecting(attempt))
        listening.transcript(workspace, attempt, scene, learner)
    else:
        bubbles.transcript(scene)
    if scene.unanswered:
        job = turns.answer_in_background(workspace, attempt)
        if job.error:
            literal.notice(f"Your line is saved, but there is no reply yet. {job.error}", "error")
            if st.button("Try again"):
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
        literal.notice("Your teacher has paused this conversation.", "warning")
    # A teacher's hint may have come just as the learner sent a line, so it stays for one more.
    missed = [one for line in scene.learner_lines[-1:] for one in scene.help.get(line.id, ())]
    for given in [*(one for one in missed if one.tool == "teacher"), *scene.help.get(None, ())][-2:]:
        with st.container(horizontal=True, vertical_alignment="center"):
            literal.notice(f"{given.word or _HELP_TITLES.get(given.tool, 'Hint')}: {given.text}")
            if learner and given.word and st.button("Save", key=given.id, icon=":material/bookmark:"):
                notebook.save_word(workspace, learner, given.word, given.text)
                st.toast("It is in your notebook.")
    if refusal := st.session_state.pop("refusal", None):
        literal.notice(refusal, "warning")
    world_panel.state(attempt, scene)
    chat_box.channel(scene)
    world_panel.actions(scene, partial(_take, workspace, attempt))
    tools = st.container(horizontal=True, gap="xsmall")
    if not attempt.unaided:
        _help(workspace, attempt, scene, learner.first_language if learner else None, tools)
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
    wait = f"The model is busy: {ahead} in the queue. Your line is saved." if ahead else None
    literal.bubble(job.label or speaker, "" if hidden else job.text, "waiting", wait)


def _take(workspace: Workspace, attempt: Attempt, action: str, amount: float | None) -> None:
    chat_box.send(
        lambda: turns.answer_in_background(
            workspace, turns.act(workspace, attempt, action, amount), retry=True
        )
    )


def _help(
    workspace: Workspace, attempt: Attempt, scene: Scene, language: str | None, tools: DeltaGenerator
) -> None:
    wanted: Callable[[], object] | None = None
    with tools:
        if st.button("Hint", icon=":material/lightbulb:"):
            wanted = partial(help.hint, workspace, attempt)
        if not attempt.by_ear and st.button("Say it more simply", icon=":material/hearing:"):
            wanted = partial(help.say_more_simply, workspace, attempt)
        with st.popover("Look up", icon=":material/dictionary:", key=f"word/{len(attempt.events)}"):
            if word := _asked("Which word?", "Look it up"):
                wanted = partial(help.look_up, workspace, attempt, word, language)
        with st.popover("Check", icon=":material/spellcheck:", key=f"check/{len(attempt.events)}"):
            if sentence := _asked("Your sentence, before you send it", "Check it"):
                wanted = partial(help.check_before_sending, workspace, attempt, sentence)
        if scene.scenario.is_simple and st.button(
            "Undo",
            icon=":material/undo:",
            disabled=not scene.can_undo,
            help="Take back your last line",
        ):
            wanted = partial(turns.undo, workspace, attempt)
    if wanted:
        with literal.errors_shown(), st.spinner("One moment…"):
            wanted()
            st.rerun()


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


def _asked(label: str, action: str) -> str:
    with st.form(action, border=False):
        typed = st.text_input(label)
        return typed if st.form_submit_button(action) else ""


def _coach(workspace: Workspace, attempt: Attempt, scene: Scene, learner: Learner) -> None:
    notes = line_checks.coach_notes(workspace, attempt)
    flagged = [
        (line, found)
        for line in scene.learner_lines
        if line.id in notes and (found := fairly_heard(notes[line.id].corrections, line.speech))
    ]
    with st.container(border=True, gap="xsmall"):
        st.markdown("**Coach notes**")
        for line, found in flagged[-2:]:
            literal.corrected(line.text, found, notes[line.id].unfixed)
            if notes[line.id].partial:
                literal.text("There may be more to fix in this line.", "quiet")
            else:
                listening.hear_button(
                    workspace, learner, attempt.id, line.id, corrected(line.text, found), "Hear it"
                )
            for correction in found:
                literal.text(correction.explained_in(learner.first_language), "quiet")
        if not flagged:
            st.caption("Nothing so far.")
    if not scene.unanswered and any(line.id not in notes for line in scene.learner_lines):
        job = building.finish_in_background(workspace, attempt)
        if job.running:
            status.rerun_after(job)
