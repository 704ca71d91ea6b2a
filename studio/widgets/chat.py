"""A conversation in progress. Replies are made off this thread; the page only watches for them."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from studio import literal
from studio.widgets import brief, status
from tutor_core import helping, lessons, reporting, studying
from tutor_core.errors import RehearseError
from tutor_core.jobs import Job
from tutor_core.learner.profile import Learner
from tutor_core.practice.events import Attempt
from tutor_core.practice.scene import Scene, replay
from tutor_core.workspace import Workspace

_HELP_TITLES = {"simpler": "In easier words", "check": "Check"}


def beside(workspace: Workspace, attempt: Attempt, learner: Learner) -> None:
    scene, language = replay(attempt), learner.first_language
    with st.container(border=True, key="beside", gap="xsmall"):
        st.markdown("**Your goals**")
        brief.goals(scene.scenario, scene.met, language)
        said, needed = reporting.share_of_enough(attempt)
        note = (
            "You have said enough for a level."
            if said >= needed
            else f"Say {needed - said} more words to get a level."
        )
        st.progress(min(said / needed, 1.0), note)
        if not scene.ended:
            st.caption(f"Turns left: {scene.turns_left}")
    if scene.scenario.vocabulary and not attempt.unaided:
        with st.expander("Useful words"):
            brief.glossary(scene.scenario, language)
            if scene.scenario.glossary and st.button("Save to my notebook", icon=":material/bookmark:"):
                for term, meaning in scene.scenario.glossary.items():
                    studying.save_word(
                        workspace, learner, term, f"{meaning} {scene.scenario.gloss(term, language) or ''}"
                    )
                st.toast("They are in your notebook.")
    if learner.coach_notes == "panel" and not attempt.unaided:
        _coach(workspace, attempt, scene, language)


def transcript(scene: Scene, own: str = "You") -> None:
    for line in scene.lines:
        if line.by_learner:
            literal.bubble(own, line.text, "own")
        else:
            aside = f"A stock line. {line.trouble or ''}".strip() if line.fallback else None
            literal.bubble(line.speaker, line.text, aside=aside)


def conversation(workspace: Workspace, attempt: Attempt, learner: Learner | None = None) -> None:
    scene = replay(attempt)
    transcript(scene)
    if scene.unanswered:
        job = lessons.answer_in_background(workspace, attempt)
        if job.error:
            literal.notice(f"Your line is saved, but there is no reply yet. {job.error}", "error")
            if st.button("Try again"):
                lessons.answer_in_background(workspace, attempt, retry=True)
                st.rerun()
        else:
            _arriving(scene.scenario.partner.name, job)
    if scene.ended:
        return
    for help in scene.help.get(None, ())[-2:]:
        with st.container(horizontal=True, vertical_alignment="center"):
            literal.notice(f"{help.word or _HELP_TITLES.get(help.tool, 'Hint')}: {help.text}")
            if learner and help.word and st.button("Save", key=help.id, icon=":material/bookmark:"):
                studying.save_word(workspace, learner, help.word, help.text)
                st.toast("It is in your notebook.")
    if refusal := st.session_state.pop("refusal", None):
        literal.notice(refusal, "warning")
    if not attempt.unaided:
        _help(workspace, attempt, scene, learner.first_language if learner else None)


def composer(workspace: Workspace, attempt: Attempt) -> None:
    def send() -> None:
        typed = st.session_state["line"]
        try:
            lessons.answer_in_background(workspace, lessons.say(workspace, attempt, typed), retry=True)
        except RehearseError as error:
            st.session_state["refusal"], st.session_state["refused"] = str(error), typed

    if refused := st.session_state.pop("refused", None):
        st.session_state["line"] = refused  # Back in the box, so that nothing typed is lost.
    if not replay(attempt).ended:
        st.chat_input("Write your reply in English", key="line", on_submit=send)


@st.fragment(run_every=0.4)
def _arriving(speaker: str, job: Job) -> None:
    if not job.running:
        st.rerun()
    literal.bubble(speaker, job.text, "waiting")


def _help(workspace: Workspace, attempt: Attempt, scene: Scene, language: str | None) -> None:
    wanted: Callable[[], object] | None = None
    with st.container(horizontal=True, gap="xsmall"):
        if st.button("Hint", icon=":material/lightbulb:"):
            wanted = partial(helping.hint, workspace, attempt)
        if st.button("Say it more simply", icon=":material/hearing:"):
            wanted = partial(helping.say_more_simply, workspace, attempt)
        with st.popover("Look up", icon=":material/dictionary:", key=f"word/{len(attempt.events)}"):
            if word := _asked("Which word?", "Look it up"):
                wanted = partial(helping.look_up, workspace, attempt, word, language)
        with st.popover("Check", icon=":material/spellcheck:", key=f"check/{len(attempt.events)}"):
            if sentence := _asked("Your sentence, before you send it", "Check it"):
                wanted = partial(helping.check_before_sending, workspace, attempt, sentence)
        if st.button(
            "Undo", icon=":material/undo:", disabled=not scene.learner_lines, help="Take back your last line"
        ):
            wanted = partial(lessons.undo, workspace, attempt)
    if wanted:
        with literal.errors_shown(), st.spinner("One moment…"):
            wanted()
            st.rerun()


def _asked(label: str, action: str) -> str:
    with st.form(action, border=False):
        typed = st.text_input(label)
        return typed if st.form_submit_button(action) else ""


def _coach(workspace: Workspace, attempt: Attempt, scene: Scene, language: str | None) -> None:
    notes = reporting.coach_notes(workspace, attempt)
    flagged = [line for line in scene.learner_lines if line.id in notes and notes[line.id].corrections]
    with st.container(border=True, gap="xsmall"):
        st.markdown("**Coach notes**")
        for line in flagged[-2:]:
            literal.corrected(line.text, notes[line.id].corrections)
            for correction in notes[line.id].corrections:
                literal.text(
                    correction.explanation_zh if language == "zh" else correction.explanation, "quiet"
                )
        if not flagged:
            st.caption("Nothing so far.")
    if not scene.unanswered and any(line.id not in notes for line in scene.learner_lines):
        job = reporting.finish_in_background(workspace, attempt)
        if job.running:
            status.rerun_after(job)
