"""What every page starts from: the workspace, the learner, and the way to other pages."""

from datetime import UTC, datetime
from pathlib import Path
from typing import NoReturn
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import streamlit as st

from tutor_core import learners
from tutor_core.learner.profile import Learner
from tutor_core.settings import CHECKOUT, load_settings
from tutor_core.workspace import Workspace

PAGES = CHECKOUT / "pages" if CHECKOUT else Path(__file__).parent / "_pages"


@st.cache_resource(show_spinner=False, on_release=lambda opened: opened.local.close())
def workspace() -> Workspace:
    opened = Workspace(load_settings())
    opened.prepare()
    return opened


def learner() -> Learner:
    """The address holds the choice too, since a refresh empties the session."""
    first = learners.first(workspace())
    wanted = st.session_state.get("learner") or st.query_params.get("learner")
    return next((one for one in learners.everyone(workspace()) if one.id == wanted), first)


def choose_learner() -> None:
    """Drawn only when the command line has added more learners than one."""
    current, everyone = learner(), {one.id: one.name for one in learners.everyone(workspace())}
    if len(everyone) > 1:
        st.session_state.setdefault("learner", current.id)
        st.sidebar.selectbox(
            "Learner",
            everyone,
            format_func=everyone.__getitem__,
            key="learner",
            on_change=st.query_params.clear,
        )
        st.query_params["learner"] = current.id


def go(page: str, **params: str) -> NoReturn:
    st.switch_page(PAGES / f"{page}.py", query_params=params)


def local(moment: datetime) -> datetime:
    try:
        return moment.astimezone(ZoneInfo(st.context.timezone or "UTC"))
    except (ZoneInfoNotFoundError, ValueError):
        return moment.astimezone(UTC)


def when(moment: datetime) -> str:
    here = local(moment)
    return f"{here.day} {here:%b %Y, %H:%M}"
