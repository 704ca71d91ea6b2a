"""What a score is made of, and the parts that a conversation's and a talk's rubrics share."""

import re
from collections.abc import Sequence
from typing import Literal, get_args

from tutor_core.assessment.evidence import Evidence
from tutor_core.language.cefr import Band
from tutor_core.records import Frozen
from tutor_core.translation import N_, Nn_

Name = Literal["grammar", "vocabulary", "fluency", "interaction", "linking", "task"]
NAMES: tuple[Name, ...] = get_args(Name)
"""A conversation has no score for linking, and a long turn has none for interaction."""

WORDS_A_MINUTE: dict[Band, int] = {"A1": 60, "A2": 80, "B1": 100, "B2": 120, "C1": 135}
_WORDS_A_RUN: dict[Band, int] = {"A1": 3, "A2": 4, "B1": 5, "B2": 6, "C1": 7}
_EASY_PAUSE, _LONG_PAUSE = 0.8, 2.5
_BETWEEN = r"\b(?:and|but|or|so|because|if|when|although|though|which|who|while|since|unless|whereas)\b"
_ANYWHERE = r"\b(?:however|then|also|therefore|because|if|although)\b"
JOINED, LINK = re.compile(rf"\w.*{_BETWEEN}.*\w|{_ANYWHERE}"), re.compile(f"{_BETWEEN}|{_ANYWHERE}")
TIMING_ADVICE = (
    N_("Listen to a line and repeat it, a little faster each time."),
    N_("Think of the whole sentence first. Then say it without stopping."),
    N_('When you need time, keep talking: "Well, let me think …".'),
)


class Part(Frozen):
    """One rule of a score, what was found for it, and the points earned."""

    rule: str
    found: str
    points: int
    out_of: int


class Dimension(Frozen):
    name: Name
    observation: str
    quote: str | None = None
    score: int | None = None
    """None when there is too little evidence, or some of it is still unchecked."""
    advice: str
    parts: tuple[Part, ...] = ()


def timing(evidence: Evidence, points: float) -> tuple[Part, ...]:
    """The parts of a fluency score for pace and pauses, worth about these points. None if nothing was spoken."""
    said, rate = evidence.timed, evidence.speech_rate
    sixth = round(points / 6)
    if rate is None or not sixth:
        return ()
    count, pauses = sum(one.words for one in said), [pause for one in said for pause in one.pauses]
    pace, run = WORDS_A_MINUTE[evidence.level], _WORDS_A_RUN[evidence.level]
    mean = sum(pauses) / max(len(pauses), 1)
    return (
        part_of(
            N_("Speak at {count} words a minute or more.", count=pace),
            N_("{count} words a minute", count=rate),
            rate / pace,
            3 * sixth,
        ),
        part_of(
            N_("Say {count} words or more for each pause.", count=run),
            Nn_(
                "{count} pause in {total} words", "{count} pauses in {total} words", len(pauses), total=count
            ),
            count / len(pauses) / run if pauses else 1,
            2 * sixth,
        ),
        part_of(
            N_("Keep your pauses to about {number} seconds.", number=_EASY_PAUSE),
            N_("{number} seconds a pause", number=f"{mean:.1f}") if pauses else N_("no pauses"),
            (_LONG_PAUSE - mean) / (_LONG_PAUSE - _EASY_PAUSE),
            sixth,
        ),
    )


def in_words(count: int) -> str:
    return Nn_("{count} word", "{count} words", count)


def in_lines(count: int) -> str:
    return Nn_("{count} line", "{count} lines", count)


def in_corrections(count: int) -> str:
    return Nn_("{count} correction", "{count} corrections", count)


def part_of(rule: str, found: str, share: float, out_of: int) -> Part:
    return Part(rule=rule, found=found, points=round(out_of * min(max(share, 0), 1)), out_of=out_of)


def scored(name: Name, observation: str, quote: str | None, advice: str, *parts: Part) -> Dimension:
    score = sum(part.points for part in parts)
    return Dimension(name=name, observation=observation, quote=quote, score=score, advice=advice, parts=parts)


def waiting(name: Name) -> Dimension:
    """A dimension with no score, because some lines are not checked yet."""
    return Dimension(
        name=name, observation=N_("Some lines are not checked yet."), advice=N_("Finish the check first.")
    )


def weakest(parts: Sequence[Part]) -> int:
    """The index of the part that lost the most points."""
    return max(range(len(parts)), key=lambda index: parts[index].out_of - parts[index].points)


def advise(parts: Sequence[Part], advice: Sequence[str]) -> str:
    full = all(part.points == part.out_of for part in parts)
    return N_("Keep this up in a harder scene.") if full else advice[weakest(parts)]
