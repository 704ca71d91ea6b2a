"""Fragments and callbacks. They run between full runs of a page, when their visitor may have lost access."""

from collections.abc import Callable
from functools import wraps
from typing import NoReturn, ParamSpec

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from studio.parts import literal, session
from studio.parts.language import retold
from tutor_core.errors import RehearseError
from tutor_core.use_cases.permissions import Forbidden

Arguments = ParamSpec("Arguments")


def fragment(
    run_every: float | None = None,
) -> Callable[[Callable[Arguments, None]], Callable[Arguments, None]]:
    """Like `st.fragment`, but it shows errors, and runs the whole page again once access is lost."""

    def decorate(draw: Callable[Arguments, None]) -> Callable[Arguments, None]:
        @wraps(draw)
        def checked(*arguments: Arguments.args, **named: Arguments.kwargs) -> None:
            if session.workspace().viewer.role == "visitor":
                st.rerun()
            with literal.errors_shown():
                try:
                    draw(*arguments, **named)
                except Forbidden:
                    if _in_fragment_run():
                        st.rerun()
                    raise

        return st.fragment(checked, run_every=run_every)

    return decorate


def callback(act: Callable[Arguments, object]) -> Callable[Arguments, None]:
    """For `on_click` and `on_change`: a refusal becomes a toast, and the page still runs."""

    def checked(*arguments: Arguments.args, **named: Arguments.kwargs) -> None:
        try:
            act(*arguments, **named)
        except RehearseError as error:
            st.toast(literal.label(retold(str(error))))

    return checked


def run_again() -> NoReturn:
    """Runs again what is running now: only the fragment, if this is a fragment's own run."""
    st.rerun("fragment" if _in_fragment_run() else "app")


def _in_fragment_run() -> bool:
    """In a full run, running again would be refused again, for ever."""
    context = get_script_run_ctx()
    return bool(context and context.fragment_ids_this_run)
