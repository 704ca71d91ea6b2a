"""Plays speech in the browser, clip after clip, while later ones are still being made.

Sound travels over the visitor's own connection. `st.audio` would put it at an address that needs no sign-in.
"""

from base64 import b64encode

import streamlit as st

from studio.parts.callbacks import fragment
from studio.parts.language import _, retold
from tutor_core.use_cases.conversations.voice import Playback

_POLL, _KEPT = 0.15, 12
# It floats, so that it is seen from whichever line or word was pressed.
_CSS = """
button { font: inherit; color: var(--st-text-color); background: var(--st-secondary-background-color);
  border: 1px solid var(--st-primary-color); border-radius: 1.2rem; padding: .4rem 1rem; cursor: pointer;
  position: fixed; top: 4rem; right: 1rem; z-index: 1000; max-width: min(28rem, 90vw); text-align: left; }
"""
# Small buttons show only an icon, and keep their label for screen readers.
_ICON_ONLY = '<style>[class*="st-key-icon_only"] button p { font-size: 0; }</style>'
# The queue lives on the window, since Streamlit may mount a component again at any rerun.
_SCRIPT = """
const player = window.rehearsePlayer ??= (() => {
  const audio = new Audio()
  const self = {playback: 0, seen: new Set(), queue: [], state: "idle"}
  self.show = (state = self.state) => {
    self.state = state
    if (!self.button) return
    self.button.textContent = self.labels[state] ?? self.note
    self.button.hidden = !self.button.textContent
  }
  self.play = () => {
    self.show("playing")
    audio.play().catch(error => error.name === "NotAllowedError" && self.show("blocked"))
  }
  self.next = () => {
    const clip = self.queue.sort((one, other) => one.place - other.place).shift()
    if (!clip) return self.show("idle")
    audio.src = `data:audio/wav;base64,${clip.wav}`
    self.play()
  }
  self.stop = () => {
    Object.assign(self, {muted: true, queue: [], note: ""})
    audio.pause()
    self.show("idle")
  }
  audio.onended = audio.onerror = self.next
  // Or the microphone would record the reply.
  const microphones = "[data-testid=stChatInputMicButton], [data-testid=stAudioInputActionButton]"
  document.addEventListener("click", event => event.target.closest?.(microphones) && self.stop(), true)
  return self
})()

export default ({data, parentElement}) => {
  if (data.playback < player.playback) return
  if (data.playback > player.playback) {
    player.stop()
    Object.assign(player, {playback: data.playback, seen: new Set(), muted: false})
  }
  if (data.wav) {
    if (!player.seen.has(data.place) && !player.muted) player.queue.push(data)
    player.seen.add(data.place)
    setTimeout(() => player.state === "idle" && player.next(), 10)  // Clips that came together get in line first.
    return
  }
  // Stopping skips the rest of a turn, but not a classmate's next one.
  if (data.turn !== player.turn) Object.assign(player, {turn: data.turn, muted: false})
  const {note, labels, busy} = data
  Object.assign(player, {button: parentElement.querySelector("button"), note, labels, busy})
  player.button.onclick = () => player.state === "blocked" ? player.play() : player.stop()
  player.show()
  return () => setTimeout(() => player.button.isConnected || player.stop(), 1500)
}
"""


def playback(place: str) -> Playback:
    """This tab's. Going to another `place` ends it."""
    if st.session_state.get("playback_place") != place:
        restart(place)
    found: Playback = st.session_state["playback"]
    return found


def restart(place: str) -> Playback:
    """Silences what is playing. The lines that were read in this place stay read."""
    fresh = Playback()
    if old := st.session_state.get("playback"):
        old.stop()
        fresh.lines = {*old.lines} if st.session_state["playback_place"] == place else set()
    st.session_state["playback"], st.session_state["playback_place"] = fresh, place
    return fresh


def draw(place: str, expecting: bool = False) -> None:
    """Once on a page, above whatever grows. With `expecting`, a background job is about to start the playback."""
    current = playback(place)
    waiting = expecting or current.busy
    st.html(_ICON_ONLY)
    with st.container(gap=None, height=1, border=False):
        fragment(_POLL if waiting else None)(_play)(current, waiting and not expecting)


def _play(current: Playback, was_busy: bool) -> None:
    busy, clips, note = current.busy, [*enumerate(current.clips)], ""
    if current.problem:
        note = _("There is no sound.") + f" {retold(current.problem)} ✕"
    elif busy and current.job and current.job.text:
        note = f"{retold(current.job.text)}: {current.job.share:.0%}. " + _("This happens only once.")
    button = '<div role="status"><button hidden></button></div>'
    controls = st.components.v2.component("voice_controls", html=button, css=_CSS, js=_SCRIPT)
    labels = {"playing": "■ " + _("Stop the sound"), "blocked": "▶ " + _("Tap to listen")}
    controls(
        data={"playback": current.begun, "turn": current.turns, "note": note, "labels": labels, "busy": busy},
        key="voice_controls",
    )
    # One element for each clip, so that Streamlit's message cache sends each only once.
    carrier = st.components.v2.component("voice_clip", js=_SCRIPT)
    for place, wav in clips[-_KEPT:]:
        data = {"playback": current.begun, "place": place, "wav": b64encode(wav).decode()}
        carrier(data=data, key=f"clip/{current.id}/{place}")
    if was_busy and not busy:
        st.rerun()  # The only way to stop polling.
