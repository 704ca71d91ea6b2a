"""What every page starts from: the workspace as this visitor may use it, the learner, and the way to other pages."""

from datetime import UTC, datetime, tzinfo
from typing import NoReturn
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import streamlit as st
from babel.dates import format_skeleton

from studio.parts import demo, language, server
from studio.parts.language import _
from tutor_core.learner.profile import Learner, labels
from tutor_core.school.accounts import VISITOR
from tutor_core.translation.catalogues import ENGLISH
from tutor_core.use_cases import learners
from tutor_core.use_cases.classes import sign_in
from tutor_core.use_cases.workspace import Workspace

PAGES = server.PAGES


def workspace() -> Workspace:
    """The workspace as this visitor may use it. It stops allowing anything when their sign-in ends."""
    shared = server.shared()
    if shared.settings.mode == "solo":
        return shared
    if shared.settings.mode == "demo":
        return own.workspace if (own := demo.sandbox()) else shared.seen_by(VISITOR)
    return sign_in.workspace_for(shared, st.session_state.get("token") or "")


def me() -> Learner | None:
    """The learner at the keyboard. Teachers and admins have none."""
    seen = workspace()
    if seen.viewer.role == "owner":
        wanted = st.session_state.get("as") or st.query_params.get("as")
        return next((one for one in _alone(seen) if one.id == wanted), None) or learners.first(seen)
    return learners.get(seen, seen.viewer.id) if seen.viewer.role == "learner" else None


def learner() -> Learner:
    """Whom the page is about: the learner in the address, or else the one at the keyboard."""
    if wanted := st.query_params.get("learner"):
        return learners.get(workspace(), wanted)
    return me() or go("classes")


def is_me(one: Learner) -> bool:
    own = me()
    return own is not None and own.id == one.id


def choose_learner() -> None:
    """In solo mode, once the command line has added more learners. The address keeps the choice."""
    current, names = me(), labels(_alone(workspace()))
    if current and len(names) > 1:
        st.session_state.setdefault("as", current.id)
        st.sidebar.selectbox(
            _("Learner"), names, format_func=names.__getitem__, key="as", on_change=st.query_params.clear
        )
        st.query_params["as"] = current.id


def go(page: str, **params: str) -> NoReturn:
    st.switch_page(PAGES / f"{page}.py", query_params=params)


def back_to(page: str, label: str, class_id: str | None = None) -> None:
    params = {"class": class_id} if class_id else None
    st.page_link(PAGES / f"{page}.py", label=label, icon=":material/arrow_back:", query_params=params)


def zone() -> tzinfo:
    try:
        return ZoneInfo(st.context.timezone or "UTC")
    except (ZoneInfoNotFoundError, ValueError):
        return UTC


def local(moment: datetime) -> datetime:
    return moment.astimezone(zone())


def locale() -> str:
    """For dates. In English the day comes first, as most learners expect."""
    return "en_GB" if language.current() == ENGLISH else language.current()


def when(moment: datetime) -> str:
    return f"{_date('yMMMd', moment)}, {local(moment):%H:%M}"


def day(moment: datetime) -> str:
    return _date("MMMEd", moment)


def _date(skeleton: str, moment: datetime) -> str:
    return format_skeleton(skeleton, moment, zone(), locale=locale())


def _alone(seen: Workspace) -> list[Learner]:
    return [one for one in learners.everyone(seen) if not one.class_id]
