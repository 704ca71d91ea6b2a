"""The help under a conversation: its buttons, and what they have given."""

from collections.abc import Callable
from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from studio.parts import chat_box, language, literal
from studio.parts.callbacks import run_again
from studio.parts.language import _, retold
from tutor_core.learner.profile import Learner
from tutor_core.practice.events import Attempt, Help
from tutor_core.practice.scene import Scene
from tutor_core.translation import N_
from tutor_core.use_cases.conversations import help, notebook, turns
from tutor_core.use_cases.workspace import Workspace

_TITLES = {
    "simpler": N_("In easier words"),
    "check": N_("Check"),
    "translation": N_("In English"),
    "teacher": N_("Your teacher"),
}


def given(workspace: Workspace, scene: Scene, learner: Learner | None) -> None:
    # A teacher's hint may have come just as the learner sent a line, so it stays for one more.
    missed = [one for line in scene.learner_lines[-1:] for one in scene.help.get(line.id, ())]
    for one in [*(one for one in missed if one.tool == "teacher"), *scene.help.get(None, ())]:
        with st.container(horizontal=True, vertical_alignment="center"):
            literal.notice(f"{one.word or _(_TITLES.get(one.tool) or N_('Hint'))}: {_text(one)}")
            if learner and one.word and st.button(_("Save"), key=one.id, icon=":material/bookmark:"):
                notebook.save_word(workspace, learner, one.word, one.text)
                st.toast(_("It is in your notebook."))


def tools(workspace: Workspace, attempt: Attempt, scene: Scene, row: DeltaGenerator) -> None:
    wanted: Callable[[], object] | None = None
    step = len(attempt.events)  # In each box's key, so that it closes once it has been used.
    with row:
        if st.button(_("Hint"), icon=":material/lightbulb:"):
            wanted = partial(help.hint, workspace, attempt)
        if help.can_translate(workspace):
            with st.popover(_("How do I say…?"), icon=":material/translate:", key=f"translate/{step}"):
                if line := _asked(_("Write it in your own language"), _("Put it into English")):
                    wanted = partial(help.how_to_say, workspace, attempt, line)
        if not attempt.by_ear and st.button(_("Say it more simply"), icon=":material/hearing:"):
            wanted = partial(help.say_more_simply, workspace, attempt)
        with st.popover(_("Look up"), icon=":material/dictionary:", key=f"word/{step}"):
            if word := _asked(_("Which word?"), _("Look it up")):
                wanted = partial(help.look_up, workspace, attempt, word, language.for_help())
        with st.popover(_("Check"), icon=":material/spellcheck:", key=f"check/{step}"):
            if sentence := _asked(_("Your sentence, before you send it"), _("Check it")):
                wanted = partial(help.check_before_sending, workspace, attempt, sentence, language.for_help())
        about = _("Take back your last line")
        if scene.scenario.is_simple and st.button(
            _("Undo"), icon=":material/undo:", disabled=not scene.can_undo, help=about
        ):
            wanted = partial(_undo, workspace, attempt)
    if wanted:
        with literal.errors_shown(), st.spinner(_("One moment…")):
            wanted()
            run_again()


def _text(one: Help) -> str:
    return one.text if one.tool in ("teacher", "word", "simpler") else retold(one.text)


def _undo(workspace: Workspace, attempt: Attempt) -> None:
    """The line goes back into the box, from where it can be changed or sent again."""
    after = turns.undo(workspace, attempt)
    taken = next(event.line for event in reversed(after.events) if event.kind == "undo")
    chat_box.put_back(
        next(event.text for event in after.events if event.kind == "line" and event.id == taken)
    )


def _asked(label: str, action: str) -> str:
    with st.form(action, border=False):
        typed = st.text_input(label)
        return typed if st.form_submit_button(action) else ""
