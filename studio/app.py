"""The entry script: the access check, then navigation. Every page runs through it."""

import sys
from pathlib import Path

# `streamlit run` puts this folder on the path, but the packages are in its parent.
if (root := str(Path(__file__).resolve().parent.parent)) not in sys.path:
    sys.path.insert(0, root)

import streamlit as st

from studio import access, literal, session
from studio.widgets import status
from tutor_core.settings import load_settings


def page(name: str, icon: str) -> st.Page:
    path, default = session.PAGES / f"{name}.py", name == "practice"
    return st.Page(path, title=name.capitalize(), icon=f":material/{icon}:", default=default)


st.set_page_config(page_icon=Path(__file__).with_name("icon.svg"), layout="wide")
st.html(Path(__file__).with_name("style.css"))
with literal.errors_shown():
    if refusal := access.refusal(load_settings().mode, st.get_option("server.address"), st.context.headers):
        literal.notice(refusal, "error")
        st.stop()
    st.logo(
        Path(__file__).with_name("logo.svg"), icon_image=Path(__file__).with_name("icon.svg"), size="large"
    )
    chosen = st.navigation(
        {
            "Learn": [
                page("practice", "forum"),
                page("report", "fact_check"),
                page("progress", "trending_up"),
            ],
            "Teach": [page("author", "edit_note"), page("review", "rule"), page("library", "shelves")],
            "Set up": [page("settings", "settings")],
        }
    )
    session.choose_learner()
    with st.container():  # Always there, so that the page below keeps its place when this empties.
        status.draw(session.workspace())
    chosen.run()
