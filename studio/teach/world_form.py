"""The review form's tables for a world. Each row is one variable, action, rule, event or ending."""

import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any, Literal, get_args, get_origin

import streamlit as st
from pydantic import BaseModel

from tutor_core.errors import RehearseError
from tutor_core.scenario.world import Action, Ending, Happening, Rule, Variable, World

Row = dict[str, Any]
_TABLES: dict[str, tuple[type[BaseModel], str]] = {
    "state": (Variable, "A variable with a label is shown to the learner."),
    "actions": (Action, "A line that means what the label and the example line say takes the action."),
    "rules": (Rule, "Of an action's rules, the first that holds is used."),
    "events": (Happening, "One with no condition happens only when a teacher sends it."),
    "endings": (Ending, "The first that holds ends the scene."),
}
_LISTS = ("when", "do", "words", "options")


def draw(world: World, key: str) -> dict[str, object]:
    st.caption(
        "Write conditions like `offer >= 15; not deal` and effects like `interest += 1`, with `;` between two."
    )
    edited: dict[str, object] = {}
    for name, (shape, note) in _TABLES.items():
        st.markdown(f"**{name.capitalize()}.** {note}")
        edited[name] = table(shape, getattr(world, name), f"{key}/world/{name}")
    return edited


def table(shape: type[BaseModel], parts: Mapping[str, BaseModel] | Sequence[BaseModel], key: str) -> object:
    """Parts that have names get a column for them."""
    named = isinstance(parts, Mapping)
    pairs = parts.items() if isinstance(parts, Mapping) else [("", part) for part in parts]
    columns = {"name": st.column_config.TextColumn()} if named else {}
    columns |= {field: _column(info.annotation) for field, info in shape.model_fields.items()}
    rows = [({"name": name} if named else {}) | _cells(part) for name, part in pairs]
    blank = {
        field: False if getattr(shape.model_fields.get(field), "annotation", None) is bool else ""
        for field in columns
    }
    typed = st.data_editor(rows or [blank], column_config=columns, num_rows="dynamic", key=key)
    filled = [fields for row in typed if (fields := _fields(row))]
    if not named:
        return filled
    if len(by_name := {fields.pop("name", ""): fields for fields in filled}) < len(filled):
        raise RehearseError("Two rows of one table have the same name.")
    return by_name


def _column(kind: object) -> Any:
    if get_origin(kind) is Literal:
        return st.column_config.SelectboxColumn(options=get_args(kind))
    return st.column_config.CheckboxColumn() if kind is bool else st.column_config.TextColumn()


def _cells(part: BaseModel) -> Row:
    cells = {}
    for field, value in part:
        if field in _LISTS:
            value = "; ".join(value)
        elif field != "once" and not isinstance(value, str):
            value = "" if value is None else json.dumps(value).removesuffix(".0")
        cells[field] = value
    return cells


def _fields(row: Row) -> Row:
    """An empty cell leaves its field at the default."""
    fields: Row = {
        field: cell for field, cell in row.items() if cell is True or (isinstance(cell, str) and cell.strip())
    }
    for field in fields.keys() & _LISTS:
        fields[field] = [item.strip() for item in fields[field].replace("；", ";").split(";") if item.strip()]
    if "start" in fields and fields.get("type") not in ("choice", "claim"):
        with suppress(ValueError):  # Left as text, it is refused with the field's name.
            fields["start"] = json.loads(fields["start"].lower())
    return fields
