"""Clarity: the words that were hard to recognise, and listen-and-repeat."""

from html import escape
from typing import Literal

import streamlit as st
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.uploaded_file_manager import UploadedFile

from studio.parts import listening, literal
from tutor_core.errors import RehearseError
from tutor_core.language.transcript import Speech
from tutor_core.learner.profile import Learner
from tutor_core.records import new_id
from tutor_core.speech.repeating import Mark, Match
from tutor_core.use_cases.conversations import voice
from tutor_core.use_cases.workspace import Workspace

# Each has a sign as well as a tint, for those who cannot tell the colours apart.
_MARKS: dict[Mark, tuple[str, str, str]] = {
    "clear": ("✓", "#10b98130", "clear"),
    "unclear": ("?", "#f59e0b40", "hard to recognise"),
    "missed": ("✗", "#ef444430", "not heard"),
}


def doubted(speech: Speech | None) -> None:
    if speech and speech.doubted:
        chips = "".join(_chip(word, "unclear") for word in speech.doubted)
        st.html(f'<p class="r"><span class="quiet">Hard to recognise:</span> {chips}</p>')


def opener(workspace: Workspace, key: str, label: str = "Listen and repeat", quiet: bool = False) -> None:
    """One panel is open at a time, since each holds a recorder."""

    def toggle() -> None:
        st.session_state["repeating"] = None if st.session_state.get("repeating") == key else key
        st.session_state.pop("repeated", None)

    if listening.can_speak(workspace) and listening.can_record(workspace):
        kind: Literal["tertiary", "secondary"] = "tertiary" if quiet else "secondary"
        st.button(label, key=f"repeat/{key}", icon=":material/mic:", on_click=toggle, type=kind)


def panel(
    workspace: Workspace, learner: Learner, place: str, key: str, model: str, hidden: bool = False
) -> None:
    if st.session_state.get("repeating") != key:
        return
    recorder = f"recorder/{st.session_state.setdefault('recorder', new_id())}"
    with st.container(border=True, gap="xsmall"):
        if not hidden:
            literal.text(model, "quote")
        listening.hear_button(workspace, learner, place, f"model/{key}", model, "Listen")
        if recording := st.audio_input("Now say it", key=recorder):
            result = _compared(workspace, model, recording.getvalue())
            _discard(recording)
            st.session_state["repeated"], st.session_state["recorder"] = result, new_id()
            st.rerun()
        if last := st.session_state.get("repeated"):
            _marks(last) if isinstance(last, Match) else literal.notice(last, "warning")


def _compared(workspace: Workspace, model: str, wav: bytes) -> Match | str:
    """The match, or why there is none."""
    bar = st.empty()

    def progress(step: str, share: float) -> None:
        bar.progress(min(share, 1.0), f"{step}. This happens only once.")

    try:
        with st.spinner("Listening…"):
            return voice.repeat(workspace, model, wav, progress)
    except RehearseError as error:
        return str(error)


def _marks(match: Match) -> None:
    st.html(f'<p class="r" role="status">{"".join(_chip(word, mark) for word, mark in match.words)}</p>')
    literal.labelled(
        "Clarity:", f"{match.clear} of {len(match.words)} words were clear.", f"We heard: {match.heard}"
    )
    key = " · ".join(f"{sign} {meaning}" for sign, _, meaning in _MARKS.values())
    st.caption(
        f"{key}. This shows what a computer understood. It does not judge your accent, and it is not saved."
    )


def _chip(word: str, mark: Mark) -> str:
    sign, tint, meaning = _MARKS[mark]
    style = f"background:{tint};font-size:1rem;font-weight:400"
    return f'<span class="tag {mark}" style="{style}" title="{meaning}">{escape(word)} {sign}</span>'


def _discard(recording: UploadedFile) -> None:
    """Streamlit drops the chat box's recordings at once, but keeps this widget's until the tab closes."""
    context = get_script_run_ctx()
    if context and isinstance(context.uploaded_file_mgr, MemoryUploadedFileManager):
        context.uploaded_file_mgr.remove_file(context.session_id, recording.file_id)
