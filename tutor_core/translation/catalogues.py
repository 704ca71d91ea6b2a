"""The gettext catalogues in `locales/`. Each file there adds a language."""

import re
from collections.abc import Iterator
from functools import cache
from gettext import GNUTranslations, NullTranslations
from io import BytesIO
from pathlib import Path
from string import Formatter
from typing import NamedTuple

from babel import Locale
from babel.messages import Catalog
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po

ENGLISH = "en"
LOCALES = Path(__file__).with_name("locales")
_SENTENCE_END = r"(?<=[.!?…]) +|\n"
_NUMBERS = ("count", "total", "number")
_MESSAGES = ("skill", "amount", "other_amount")
"""Slots that hold another message. What is in any other, such as a learner's words, stays as it is."""


class _Template(NamedTuple):
    pattern: re.Pattern[str]
    forms: tuple[str, ...]


@cache
def languages() -> dict[str, str]:
    """Each language's own name for itself, by code. English is first."""
    codes = [ENGLISH, *sorted(path.stem for path in LOCALES.glob("*.po"))]
    return {code: (Locale.parse(code).get_display_name() or code).capitalize() for code in codes}


def others() -> dict[str, str]:
    """The English name of each language but English, by code."""
    names = {code: catalogue(code).locale for code in languages() if code != ENGLISH}
    return {code: (locale and locale.english_name) or code for code, locale in names.items()}


def nearest(tag: str | None) -> str:
    """The language for a browser's tag, such as es-MX."""
    code = (tag or "").lower().split("-")[0]
    return code if code in languages() else ENGLISH


@cache
def catalogue(language: str) -> Catalog:
    with (LOCALES / f"{language}.po").open("rb") as file:
        return read_po(file)


@cache
def translations(language: str | None) -> NullTranslations:
    """They are compiled as they are loaded, so that no built file can be out of date."""
    if not language or language == ENGLISH or language not in languages():
        return NullTranslations()
    write_mo(compiled := BytesIO(), catalogue(language))
    return GNUTranslations(BytesIO(compiled.getvalue()))


def retold(text: str, language: str | None) -> str:
    """Translates English whose values are filled in already, such as an error or a stored report's advice.

    It finds the messages that the text was made of. A sentence that is in none of them stays as it is.
    """
    if not (language and isinstance(translations(language), GNUTranslations)):
        return text
    parts, done, start = re.split(f"({_SENTENCE_END})", text), "", 0
    while start < len(parts):
        runs = ((end, "".join(parts[start:end])) for end in range(len(parts), start, -2))
        found = ((end, told) for end, run in runs if (told := _whole(run, language)))
        end, told = next(found, (start + 1, parts[start]))
        done, start = done + told + "".join(parts[end : end + 1]), end + 1
    return done


def _whole(text: str, language: str) -> str | None:
    """The translation, if the text is one message."""
    known = translations(language)
    if text and (told := known.gettext(text)) != text:
        return told
    for pattern, forms in _templates(language):
        if found := pattern.fullmatch(text):
            values = {
                slot: retold(value, language) if slot in _MESSAGES else value
                for slot, value in found.groupdict().items()
            }
            count = int(re.sub(r"\D", "", values.get("count", "")) or 0)
            told = known.ngettext(forms[0], forms[1], count) if len(forms) > 1 else known.gettext(forms[0])
            return told.format(**values)
    return None


@cache
def _templates(language: str) -> list[_Template]:
    """The messages with slots. Those with the most wording are first, since they say most about a text."""
    messages = [(one.id,) if isinstance(one.id, str) else tuple(one.id) for one in catalogue(language)]
    found = [(form, forms) for forms in messages for form in forms if "{" in form]
    found.sort(key=lambda pair: -len(re.sub(r"\{.*?\}", "", pair[0])))
    return [_Template(re.compile("".join(_pieces(form))), forms) for form, forms in found]


def _pieces(message: str) -> Iterator[str]:
    """A pattern for the message. Only a slot at its very end can hold more than a sentence."""
    seen = set()
    for wording, slot, _, _ in Formatter().parse(message):
        yield re.escape(wording)
        if slot in seen:
            yield f"(?P={slot})"
        elif slot in _NUMBERS:
            yield rf"(?P<{slot}>\d[\d,.]{{0,12}})"
        elif slot:
            is_last = message.endswith(f"{{{slot}}}")
            yield f"(?P<{slot}>.+)" if is_last else f"(?P<{slot}>(?:(?!{_SENTENCE_END}).)*?)"
        seen |= {slot} if slot else set()
