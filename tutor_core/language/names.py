"""Finding a person's name in free text."""

import re
import unicodedata
from collections.abc import Sequence

from lemminflect import getAllLemmas

from tutor_core.language.words import frequency

# In JSON, a word at the start of a line comes straight after the n of \n.
_START, _END = r"(?:(?<![A-Za-z])|(?<=\\[nt]))", r"(?![A-Za-z])"
_EVERYDAY, _WELL_KNOWN = 5.4, 4.3
_TITLES = ("Mr", "Ms", "Mrs", "Miss", "Dr")
_TITLED = "|".join(rf"(?<=\b{title}{stop} )" for title in _TITLES for stop in ("", r"\."))
_NAMING, _BEING = r"(?<=name is )|(?<=name['’]s )|(?<=call me )", r"(?<=['’]m )|(?<=\bam )|(?<=\bim )"


def name_patterns(name: str, for_good: bool = False) -> list[str]:
    """Patterns that match the whole name, then each part of it, with and without its accents.

    Where a match is removed `for_good`, a surname that is also a word or well known needs a title, so that
    "Central Park" and "New York" stay.
    """
    patterns = []
    for spelling in dict.fromkeys([unicodedata.normalize("NFC", name), _unaccented(name)]):
        parts = re.findall(r"[^\W\d_]+", spelling)
        if parts and parts != [spelling]:
            patterns.append(f"(?i:{' ?'.join(map(re.escape, spelling.split()))})")
            patterns += [f"(?i:{',? '.join(reversed(parts))})"] * for_good
        patterns += [
            _part(part, for_good and place > 0)
            for place, part in enumerate(parts)
            if len(part) > 1 and part not in _TITLES
        ]
    return [f"{_START}(?:{pattern}){_END}" for pattern in dict.fromkeys(patterns)]


def named_in(text: str, names: Sequence[str]) -> list[str]:
    """The names that may be in the text. It is much quicker than trying a whole class's patterns."""
    said = _unaccented(text).casefold()
    return [
        name
        for name in names
        if any(part in said for part in re.findall(r"[^\W\d_]+", _unaccented(name).casefold()))
    ]


def _part(part: str, is_surname: bool) -> str:
    """A pattern for one part of a name. One that is also a word, like "Will", must read as a name."""
    kinds, everyday = getAllLemmas(part.lower()), frequency(part.lower()) > _EVERYDAY
    needs_title = is_surname and (kinds or frequency(part.lower()) > _WELL_KNOWN)
    if not (kinds or everyday or needs_title):
        return f"(?i:{part})"
    capital = f"(?:{part.capitalize()}|{part.upper()})"
    introduced = _NAMING if everyday or "ADJ" in kinds else f"{_NAMING}|{_BEING}"
    if needs_title:
        capital = f"(?:{_TITLED}){capital}"
    elif everyday:  # Inside a sentence but not in a date, or with no word after it.
        capital = rf"(?<=[a-z,] )(?<!\bin )(?<!\bof ){capital}(?! \d)|(?<!\w ){capital}(?! \w)"
    return f"{capital}|(?i:(?:{introduced}){part})"


def _unaccented(name: str) -> str:
    return unicodedata.normalize("NFC", re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", name)))
