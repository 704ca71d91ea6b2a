"""The language of the page that is being drawn."""

import streamlit as st

from tutor_core.learner.profile import Learner
from tutor_core.translation import catalogues
from tutor_core.translation.catalogues import ENGLISH, translations


def preferred(learner: Learner | None) -> str:
    """The visitor's choice in this tab, or else the learner's setting, or else the browser's language."""
    chosen = st.session_state.get("chosen_language") or (learner and learner.language)
    return catalogues.nearest(chosen or st.context.locale)


def choose(code: str | None) -> None:
    st.session_state["chosen_language"] = code


def use(code: str, for_help: str | None = None) -> None:
    """Sets the language until the next full run, so that fragments and callbacks have it too."""
    st.session_state["language"], st.session_state["help_language"] = code, for_help or code


def current() -> str:
    return str(st.session_state.get("language", ENGLISH))


def for_help() -> str:
    """The language in which briefs and corrections are shown as well."""
    return str(st.session_state.get("help_language", ENGLISH))


def picker() -> None:
    """Each language is under its own name, so that someone who reads no English can find theirs."""
    st.session_state["picked"], names = current(), catalogues.languages()
    st.segmented_control(
        _("Language"),
        names,
        format_func=names.__getitem__,
        required=True,
        key="picked",
        on_change=lambda: choose(st.session_state["picked"]),
        label_visibility="collapsed",
    )


def _(message: str, /, **values: object) -> str:
    """The message in the page's language, with its values filled in."""
    told = translations(current()).gettext(message) if message else ""
    return told.format(**values) if values else told


def ngettext(one: str, many: str, count: int, /, **values: object) -> str:
    return translations(current()).ngettext(one, many, count).format(count=count, **values)


def retold(text: str) -> str:
    """English from the core, such as an error or a report's advice, in the page's language."""
    return catalogues.retold(text, current())
