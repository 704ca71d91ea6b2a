"""Pick a scenario, or go on with a conversation."""

import streamlit as st

from studio.learn import practice_screens
from studio.parts import session

workspace, learner = session.workspace(), session.me() or session.go("classes")


if "attempt" in st.query_params:
    practice_screens.play(workspace, learner.id, st.query_params["attempt"])
else:
    practice_screens.choose(workspace, learner)
