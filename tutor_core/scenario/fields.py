"""The kinds of field that a scenario is made of."""

import itertools
import re
from collections.abc import Container
from typing import Annotated

from pydantic import AfterValidator, BeforeValidator, Field, StringConstraints

from tutor_core.language.cefr import Band


def _slug(text: str) -> str:
    if not re.fullmatch(r"[a-z0-9][a-z0-9_-]{0,63}", text):
        raise ValueError("an id is 1 to 64 small letters, digits, _ or -, such as lost_bag")
    return text


def slug_of(title: str) -> str:
    """Makes a scenario id from a title."""
    return "_".join(re.findall(r"[a-z0-9]+", title.lower().replace("'", "")))[:40].strip("_") or "scenario"


def free_slug(wanted: str, taken: Container[str]) -> str:
    """The id itself, or else the id with the first number that makes it new."""
    ids = itertools.chain([wanted], (f"{wanted[:58]}_{number}" for number in itertools.count(2)))
    return next(candidate for candidate in ids if candidate not in taken)


Slug = Annotated[str, AfterValidator(_slug)]
Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=600)]
Texts = Annotated[tuple[Text, ...], Field(max_length=30)]
AnyCaseBand = Annotated[Band, BeforeValidator(lambda v: v.strip().upper() if isinstance(v, str) else v)]
