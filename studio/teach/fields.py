"""The small controls that the scenario editor is made of."""

from collections.abc import Iterable, Iterator, Mapping

import streamlit as st

from tutor_core.errors import RehearseError
from tutor_core.records import new_id


def line(label: str, value: str | None, key: str) -> str:
    return (st.text_input(label, value or "", key=key) or "").strip()


def lines(label: str, values: Iterable[str], key: str) -> list[str]:
    typed = st.text_area(f"{label}, one on each line", "\n".join(values), key=key, height="content") or ""
    return [one.strip() for one in typed.splitlines() if one.strip()]


def pairs(label: str, form: str, table: Mapping[str, str], key: str) -> list[str]:
    return lines(f"{label}, as {form}", (f"{left} = {right}" for left, right in table.items()), key)


def as_table(typed: Iterable[str]) -> dict[str, str]:
    """The table that `pairs` gave. Call it once the whole form is drawn, since it may raise."""
    parts = [one.partition("=") for one in typed]
    if stray := [left for left, sign, _ in parts if not sign]:
        raise RehearseError(f"This glossary or translation line needs an = sign: {stray[0]}")
    return {left.strip(): right.strip() for left, _, right in parts}


def cards(noun: str, start: Iterable[str], key: str) -> Iterator[str]:
    """Draws a card for each item, which can be moved or removed, and a button for one more.

    Inside each card it yields the text that the item started with, or an id if it is new.
    """
    order: list[str] = st.session_state.setdefault(f"{key}/order", [*dict.fromkeys(start)])

    def move_up(item: str) -> None:
        if item in order and (at := order.index(item)):
            order.insert(at - 1, order.pop(at))

    def remove(item: str) -> None:
        if item in order:
            order.remove(item)

    for place, item in enumerate(order):
        with st.container(border=True, gap="xsmall"):
            yield item
            with st.container(horizontal=True):
                st.button(
                    "Move up",
                    f"{key}/up/{item}",
                    on_click=move_up,
                    args=(item,),
                    type="tertiary",
                    disabled=not place,
                )
                st.button("Remove", f"{key}/remove/{item}", on_click=remove, args=(item,), type="tertiary")
    st.button(f"Add a {noun}", f"{key}/add", on_click=lambda: order.append(new_id()), icon=":material/add:")
