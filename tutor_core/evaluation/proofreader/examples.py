"""Reads lines with their corrections, from `lines/` and from the corpora. docs/accuracy.md gives the format."""

import json
import re
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from tutor_core.assessment.corrections.align import Change
from tutor_core.assessment.corrections.tags import KEEP, tags_for
from tutor_core.assessment.corrections.tokens import Token, tokenise

TRAINING, HELD_OUT = Path(__file__).parent / "lines", Path(__file__).parent / "held_out"
_MARK = re.compile(r"\{([^{}>]*)>([^{}]*):(\w+)\}")


class Example(NamedTuple):
    prompt: str
    line: tuple[Token, ...]
    tags: list[str | None]
    """None where the annotators thought a change optional."""
    corrected: tuple[Token, ...] = ()
    """Empty for a corpus, whose corrected lines still hold errors."""
    kinds: tuple[tuple[Change, str], ...] = ()
    skills: tuple[str, ...] = ()


def is_set_aside(text: str) -> bool:
    """Whether a row is in the third that `--hold-out` keeps from training."""
    return zlib.crc32(text.encode()) % 3 == 0


def from_corpus(path: Path, hold_out: bool) -> Iterator[Example]:
    """Yields the rows of an `errors-*` corpus. A word is wrong if any annotator changed it."""
    for row in map(json.loads, path.read_text("utf-8").splitlines()):
        if hold_out and is_set_aside(row["text"]):
            continue
        line = tokenise(row["text"])
        needed = [tags_for(line, tokenise(fixed)) for fixed in row["corrections"]]
        minor = [
            [KEEP if tag == KEEP else None for tag in tags_for(line, tokenise(fixed))]
            for fixed in row.get("optional", [])
        ]
        views = zip(*needed, *minor, strict=True)
        yield Example("", line, [next((tag for tag in view if tag != KEEP), KEEP) for view in views])


def dialogue_lines(path: Path) -> Iterator[tuple[Token, ...]]:
    """Yields the turns of the `objectives` corpus that are whole sentences. They are mostly right English."""
    for row in map(json.loads, path.read_text("utf-8").splitlines()):
        yield from (line for turn in row["turns"] if 5 < len(line := tokenise(turn["text"])) < 25)


def from_file(path: Path) -> Iterator[Example]:
    """Yields an example for each row of a file of marked lines."""
    for row in filter(str.strip, path.read_text("utf-8").splitlines()):
        prompt, marked, skills = (field.strip() for field in row.split("|"))
        line, corrected = (tokenise(_MARK.sub(side, marked)) for side in (r"\1", r"\2"))
        kinds = tuple((Change(_span(mark, 1), _span(mark, 2)), mark[3]) for mark in _MARK.finditer(marked))
        tags: list[str | None] = [*tags_for(line, corrected)]
        used = tuple(skill for skill in skills.split() if skill != "-")
        yield Example("" if prompt == "-" else prompt, line, tags, corrected, kinds, used)


def _span(mark: re.Match[str], side: int) -> range:
    """The tokens of one side of a mark: 1 for the wrong words, and 2 for the right ones."""
    start = len(tokenise(_MARK.sub(rf"\{side}", mark.string[: mark.start()])))
    return range(start, start + len(tokenise(mark[side])))
