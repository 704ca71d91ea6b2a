"""Listening: the voice settings, replies read aloud, and buttons to hear a line or a word."""

from collections.abc import Callable
from functools import partial
from typing import Any
from urllib.parse import urlsplit

import streamlit as st
from starlette.formparsers import MultiPartParser

from studio.parts import bubbles, literal, voice_player
from studio.parts.callbacks import callback
from studio.parts.language import _, retold
from tutor_core.learner.profile import Learner
from tutor_core.llm.endpoint import is_loopback
from tutor_core.practice.events import Attempt, Line
from tutor_core.practice.scene import Scene
from tutor_core.speech import engines
from tutor_core.translation import N_
from tutor_core.use_cases import learners
from tutor_core.use_cases.conversations import turns, voice
from tutor_core.use_cases.workspace import Workspace

INSECURE = N_(
    "Your browser allows the microphone only on an https:// page, or on the computer that runs Rehearse. "
    "You can still write. Ask your teacher for an https:// address."
)
# The web server would put a recording of over half a minute in a temporary file. The longest talk is 14 MB.
MultiPartParser.spool_max_size = 16 * 1024 * 1024
_REPLIES = {"text": N_("Read"), "spoken": N_("Read and listen"), "listening": N_("Listen only")}
_WITH_BUTTONS = 6
_HIDDEN = N_("(The words are hidden. Listen.)")


def can_speak(workspace: Workspace) -> bool:
    return engines.can_speak(workspace.settings)


def can_record(workspace: Workspace) -> bool:
    return engines.can_hear(workspace.settings) and is_secure(st.context.url)


def is_secure(url: str | None) -> bool:
    """Whether a browser offers the microphone there. With no address there is no browser."""
    address = urlsplit(url if isinstance(url, str) else "https:")
    host = address.hostname or ""
    return address.scheme == "https" or is_loopback(host) or host.endswith(".localhost")


def reads_aloud(workspace: Workspace, attempt: Attempt, learner: Learner | None) -> bool:
    return learner is not None and (learner.replies != "text" or attempt.by_ear) and can_speak(workspace)


def hides_text(workspace: Workspace, attempt: Attempt, learner: Learner | None) -> bool:
    """Not once the sound has failed, which would leave nothing to answer."""
    listening = (
        learner is not None and (learner.replies == "listening" or attempt.by_ear) and can_speak(workspace)
    )
    return listening and not voice_player.playback(attempt.id).problem


def settings(workspace: Workspace, learner: Learner) -> None:
    """A popover, which also says how to get whatever part of voice is missing."""

    def saved(field: str) -> dict[str, Any]:
        key = f"voice/{learner.id}/{field}"
        st.session_state[key] = getattr(stored, field)
        return {
            "key": key,
            "on_change": callback(
                lambda: learners.update(workspace, learner, **{field: st.session_state[key]})
            ),
        }

    stored = learners.get(workspace, learner.id)  # Hands-free changes two of these for this tab.
    hearing, speaking = voice.status(workspace)
    with st.popover(_("Voice"), icon=":material/record_voice_over:", key="voice_settings"):
        if speaking.works:
            replies = {key: _(label) for key, label in _REPLIES.items()}
            st.radio(_("Replies"), replies, format_func=replies.__getitem__, **saved("replies"))
            accents = {"american": _("American"), "british": _("British")}
            st.radio(
                _("Accent"),
                accents,
                format_func=accents.__getitem__,
                horizontal=True,
                **saved("accent"),
            )
            st.toggle(_("Slower speech"), **saved("slow_speech"))
        if hearing.works and can_record(workspace):
            st.toggle(_("Let me check my words before they are sent"), **saved("confirm_transcript"))
            if speaking.works:
                st.toggle(_("Hands-free: just talk, and hear the reply"), key="hands_free")
            st.caption(_("To speak, press the microphone in the chat box. Two minutes at most."))
        elif hearing.works:
            literal.notice(_(INSECURE), "warning")
        for part in (hearing, speaking):
            if not part.works:
                literal.labelled(f"{_(part.name)}:", retold(part.detail))
            elif part.sends:
                literal.text(retold(part.sends), "quiet")


def follow(workspace: Workspace, attempt: Attempt, scene: Scene, learner: Learner, expecting: bool) -> None:
    """Reads each new line once. With `expecting`, a recording is about to be sent and answered."""
    playback, aloud = voice_player.playback(attempt.id), reads_aloud(workspace, attempt, learner)
    if attempt.by_ear and not (scene.ended or hides_text(workspace, attempt, learner)):
        turns.show_the_words(workspace, attempt)  # The sound has failed.
    if not aloud or not playback.lines:
        # After a refresh, or with the sound off, only a conversation that has not begun is read from its start.
        playback.lines.update(line.id for line in scene.lines if scene.learner_lines)
    if aloud and not playback.busy and not expecting:
        if not playback.turns:
            voice.warm_up(workspace, attempt, learner)
        if not playback.problem and (
            voice.unread(attempt, scene, playback) or voice.replying(workspace, attempt)
        ):
            voice.read_replies(workspace, attempt, learner, playback)
    if can_speak(workspace):
        voice_player.draw(attempt.id, expecting and aloud)


def transcript(workspace: Workspace, attempt: Attempt, scene: Scene, learner: Learner) -> None:
    """The latest lines of the others have a button to hear them again and, if they are hidden, one to show them."""

    def again(line: Line) -> None:
        voice.read_again(workspace, attempt, learner, voice_player.restart(attempt.id), line.id)

    hidden, shown = hides_text(workspace, attempt, learner), st.session_state.setdefault("shown", set())
    masked = {
        line.id
        for line in scene.lines
        if hidden and line.id not in shown and voice.plays_itself(attempt, line)
    }
    lines = [
        line.model_copy(update={"text": _(_HIDDEN)}) if line.id in masked else line for line in scene.lines
    ]
    latest = max(len(lines) - _WITH_BUTTONS, 0) if can_speak(workspace) else len(lines)
    with st.container():  # Always there, so that what follows keeps its place.
        bubbles.lines(scene.scenario, lines[:latest])
    for line in lines[latest:]:
        if line.by_learner:
            bubbles.lines(scene.scenario, [line])
            continue
        with st.container(horizontal=True, wrap=False, vertical_alignment="bottom", gap="xsmall"):
            bubbles.lines(scene.scenario, [line])
            if line.id in masked and not attempt.by_ear:
                _icon(_("Show the words"), "visibility", f"show/{line.id}", partial(shown.add, line.id))
            _icon(_("Hear it"), "volume_up", f"again/{line.id}", partial(again, line))


def hear_button(
    workspace: Workspace, learner: Learner, place: str, key: str, text: str, label: str = ""
) -> None:
    """`place` is the attempt's id. The page must also draw its player."""

    def read() -> None:
        with literal.errors_shown():
            voice.read_text(workspace, learner, voice_player.restart(place), text, place)

    if not can_speak(workspace):
        return
    if label:
        st.button(label, key=f"hear/{key}", on_click=read, icon=":material/volume_up:", type="tertiary")
    else:
        _icon(_("Hear it"), "volume_up", f"hear/{key}", read)


def _icon(name: str, icon: str, key: str, press: Callable[[], None]) -> None:
    st.button(
        name,
        key=f"icon_only/{key}",
        help=name,
        on_click=callback(press),
        icon=f":material/{icon}:",
        type="tertiary",
    )
