"""Pronunciation on the page: the least clear words, and trying a word or a line again."""

from collections.abc import Iterable
from html import escape
from typing import Literal

import streamlit as st

from studio.parts import listening, literal, recordings, session
from studio.parts.language import _, retold
from tutor_core.assessment.report import Report
from tutor_core.errors import RehearseError
from tutor_core.language.transcript import Pronunciation, Speech
from tutor_core.learner.profile import Learner
from tutor_core.records import new_id
from tutor_core.translation import N_
from tutor_core.use_cases.conversations import pronunciation
from tutor_core.use_cases.workspace import Workspace

NOT_ACCENT = N_("This is about being understood, not about your accent. It is a computer's estimate.")
_WORDS_TO_TRY = 5


def doubted(speech: Speech | None) -> None:
    """A spoken line's score and its least clear words or, until it has a score, the recogniser's doubts."""
    if speech and (found := speech.pronunciation):
        _chips(
            _("Pronunciation: {number} out of 10", number=found.score),
            ((word, True) for word in found.unclear),
        )
    elif speech and speech.doubted:
        _chips(_("Hard to recognise:"), ((word, True) for word in speech.doubted))


def in_report(workspace: Workspace, learner: Learner, report: Report) -> None:
    evidence = report.assessment.evidence
    if evidence.pronunciation is None:
        return
    st.subheader(_("Pronunciation"), anchor=False)
    literal.labelled(_("{number} out of 10.", number=evidence.pronunciation), _(NOT_ACCENT))
    every_word = tuple(word for one in evidence.pronounced for word in one.words)
    unclear = Pronunciation(score=evidence.pronunciation, words=every_word).unclear[:_WORDS_TO_TRY]
    st.caption(_("These words were the least clear.") if unclear else _("Every word was clear."))
    for word in unclear:
        with st.container(horizontal=True, vertical_alignment="center"):
            with st.container(width=130):
                _chips("", [(word, True)])
            if session.is_me(learner):
                listening.hear_button(workspace, learner, report.id, f"word/{word}", word, _("Hear it"))
                opener(workspace, f"word/{word}", quiet=True)
        panel(workspace, learner, report.id, f"word/{word}", word)


def opener(workspace: Workspace, key: str, quiet: bool = False) -> None:
    """One panel is open at a time, since each holds a recorder."""

    def toggle() -> None:
        st.session_state["repeating"] = None if st.session_state.get("repeating") == key else key
        st.session_state.pop("repeated", None)

    if listening.can_speak(workspace) and listening.can_record(workspace):
        kind: Literal["tertiary", "secondary"] = "tertiary" if quiet else "secondary"
        st.button(
            _("Listen and repeat"), key=f"repeat/{key}", icon=":material/mic:", on_click=toggle, type=kind
        )


def panel(
    workspace: Workspace, learner: Learner, place: str, key: str, model: str, hidden: bool = False
) -> None:
    if st.session_state.get("repeating") == key:
        with st.container(border=True, gap="xsmall"):
            practice(workspace, learner, place, key, model, hidden)


def practice(
    workspace: Workspace, learner: Learner, place: str, key: str, model: str, hidden: bool = False
) -> None:
    """Plays the model voice, records the learner and scores them. Nothing of it is stored."""
    recorder = f"recorder/{key}/{st.session_state.setdefault('recorder', new_id())}"
    if not hidden:
        literal.text(model, "quote")
    row = st.container(horizontal=True)
    with row:
        listening.hear_button(workspace, learner, place, f"model/{key}", model, _("Listen"))
    if listening.can_record(workspace) and (recording := st.audio_input(_("Now say it"), key=recorder)):
        st.session_state["repeated"] = {
            key: (_scored(workspace, model, recording.getvalue()), recording.getvalue())
        }
        st.session_state["recorder"] = new_id()
        recordings.discard(recording)
        st.rerun()
    last, wav = st.session_state.get("repeated", {}).get(key, (None, b""))
    if isinstance(last, Pronunciation):
        with row:
            recordings.button(place, f"repeated/{key}", wav, _("Hear yourself"))
        _chips(
            _("Pronunciation: {number} out of 10", number=last.score),
            ((one.word, one.is_unclear) for one in last.words),
        )
        st.caption(_("A word with ? was not clear.") + f" {_(NOT_ACCENT)}")
    elif last:
        literal.notice(retold(last), "warning")


def _scored(workspace: Workspace, model: str, wav: bytes) -> Pronunciation | str:
    """The scores, or why there are none."""
    bar = st.empty()

    def progress(step: str, share: float) -> None:
        bar.progress(min(share, 1.0), f"{retold(step)}… " + _("This happens only once."))

    try:
        with st.spinner(_("Listening…")):
            return pronunciation.repeat(workspace, model, wav, progress)
    except RehearseError as error:
        return str(error)


def _chips(label: str, words: Iterable[tuple[str, bool]]) -> None:
    """Each word comes with whether it was unclear. That shows as a sign too, for those who cannot see the tint."""
    chips = "".join(
        f'<span class="word{" unclear" * unclear}" lang="en">{escape(word)}{" ?" * unclear}</span> '
        for word, unclear in words
    )
    st.html(f'<p class="r" role="status"><span class="quiet">{escape(label)}</span> {chips}</p>')
