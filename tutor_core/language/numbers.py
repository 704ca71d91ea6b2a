"""The numbers in a text, whether they are written in digits or in words."""

import re

from text_to_num import alpha2digit

from tutor_core.language.words import plain

_FIGURE = re.compile(r"\d+(?:[.:]\d+)?")
_PADDING = re.compile(r"(?<=\d),(?=\d{3})|[.:]00\b")
# In digits, "2 million" is "2 1000000".
_AMOUNT = re.compile(r"(\d{1,12}(?:\.\d+)?)(?: (1(?:000){1,2})\b|( ?k)\b)?")


def in_digits(text: str) -> str:
    """The text in lower case, with "twenty-five" as "25"."""
    return str(alpha2digit(plain(text), "en", threshold=0))


def figures(text: str) -> list[str]:
    """The numbers and times in order, each in one form: "nine", "9.00" and "9:00" are all "9"."""
    return _FIGURE.findall(_PADDING.sub("", in_digits(text)))


def amounts(text: str) -> list[float]:
    """The different amounts in order. "$1,500", "1.5k" and "1.5 thousand" are the same one."""
    found = _AMOUNT.findall(_PADDING.sub("", in_digits(text)))
    return [*dict.fromkeys(float(figure) * float(scale or (1000 if k else 1)) for figure, scale, k in found)]
