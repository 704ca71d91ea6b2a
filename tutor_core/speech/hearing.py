"""What a recording said, how it was said, and whether it is good enough to become a line."""

import difflib
import re
import zlib
from collections.abc import Callable
from itertools import pairwise
from typing import Literal

from tutor_core.language.transcript import Speech
from tutor_core.language.words import is_english, words
from tutor_core.records import Frozen
from tutor_core.speech.audio import Samples
from tutor_core.speech.timing import stretches, without_long_pauses
from tutor_core.translation import N_

Trouble = Literal["silence", "unclear"]
ADVICE: dict[Trouble, str] = {
    "silence": N_("We did not hear any words. Check your microphone, then try again."),
    "unclear": N_("We could not hear that well. Try again in English, close to the microphone."),
}
# Whisper's own limits for a transcript that failed: a low mean log probability, or text that loops.
_LEAST_CONFIDENCE, _MOST_COMPRESSION = -1.0, 2.4
_DOUBT = 0.5
_MARGIN = 1.5
"""In seconds. After a long silence, Whisper drops what follows."""
_SOUND_NOTE = re.compile(r"\[[^]]*\]|\([^)]*\)|\*[^*]*\*|[♪♫]")


class Recognised(Frozen):
    text: str
    confidence: float | None = None
    """The mean log probability of its tokens, if the recogniser tells."""
    chances: tuple[tuple[str, float], ...] = ()
    """Each word with its probability, if the recogniser tells."""


class Heard(Frozen):
    text: str = ""
    speech: Speech | None = None
    trouble: Trouble | None = None
    """If this is set, the text must not become a line."""


def hear(samples: Samples, recognise: Callable[[Samples], Recognised]) -> Heard:
    """Transcribes a recording, times its pauses, and says if it was silent or unclear."""
    # Whisper makes words out of silence, so silence never reaches it.
    if not (voiced := stretches(samples)):
        return Heard(trouble="silence")
    found = recognise(without_long_pauses(samples, _MARGIN, voiced))
    text = " ".join(_SOUND_NOTE.sub(" ", found.text).split())
    if not (count := _count(text)):
        return Heard(trouble="silence")
    doubted = [word for said, chance in found.chances if chance < _DOUBT for word in words(said)]
    speech = Speech(
        words=count,
        seconds=round(voiced[-1][1] - voiced[0][0], 2),
        pauses=tuple(round(after[0] - before[1], 2) for before, after in pairwise(voiced)),
        doubted=_still_in(text, doubted),
    )
    unsure = found.confidence is not None and found.confidence < _LEAST_CONFIDENCE
    return Heard(
        text=text,
        speech=speech,
        trouble="unclear" if unsure or _loops(text.encode()) or _foreign(text) else None,
    )


def speech_for(heard: Heard, sent: str) -> Speech | None:
    """The recording's timing for the line that was sent, or None if the learner retyped most of it."""
    before, after = words(heard.text), words(sent)
    same = sum(
        block.size for block in difflib.SequenceMatcher(None, before, after, False).get_matching_blocks()
    )
    retyped = len(after) - same > max(2, len(after) / 2) or (len(before) > 2 and not same)
    if not heard.speech or retyped:
        return None
    return heard.speech.model_copy(update={"doubted": _still_in(sent, [*heard.speech.doubted])})


def _foreign(text: str) -> bool:
    """Whether the text is not English. A few words in Latin letters pass, since they may be a name."""
    short = len(words(text)) < 5 and all(ord(letter) <= 0x24F for letter in text if letter.isalpha())
    return not short and not is_english(text)


def _loops(text: bytes) -> bool:
    """Whether the transcript repeats itself, judged by how well it compresses.

    It is tested in parts of about half a minute's talk, since any long text compresses well.
    """
    parts = (text[start : start + 400] for start in range(0, len(text), 400))
    return any(len(part) > _MOST_COMPRESSION * len(zlib.compress(part)) for part in parts)


def _count(text: str) -> int:
    return sum(any(map(str.isalnum, part)) for part in text.split())


def _still_in(text: str, doubted: list[str]) -> tuple[str, ...]:
    return tuple(word for word in dict.fromkeys(words(text)) if word in doubted)
