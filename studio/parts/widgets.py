"""Controls that never surprise: a box that chooses by id, a button that asks first, a form that acts once."""

from collections.abc import Callable, Mapping
from datetime import date

import streamlit as st

from studio.parts import literal
from studio.parts.language import _
from tutor_core.errors import RehearseError


def choose(label: str, names: Mapping[str, str], key: str, first: str | None = None, width: int = 340) -> str:
    """A box that keeps its choice through a rename, and a visit to another page. Returns the id."""
    held = st.session_state.get(f"chosen/{key}", first)
    return _box(label, names, key, held, lambda one: st.session_state.update({f"chosen/{key}": one}), width)


def choose_in_address(label: str, names: Mapping[str, str], parameter: str, width: int = 340) -> str:
    """A box whose choice is the address's, so that a link and Back both work. Returns the id."""

    def keep(one: str) -> None:
        st.query_params.from_dict({parameter: one})

    return _box(label, names, parameter, st.query_params.get(parameter), keep, width)


def _box(
    label: str, names: Mapping[str, str], key: str, held: str | None, keep: Callable[[str], None], width: int
) -> str:
    # The browser sends back the label, so the box must be a new one whenever a label changes.
    widget = f"box/{key}/{hash((*names.items(),))}"
    st.session_state[widget] = chosen = held if held is not None and held in names else next(iter(names))
    st.selectbox(
        label,
        names,
        format_func=names.__getitem__,
        key=widget,
        width=width,
        on_change=lambda: keep(st.session_state[widget]),
    )
    return chosen


def confirmed(action: str, warning: str, key: str, icon: str = "delete") -> bool:
    """A button that asks first. It closes once it is pressed, so a second click does nothing."""
    name = f"sure/{key}/{action}"
    with st.popover(action, icon=f":material/{icon}:", key=fresh(name)):
        literal.text(warning)
        if pressed := st.button(
            _("Yes, {action}", action=action[0].lower() + action[1:]),
            key=f"yes/{fresh(name)}",
            type="primary",
        ):
            used(name)
    return pressed


def fresh(name: str) -> str:
    """A key that changes after `used`. What is drawn with it then starts empty, and ignores a late click."""
    return f"{name}/{st.session_state.get(f'uses/{name}', 0)}"


def used(name: str) -> None:
    st.session_state[f"uses/{name}"] = st.session_state.get(f"uses/{name}", 0) + 1


def day(label: str, value: date, key: str) -> date | None:
    """A date with no limits. With them, a date outside turns red, and the form goes on with the old one."""
    return st.date_input(label, value, date.min, date.max, key=key, width=150, required=True)


def given(value: date | None) -> date:
    if value is None or not 2000 <= value.year <= 2100:
        raise RehearseError("Fill in the date, with all of its year.")
    return value


def done(message: str) -> None:
    """Runs the page again, and then says what happened."""
    st.session_state["done"] = message
    st.rerun()
