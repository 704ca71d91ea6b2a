"""Finding a person's name in free text."""

import re
import unicodedata

from lemminflect import getAllLemmas

from tutor_core.language.words import frequency

# In JSON, a word at the start of a line comes straight after the n of \n.
_START, _END = r"(?:(?<![A-Za-z])|(?<=\\[nt]))", r"(?![A-Za-z])"
_EVERYDAY = 5.4
_NAMING, _BEING = r"(?<=name is )|(?<=name['’]s )|(?<=call me )", r"(?<=['’]m )|(?<=\bam )|(?<=\bim )"


def name_patterns(name: str) -> list[str]:
    """Patterns that match the whole name, then each part of it, with and without its accents."""
    patterns = []
    for spelling in dict.fromkeys([unicodedata.normalize("NFC", name), _unaccented(name)]):
        parts = re.findall(r"[^\W\d_]+", spelling)
        if parts and parts != [spelling]:
            patterns.append(f"(?i:{' ?'.join(map(re.escape, spelling.split()))})")
        patterns += [_part(part) for part in parts if len(part) > 1]
    return [f"{_START}(?:{pattern}){_END}" for pattern in dict.fromkeys(patterns)]


def _part(part: str) -> str:
    """A pattern for one part of a name. One that is also a word, like "Will", must read as a name."""
    kinds, everyday = getAllLemmas(part.lower()), frequency(part.lower()) > _EVERYDAY
    if not (kinds or everyday):
        return f"(?i:{part})"
    capital = f"(?:{part.capitalize()}|{part.upper()})"
    introduced = _NAMING if everyday or "ADJ" in kinds else f"{_NAMING}|{_BEING}"
    if everyday:  # Inside a sentence but not in a date, or with no word after it.
        capital = rf"(?<=[a-z,] )(?<!\bin )(?<!\bof ){capital}(?! \d)|(?<!\w ){capital}(?! \w)"
    return f"{capital}|(?i:(?:{introduced}){part})"


def _unaccented(name: str) -> str:
    return unicodedata.normalize("NFC", re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", name)))
