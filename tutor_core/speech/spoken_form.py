"""Which words of a line are said aloud, sentence by sentence."""

import re
from collections.abc import Sequence

from tutor_core.language.words import sentences

_LINK = re.compile(r"!?\[([^]\n]*)\]\([^)\n]*\)")
_ADDRESS = re.compile(r"(?:https?://|www\.)\S*[^\s.,!?]")
_MARKED = r"\*[^*\n]{1,120}\*|\([^)\n]{1,120}\)|\[[^]\n]{1,120}\]"
# Between sentences, a marked phrase is a stage direction. Inside one, it is only stressed.
_DIRECTION = re.compile(rf"(?:^|(?<=[.!?]))(?:\s*(?:{_MARKED}))+(?=\s*(?:$|[\"“A-Z\d]))", re.MULTILINE)
_GESTURE = re.compile(
    r"\*(?:smil|laugh|nod|sigh|grin|wink|wav|shrug|chuckl|frown|paus|cough)e?s\b[^*\n]{0,80}\*"
)
_UNSAID = re.compile(r"</?[a-zA-Z][^>\n]*>|:[a-z_]+:|[^\n -~\u00a1-\u024f\u2013-\u2026€]|[*_#`~|<>{}\[\]\\^]")
_MONEY = re.compile(
    r"([$£€¥])\s?(\d{1,3}(?:,\d{3})+|\d+)(?:\.(\d+))?(?:\s?(k|m|thousand|million|billion)\b)?", re.I
)
_UNITS = {"$": ("dollar", "dollars"), "£": ("pound", "pounds"), "€": ("euro", "euros"), "¥": ("yuan", "yuan")}
_SCALES = {"k": "thousand", "m": "million"}
_CLOCK = re.compile(r"\b0?(\d\d?):(\d\d)\b(\s?[ap]\.?m\b)?", re.IGNORECASE)
_LONGEST = 300
"""In characters. Piper's time and memory grow faster than a sentence does."""


def aloud(text: str, private: Sequence[str] = ()) -> list[str]:
    """Splits a line into the sentences to read aloud.

    What the `private` patterns match is left out, since a stand-in could not be swapped back in sound.
    """
    # Both before and after: tidying can break up a name or an address, and can uncover one.
    text = _without(sayable(_without(text, private)), private)
    return [
        piece.strip()
        for sentence in sentences(in_words(text))
        for piece in re.findall(rf"\S.{{0,{_LONGEST}}}(?= |$)", _tidy(sentence))
        if any(map(str.isalnum, piece))
    ]


def sayable(text: str) -> str:
    """The text without markup, stage directions, emoji, links or scripts that the voice cannot read."""
    text = _ADDRESS.sub("", _LINK.sub(r"\1", text)).replace("**", "")
    return _UNSAID.sub(" ", _GESTURE.sub(" ", _DIRECTION.sub(" ", text)))


def in_words(text: str) -> str:
    """Rewrites prices and clock times as people say them.

    Piper would read "$5" as "dollar five", and "7:00" as "seven zero zero".
    """
    return _CLOCK.sub(_time, _MONEY.sub(_amount, text))


def _without(text: str, private: Sequence[str]) -> str:
    if not private:
        return text
    found = f"(?:{'|'.join(private)})"
    text = re.sub(rf"(?:^|(?<=[.!?] )){found}(?:,|[.!?]+) *|, *{found}(?=[,.!?]|$)", "", text)
    return re.sub(found, " ", text)


def _amount(found: re.Match[str]) -> str:
    sign, whole, part, scale = found.groups()
    one, many = _UNITS[sign]
    if scale or (part and len(part) != 2):
        size = f" {_SCALES.get(scale.lower(), scale)}" if scale else ""
        return f"{whole}{f'.{part}' if part else ''}{size} {many}"
    small = int(part or 0)
    if whole == "0" and small and sign != "¥":
        return f"{small} {'pence' if sign == '£' else 'cents'}"
    return f"{whole} {one if whole == '1' else many}{f' {small}' if small else ''}"


def _time(found: re.Match[str]) -> str:
    hour, minutes, half = found.groups("")
    if minutes == "00":
        return f"{hour}{half}" if half else f"{hour} o'clock" if 0 < int(hour) <= 12 else f"{hour} hundred"
    return f"{hour} {f'oh {minutes[1]}' if minutes[0] == '0' else minutes}{half}"


def _tidy(sentence: str) -> str:
    return re.sub(r" (?=[,.!?;:](?: |$))", "", " ".join(sentence.split()))
