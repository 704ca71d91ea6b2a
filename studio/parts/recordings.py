"""A learner's own recordings. This tab holds them in memory until it leaves their conversation and its report."""

import streamlit as st
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.uploaded_file_manager import UploadedFile

from studio.parts import voice_player
from tutor_core.practice.events import Attempt
from tutor_core.use_cases.conversations import pronunciation
from tutor_core.use_cases.workspace import Workspace

_MOST_BYTES = 20_000_000


def keep_only(attempt_id: str | None) -> None:
    """Drops all sound that is not of this attempt, and its oldest beyond about ten minutes."""
    if st.session_state.get("sounds_of") != attempt_id:
        for key in ("sounds", "repeated", "hearing"):
            st.session_state.pop(key, None)
        st.session_state["sounds_of"] = attempt_id
    while sum(map(len, [*held().values()])) > _MOST_BYTES:
        del held()[next(iter(held()))]


def held() -> dict[str, bytes]:
    sounds: dict[str, bytes] = st.session_state.setdefault("sounds", {})
    return sounds


def of(workspace: Workspace, attempt: Attempt) -> dict[str, bytes]:
    return pronunciation.kept(workspace, attempt) | held()


def button(place: str, key: str, wav: bytes, label: str) -> None:
    """The page must also draw its player."""

    def play() -> None:
        voice_player.restart(place).clips.append(wav)

    st.button(label, f"own/{key}", on_click=play, icon=":material/hearing:", type="tertiary")


def discard(recording: UploadedFile) -> None:
    """Streamlit drops the chat box's recordings at once, but keeps a recorder's until the tab closes."""
    context = get_script_run_ctx()
    if context and isinstance(context.uploaded_file_mgr, MemoryUploadedFileManager):
        context.uploaded_file_mgr.remove_file(context.session_id, recording.file_id)
