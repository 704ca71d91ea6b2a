"""The demo's tour of the whole loop, a click for each step."""

import streamlit as st

from studio.learn import tour_steps
from studio.parts import demo, session
from studio.parts.language import _

sandbox, steps = demo.sandbox() or session.go("home"), tour_steps.STEPS
place = next((at for at in range(len(steps)) if st.query_params.get("step") == str(at + 1)), 0)
step = steps[place]

st.title(_(step.title), anchor=False)
st.progress(
    (place + 1) / len(steps), _("Step {count} of {total}", count=place + 1, total=len(steps)), width=760
)
with st.container(width=760):
    st.write(_(step.about))
    if st.button(_(step.onward), f"onward/{place}", type="primary"):
        step.act(sandbox)
        session.go("tour", step=str(place + 2)) if place + 1 < len(steps) else session.go("practice")
    step.draw(sandbox)
