"""The entry script: the access check, sign-in, then navigation. Every page runs through it."""

import sys
from pathlib import Path

# `streamlit run` puts this folder on the path, but the packages are in its parent.
if (root := str(Path(__file__).resolve().parent.parent)) not in sys.path:
    sys.path.insert(0, root)

import streamlit as st

from studio.parts import demo, literal, navigation, session, sign_in_screen, solo_access, status, widgets
from studio.teach import concern_banner
from tutor_core.settings import load_settings

HERE = Path(__file__).parent
st.set_page_config(page_icon=HERE / "icon.svg", layout="wide", initial_sidebar_state=230)
st.html(HERE / "style.css")
with literal.errors_shown():
    mode = load_settings().mode
    if mode == "solo" and (
        refusal := solo_access.refusal(st.get_option("server.address"), st.context.headers)
    ):
        literal.notice(refusal, "error")
        st.stop()
    st.logo(HERE / "logo.svg", icon_image=HERE / "icon.svg", size="large")
    known = mode == "solo" or sign_in_screen.keep_token()
    workspace = session.workspace()
    page = navigation.choose(workspace.viewer)
    if workspace.viewer.role == "visitor":
        if known:
            demo.enter() if mode == "demo" else sign_in_screen.screen(workspace)
        st.stop()
    with st.container():  # Always there, so that the page below keeps its place when this empties.
        if mode == "solo":
            session.choose_learner()
        elif mode == "school":
            sign_in_screen.sidebar(workspace)
        elif sandbox := demo.sandbox():
            demo.controls(sandbox)
        shown = (
            st.query_params.get(name, "")
            for name in ("attempt", "learner", "draft", "scenario", "assignment")
        )
        widgets.after_a_step("/".join([page.title, *shown]))
        status.draw(workspace)
        if workspace.viewer.is_staff:
            me = session.me() if navigation.is_for_learners(page) else None
            concern_banner.draw(workspace, but_not=me.id if me else None)
    navigation.run(page, workspace.viewer)
