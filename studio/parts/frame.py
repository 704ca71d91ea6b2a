"""What the browser does around every page: its language, where it scrolls to, and the phone's menu."""

import streamlit as st

from studio.parts import language, literal
from studio.parts.language import _

_SCRIPT = """
const find = name => document.querySelector(`[data-testid=${name}]`)
const frame = window.rehearseFrame ??= (() => {
  const self = {labels: {}}
  // Streamlit's own buttons have English names, which only a screen reader shows.
  self.relabel = () => {
    Object.entries(self.labels).forEach(([selector, label]) =>
      document.querySelectorAll(selector).forEach(button => button.setAttribute("aria-label", label)))
    const skip = find("stSkipToContent")?.firstChild
    if (skip && self.skip) skip.nodeValue = self.skip
  }
  // A new line is followed for a moment, since the controls under it are drawn later.
  const follow = () => {
    const talking = find("stChatInput") && document.querySelector(".bubble.own")
    const lines = talking ? [...document.querySelectorAll(".bubble")] : []
    const said = `${lines.length} ${lines.at(-1)?.textContent}`
    if (lines.length && said !== self.said) Object.assign(self, {said, until: Date.now() + 1000})
    if (lines.length && Date.now() < self.until) find("stMain").scrollTo(0, find("stMain").scrollHeight)
  }
  new MutationObserver(() => (self.relabel(), follow())).observe(document.body, {childList: true, subtree: true})
  document.addEventListener("click", event => {
    const link = event.target.closest?.("[data-testid=stSidebarNavLink]")
    // Streamlit ignores a click on the page that is open, though that should lead back to its list.
    if (link?.pathname === location.pathname && location.search) self.send("again", true)
    if (link && innerWidth < 768) setTimeout(() => find("stSidebarCollapseButton")?.querySelector("button")?.click())
  }, true)
  return self
})()

export default ({data, setTriggerValue}) => {
  if (frame.place !== data.place) find("stMain")?.scrollTo(0, 0)
  Object.assign(frame, data, {send: setTriggerValue})
  document.documentElement.lang = data.language
  frame.relabel()
}"""


def draw(place: str) -> None:
    """Says what was just done, and starts each new place at its top."""
    if message := st.session_state.pop("done", None):
        st.toast(literal.label(message))
    labels = {
        "[data-testid=stChatInputSubmitButton]": _("Send message"),
        "[data-testid=stChatInputMicButton]": _("Start recording"),
        "[data-testid=stChatInputApproveButton]": _("Send the recording"),
        "[data-testid=stChatInputCancelButton]": _("Cancel the recording"),
        "[data-testid=stExpandSidebarButton]": _("Open the menu"),
        "[data-testid=stSidebarCollapseButton] button": _("Close the menu"),
    }
    data = {
        "place": place,
        "language": language.current(),
        "labels": labels,
        "skip": _("Skip to main content"),
    }
    with st.container(key="unseen_frame"):
        st.components.v2.component("frame", js=_SCRIPT)(
            data=data, key="frame", on_again_change=st.query_params.clear
        )
