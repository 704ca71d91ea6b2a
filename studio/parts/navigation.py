"""The pages, and whose menu each is in. The use cases, not this table, decide what anyone may do."""

from typing import NamedTuple

import streamlit as st

from studio.parts import session
from studio.parts.language import _
from tutor_core.school.accounts import Viewer
from tutor_core.translation import N_

_LEARNERS, _STAFF = {"learner", "owner"}, {"teacher", "admin", "owner"}


_LEARN, _TEACH, _SET_UP = N_("Learn"), N_("Teach"), N_("Set up")


class _Entry(NamedTuple):
    title: str
    section: str
    icon: str
    roles: set[str]
    by_link: bool = False
    """Other roles can be sent to it."""


_PAGES = {
    "home": _Entry(N_("Home"), _LEARN, "home", _LEARNERS, by_link=True),
    "practice": _Entry(N_("Practice"), _LEARN, "forum", _LEARNERS),
    "notebook": _Entry(N_("Notebook"), _LEARN, "book_2", _LEARNERS),
    "progress": _Entry(N_("Progress"), _LEARN, "trending_up", _LEARNERS, by_link=True),
    "report": _Entry(N_("Report"), _LEARN, "fact_check", set(), by_link=True),
    "classes": _Entry(N_("Classes"), _TEACH, "groups", _STAFF),
    "live": _Entry(N_("Live"), _TEACH, "sensors", _STAFF),
    "author": _Entry(N_("Author"), _TEACH, "edit_note", _STAFF),
    "review": _Entry(N_("Review"), _TEACH, "rule", _STAFF),
    "library": _Entry(N_("Library"), _TEACH, "shelves", _STAFF),
    "courses": _Entry(N_("Courses"), _TEACH, "route", _STAFF),
    "school": _Entry(N_("School"), _SET_UP, "school", {"admin", "owner"}),
    "accounts": _Entry(N_("Accounts"), _SET_UP, "badge", {"admin"}),
    "operations": _Entry(N_("Operations"), _SET_UP, "monitoring", {"admin", "owner"}),
    "settings": _Entry(N_("Settings"), _SET_UP, "settings", _LEARNERS | _STAFF),
    "tour": _Entry(N_("Tour"), _SET_UP, "tour", _LEARNERS | _STAFF),
}


def choose(viewer: Viewer, mode: str) -> st.Page:
    """Every page is always known, so that a link still leads to its page after signing in."""
    sections: dict[str, list[st.Page]] = {}
    for name, entry in _PAGES.items():
        is_listed = viewer.role in entry.roles and (name != "tour" or mode == "demo")
        page = st.Page(
            session.PAGES / f"{name}.py",
            title=_(entry.title),
            icon=f":material/{entry.icon}:",
            default=name == "home",
            visibility="visible" if is_listed else "hidden",
        )
        sections.setdefault(_(entry.section), []).append(page)
    return st.navigation(
        sections, position="hidden" if viewer.role == "visitor" else "sidebar", expanded=True
    )


def run(page: st.Page, viewer: Viewer) -> None:
    entry = _PAGES[name_of(page)]
    if viewer.role not in entry.roles and not entry.by_link:
        session.go("home")
    page.run()


def name_of(page: st.Page) -> str:
    return page.url_path or "home"


def is_for_learners(page: st.Page) -> bool:
    return _PAGES[name_of(page)].section == _LEARN


def is_translated(page: st.Page, viewer: Viewer) -> bool:
    is_learners = is_for_learners(page) or name_of(page) == "settings"
    return name_of(page) == "tour" or (
        is_learners and viewer.role in _LEARNERS and "learner" not in st.query_params
    )
