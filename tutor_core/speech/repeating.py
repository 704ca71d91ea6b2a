"""Listen and repeat: which words of a model line the recogniser heard again. It judges no sounds."""

import difflib
from typing import Literal

from tutor_core.records import Frozen
from tutor_core.speech.hearing import Heard
from tutor_core.speech.sounds import sounds
from tutor_core.speech.spoken_form import sayable

Mark = Literal["clear", "unclear", "missed"]


class Match(Frozen):
    words: tuple[tuple[str, Mark], ...]
    """Each word of the model line, as it is written there."""
    heard: str

    @property
    def clear(self) -> int:
        return sum(mark == "clear" for _, mark in self.words)


def match(model: str, heard: Heard) -> Match:
    """Marks each word of the line to repeat as clear, unclear or missed in what was heard."""
    written = [word for word in sayable(model).split() if sounds(word)]
    owners = [index for index, word in enumerate(written) for _ in sounds(word)]
    wanted, said = [sound for word in written for sound in sounds(word)], sounds(heard.text)
    doubted = {sound for word in (heard.speech.doubted if heard.speech else ()) for sound in sounds(word)}
    marks: list[Mark] = ["clear"] * len(written)
    for change, i, j, k, m in difflib.SequenceMatcher(None, wanted, said, False).get_opcodes():
        # "Check out" and "checkout" differ only on paper, like "twenty five" and "25".
        same = change == "equal" or "".join(wanted[i:j]) == "".join(said[k:m])
        same = same or sounds(" ".join(written[at] for at in dict.fromkeys(owners[i:j]))) == said[k:m]
        for at in range(i, j):
            if not same:
                marks[owners[at]] = "missed"
            elif wanted[at] in doubted and marks[owners[at]] == "clear":
                marks[owners[at]] = "unclear"
    return Match(words=tuple(zip(written, marks, strict=True)), heard=heard.text)
