"""The pages, and whose menu each is in. The use cases, not this table, decide what anyone may do."""

from typing import NamedTuple

import streamlit as st

from studio.parts import session
from tutor_core.school.accounts import Viewer

_LEARNERS, _STAFF = {"learner", "owner"}, {"teacher", "admin", "owner"}


class _Entry(NamedTuple):
    section: str
    icon: str
    roles: set[str]
    by_link: bool = False
    """Other roles can be sent to it."""


_PAGES = {
    "home": _Entry("Learn", "home", _LEARNERS, by_link=True),
    "practice": _Entry("Learn", "forum", _LEARNERS),
    "notebook": _Entry("Learn", "book_2", _LEARNERS),
    "progress": _Entry("Learn", "trending_up", _LEARNERS, by_link=True),
    "report": _Entry("Learn", "fact_check", set(), by_link=True),
    "classes": _Entry("Teach", "groups", _STAFF),
    "live": _Entry("Teach", "sensors", _STAFF),
    "author": _Entry("Teach", "edit_note", _STAFF),
    "review": _Entry("Teach", "rule", _STAFF),
    "library": _Entry("Teach", "shelves", _STAFF),
    "accounts": _Entry("Set up", "badge", {"admin"}),
    "operations": _Entry("Set up", "monitoring", {"admin", "owner"}),
    "settings": _Entry("Set up", "settings", _LEARNERS | _STAFF),
}


def choose(viewer: Viewer) -> st.Page:
    """Every page is always known, so that a link still leads to its page after signing in."""
    sections: dict[str, list[st.Page]] = {}
    for name, entry in _PAGES.items():
        page = st.Page(
            session.PAGES / f"{name}.py",
            title=name.capitalize(),
            icon=f":material/{entry.icon}:",
            default=name == "home",
            visibility="visible" if viewer.role in entry.roles else "hidden",
        )
        sections.setdefault(entry.section, []).append(page)
    return st.navigation(
        sections, position="hidden" if viewer.role == "visitor" else "sidebar", expanded=True
    )


def run(page: st.Page, viewer: Viewer) -> None:
    entry = _PAGES[page.title.lower()]
    if viewer.role not in entry.roles and not entry.by_link:
        session.go("home")
    page.run()


def is_for_learners(page: st.Page) -> bool:
    return _PAGES[page.title.lower()].section == "Learn"
