"""The kinds of field that a scenario is made of."""

import re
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


Slug = Annotated[str, AfterValidator(_slug)]
Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=600)]
Texts = Annotated[tuple[Text, ...], Field(max_length=30)]
AnyCaseBand = Annotated[Band, BeforeValidator(lambda v: v.strip().upper() if isinstance(v, str) else v)]
