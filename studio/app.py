"""The entry script: the access check, sign-in, then navigation. Every page runs through it."""

import sys
from pathlib import Path

# `streamlit run` puts this folder on the path, but the packages are in its parent.
if (root := str(Path(__file__).resolve().parent.parent)) not in sys.path:
    sys.path.insert(0, root)

import streamlit as st

from studio.parts import (
    demo,
    frame,
    language,
    literal,
    navigation,
    recordings,
    session,
    sign_in_screen,
    solo_access,
    status,
)
from studio.teach import concern_banner
from tutor_core.settings import load_settings
from tutor_core.translation.catalogues import ENGLISH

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
    viewer, me = workspace.viewer, session.me()
    # A teacher's pages are in English, and so is all that a school's staff see.
    own_language = ENGLISH if mode == "school" and viewer.is_staff else language.preferred(me)
    language.use(own_language, me.first_language if me else None)
    page = navigation.choose(viewer, mode)
    if viewer.role == "visitor":
        if known:
            frame.draw("")
            demo.enter() if mode == "demo" else sign_in_screen.screen(workspace)
        st.stop()
    with st.container():  # Always there, so that the page below keeps its place when this empties.
        if mode == "solo":
            session.choose_learner()
        elif mode == "school":
            sign_in_screen.sidebar(workspace)
        elif sandbox := demo.sandbox():
            demo.controls(sandbox, navigation.name_of(page))
        status.draw(workspace)
        if not navigation.is_translated(page, viewer):
            language.use(ENGLISH)
        shown = (
            st.query_params.get(name, "")
            for name in ("attempt", "learner", "draft", "scenario", "assignment", "step")
        )
        frame.draw("/".join([page.url_path, *shown]))
        recordings.keep_only(st.query_params.get("attempt"))
        if viewer.is_staff:
            concern_banner.draw(workspace, but_not=me.id if me and navigation.is_for_learners(page) else None)
    navigation.run(page, viewer)
