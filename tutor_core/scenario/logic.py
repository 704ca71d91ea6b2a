"""The little language of a world: conditions such as "offer >= 15" and effects such as "interest += 1"."""

import operator
import re
from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache
from typing import Annotated, Any, NamedTuple

from pydantic import AfterValidator, Field

Value = bool | float | str
State = Mapping[str, Value]
NAME = r"[a-z][a-z0-9_]{0,39}"
COUNTERS = ("turn", "stalled", "goals")
"""Every world has these: the lines said, the lines since anything happened, and the objectives met."""

_NUMBER = r"-?\d{1,12}(?:\.\d{1,4})?"
_OPERAND = rf"{_NUMBER}|\w[\w' .-]{{0,59}}"
_CONDITION = re.compile(rf"(not )?({NAME})|({NAME}) ?(==|!=|<=|>=|<|>) ?({_OPERAND})")
_EFFECT = re.compile(rf"claim ({NAME})(?: with ({_OPERAND}))?|({NAME}) ?(\+=|-=|=) ?({_OPERAND})")
_PLACEHOLDER = re.compile(rf"\{{({NAME})\}}")
_COMPARE: dict[str, Callable[[Any, Any], bool]] = {
    "==": operator.eq,
    "!=": operator.ne,
    "<=": operator.le,
    ">=": operator.ge,
    "<": operator.lt,
    ">": operator.gt,
    "is": lambda value, wanted: bool(value) == wanted,
}


class Term(NamedTuple):
    """One parsed condition or effect."""

    name: str
    op: str
    operand: str
    """A number, true or false, another variable, or a word."""

    def value(self, state: State) -> Value:
        if re.fullmatch(_NUMBER, self.operand):
            return float(self.operand)
        return {"true": True, "false": False}.get(self.operand, state.get(self.operand, self.operand))

    def holds(self, state: State) -> bool:
        return _COMPARE[self.op](state[self.name], self.value(state))


@lru_cache(maxsize=4096)
def condition(text: str) -> Term:
    """Parses a condition such as "offer >= 15" or "not deal". Raises ValueError if it is not one."""
    if not (found := _CONDITION.fullmatch(" ".join(text.split()))):
        raise ValueError(f"{text[:60]!r} is not a condition. Write it like offer >= 15, deal or not deal")
    return Term(found[2], "is", "false" if found[1] else "true") if found[2] else Term(*found.groups()[2:])


@lru_cache(maxsize=4096)
def effect(text: str) -> Term:
    """Parses an effect such as "interest += 1" or "claim room". Raises ValueError if it is not one."""
    if not (found := _EFFECT.fullmatch(" ".join(text.split()))):
        raise ValueError(
            f"{text[:60]!r} is not an effect. Write it like interest += 1, deal = true or claim room"
        )
    return Term(found[1], "claim", found[2] or "0") if found[1] else Term(*found.groups()[2:])


def holds(conditions: Iterable[str], state: State) -> bool:
    return all(condition(text).holds(state) for text in conditions)


def placeholders(text: str) -> list[str]:
    return _PLACEHOLDER.findall(text)


def filled(text: str, state: State) -> str:
    """The text with each {variable} replaced by its value."""
    return _PLACEHOLDER.sub(lambda found: shown(state.get(found[1], found[0])), text)


def shown(value: Value) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return value or "nobody" if isinstance(value, str) else f"{value:,.2f}".removesuffix(".00")


def _parsed(parse: Callable[[str], Term]) -> AfterValidator:
    return AfterValidator(lambda text: parse(text) and text)


Conditions = Annotated[tuple[Annotated[str, _parsed(condition)], ...], Field(max_length=10)]
Effects = Annotated[tuple[Annotated[str, _parsed(effect)], ...], Field(max_length=10)]
