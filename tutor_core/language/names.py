"""Finding a person's name in free text."""

import re

from tutor_core.language.words import frequency, word_level

_EVERYDAY = 4.5


def name_patterns(name: str) -> list[str]:
    """The whole name, then each part of it. A part that is also a word counts only where it reads as a name."""
    parts = [part for part in re.findall(r"[^\W\d_]+", name) if len(part) > 1]
    patterns = [f"(?i:{re.escape(name)})"] if len(name.split()) > 1 else []
    for part in parts:
        if word_level(part.lower()) and frequency(part.lower()) > _EVERYDAY:  # Will, May, Long.
            patterns += [rf"(?:(?<=['’]m )|(?<=\bam )|(?<=name is )|(?<=call me )){part.capitalize()}"]
        else:
            patterns += [part.capitalize() if word_level(part.lower()) else f"(?i:{part})"]
    return [rf"(?<![A-Za-z])(?:{pattern})(?![A-Za-z])" for pattern in patterns]
