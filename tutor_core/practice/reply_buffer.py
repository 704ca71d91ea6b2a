"""Collects a model's reply as it streams, and shows each sentence once it has been checked."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from tutor_core.language.words import sentences
from tutor_core.practice import guard
from tutor_core.practice.director import Direction
from tutor_core.practice.scene import Scene

Show = Callable[[str, str], None]
"""Takes the speaker, and the checked sentences so far."""


def show_nothing(speaker: str, text: str) -> None:
    pass


@dataclass
class ReplyBuffer:
    """One try at a reply. It is given the text as it grows, and keeps its sentences until one is stopped."""

    scene: Scene
    direction: Direction
    show: Show
    kept: list[str] = field(default_factory=list)
    passed: list[str] = field(default_factory=list)
    """Sentences that were passed over: they say nothing, but nothing is wrong with them."""
    fault: str | None = None
    over: bool = False

    @property
    def text(self) -> str:
        return " ".join(self.kept)

    def add(self, text: str, whole: bool = False) -> bool:
        """Checks the new sentences in the text so far. Returns True once no more text is needed."""
        found = guard.spoken_sentences(text, self.scene.scenario.partner.name)
        ready = found if whole or self.has_ended(text) else found[:-1]
        while not self.over and len(self.kept) + len(self.passed) < len(ready):
            self.take(ready[len(self.kept) + len(self.passed)])
        return self.over

    def with_cue(self, cue: str) -> str:
        """The kept sentences, then those of the cue that are not among them."""
        return " ".join([*self.kept, *(part for part in sentences(cue) if part not in self.kept)])

    def has_ended(self, text: str) -> bool:
        """Whether to take the last sentence without waiting for the next word."""
        return False

    def take(self, sentence: str) -> None:
        self.fault = next(self.faults(sentence), None)
        self.over = bool(self.fault)
        if not self.fault:
            self.kept.append(sentence)
            self.show(self.scene.scenario.partner.name, self.text)

    def faults(self, sentence: str) -> Iterator[str]:
        return guard.faults(sentence, self.text, self.scene, self.direction)
