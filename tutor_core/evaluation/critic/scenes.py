"""Reads model-written scenes in which each line is labelled as sound, or with its fault.

A line is `part: text` or `part/fault: text`, and a blank line ends a scene. A fault of two lines is about the
nearest sound line above it. `needs` and `never` list the skills that the goals do and do not call for.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from tutor_core.scenario.validator.critic import FAULTS, Fault

TRAINING = Path(__file__).with_name("lines")


class Line(NamedTuple):
    part: str
    fault: Fault
    text: str
    above: str
    """The nearest sound line of the same part."""


class LabelledScene(NamedTuple):
    lines: tuple[Line, ...]

    def sound(self, part: str) -> list[str]:
        return [line.text for line in self.lines if (line.part, line.fault) == (part, "none")]

    def skills(self, part: str) -> list[str]:
        return " ".join(self.sound(part)).split()


def from_folder(folder: Path) -> Iterator[LabelledScene]:
    for path in sorted(folder.glob("*.txt")):
        for block in path.read_text("utf-8").strip().split("\n\n"):
            yield LabelledScene(tuple(_lines(block)))


def _lines(block: str) -> Iterator[Line]:
    last: dict[str, str] = {}
    for row in block.strip().splitlines():
        label, _, text = row.partition(": ")
        part, _, fault = label.partition("/")
        yield Line(part, FAULTS[FAULTS.index(fault or "none")], text, last.get(part, ""))
        if not fault:
            last[part] = text
