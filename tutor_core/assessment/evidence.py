"""What was measured in a conversation. Every score and claim in a report rests on this."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TypeVar

from tutor_core.assessment.corrections import Checked, Correction, Function, Lesson, Place, check_by_rules
from tutor_core.language.cefr import Band
from tutor_core.language.reader.judging import objectives_met
from tutor_core.language.skills import catalogue
from tutor_core.language.transcript import LEARNER, NARRATOR, Pronunciation, Speech, Turn
from tutor_core.language.words import is_english, words
from tutor_core.records import Frozen
from tutor_core.scenario.schema import Scenario

Mark = TypeVar("Mark", Correction, Place)
_FEWEST_TIMED = 3
"""In words. The time that "Yes, please" takes says nothing about fluency."""


class MarkedLine(Checked):
    """A learner's line with what its check found."""

    turn: int
    text: str
    prompt: str
    """What the partner had just said."""
    checked: bool
    """Whether the line was fully checked. If not, its corrections come from the rules alone."""
    responds: bool
    """Whether it is English that belongs in the scene."""
    spoken: bool = False
    speech: Speech | None = None


class ObjectiveResult(Frozen):
    text: str
    met: bool
    line: str | None


class Talk(Frozen):
    """A long turn: what its card asked for, and which line it was."""

    prompts: tuple[ObjectiveResult, ...]
    seconds: int
    turn: int | None
    """None if it was never given."""


class Shown(Frozen):
    """A can-do statement that was earned, with a line that shows it."""

    text: str
    line: str | None


class Scale(Frozen):
    """How strict the scores are. It is stored with a report, so that a later ruling is scored in the same way.

    The defaults are those of format 1.
    """

    fewest_words: int = 15
    fewest_lines: int = 1
    correction_cost: int = 6
    step: int = 1


class Evidence(Frozen):
    """Everything measured in one attempt: the marked lines and the objectives met."""

    level: Band
    """The learner's level, or else the scenario's. It sets what the rubric expects."""
    scale: Scale = Scale()
    targets: tuple[str, ...] = ()
    vocabulary: tuple[str, ...]
    lines: tuple[MarkedLine, ...]
    own: tuple[str, ...]
    """The learner's English, without what was copied, hinted or repeated."""
    objectives: tuple[ObjectiveResult, ...]
    statements: dict[str, tuple[str, ...]] = {}
    """Each can-do statement, with the objectives that earn it."""
    talk: Talk | None = None

    @property
    def talk_line(self) -> MarkedLine | None:
        return next((line for line in self.lines if self.talk and line.turn == self.talk.turn), None)

    @property
    def shown(self) -> tuple[Shown, ...]:
        """The statements whose goals were all met in the learner's own English."""
        own = {one.text: one.line for one in self.objectives if one.met and own_goals([one.line], self.own)}
        return tuple(
            Shown(text=text, line=max(filter(None, map(own.get, goals)), key=len, default=None))
            for text, goals in self.statements.items()
            if own.keys() >= {*goals}
        )

    @property
    def unchecked(self) -> int:
        return sum(not line.checked for line in self.lines)

    @property
    def english_words(self) -> int:
        return max(sum(len(words(line.text)) for line in self.lines if is_english(line.text)), 1)

    @property
    def timed(self) -> list[Speech]:
        """The timings of the spoken lines that are long enough to show fluency."""
        said = [line.speech for line in self.lines if line.speech]
        return [one for one in said if one.words >= _FEWEST_TIMED and one.seconds > 0]

    @property
    def speech_rate(self) -> int | None:
        """Words a minute in the spoken lines, with their pauses."""
        seconds = sum(one.seconds for one in self.timed)
        return round(60 * sum(one.words for one in self.timed) / seconds) if seconds else None

    @property
    def pronounced(self) -> list[Pronunciation]:
        return [line.speech.pronunciation for line in self.lines if line.speech and line.speech.pronunciation]

    @property
    def pronunciation(self) -> float | None:
        """The spoken lines' mean score. A longer line weighs more."""
        count = sum(len(one.words) for one in self.pronounced)
        return round(sum(one.score * len(one.words) for one in self.pronounced) / count, 1) if count else None

    @property
    def own_lines(self) -> list[MarkedLine]:
        """The lines that are wholly the learner's own, for quoting. If there are none, all the lines."""
        own = [words(text) for text in self.own]
        return [line for line in self.lines if words(line.text) in own] or list(self.lines)


def is_own(line: str, own: Sequence[str], fewest_words: int = 1) -> bool:
    """Whether most of the line is among the learner's own English."""
    said = {*words(line)}
    parts = ({*words(text)} for text in own)
    return any(part <= said and 2 * len(part) > len(said) and len(part) >= fewest_words for part in parts)


def own_goals(lines: Iterable[str | None], own: Sequence[str]) -> int:
    """How many of the lines that met goals are the learner's own, and more than a yes. A teacher's tick has none."""
    return sum(line is None or is_own(line, own, 2) for line in lines)


def partner_line(turns: Sequence[Turn], index: int) -> str:
    """The last thing that a character said before this turn."""
    return next(
        (turn.text for turn in reversed(turns[:index]) if turn.speaker not in (LEARNER, NARRATOR)), ""
    )


def brief_of(scenario: Scenario) -> list[str]:
    """The scenario's texts that are on the page while the learner writes, and so could be copied."""
    prompts = scenario.long_turn.prompts if scenario.long_turn else ()
    return [
        scenario.setting,
        scenario.learner_role,
        *scenario.objectives,
        *prompts,
        *scenario.glossary.values(),
    ]


def lesson_of(scenario: Scenario, level: Band) -> Lesson:
    """What the coach needs to know: the level, the scene, and the functions among the targets."""
    skills = {name: catalogue()[name] for name in scenario.targets}
    functions = {
        name: Function(task=skill.task, examples=tuple(example.right for example in skill.examples))
        for name, skill in skills.items()
        if skill.task
    }
    own = {name: Function(task=name, examples=examples) for name, examples in scenario.own_targets.items()}
    setting = f"{scenario.setting} The learner plays: {scenario.learner_role}"
    return Lesson(level=level, setting=setting, functions=functions | own)


def tick(objectives: Sequence[str], turns: Sequence[Turn]) -> tuple[ObjectiveResult, ...]:
    """Has the built-in reader find the first learner line that meets each objective of a transcript."""
    met: dict[str, str] = {}
    for index, turn in enumerate(turns):
        if (
            turn.by_learner
            and turn.text.strip()
            and (still_open := [one for one in objectives if one not in met])
        ):
            met |= dict.fromkeys(objectives_met(partner_line(turns, index), turn.text, still_open), turn.text)
    return tuple(ObjectiveResult(text=one, met=one in met, line=met.get(one)) for one in objectives)


def fairly_heard(corrections: Sequence[Mark], speech: Speech | None) -> tuple[Mark, ...]:
    """The corrections, without those on words that may have been misheard.

    Such a word may be the recogniser's mistake, and not the learner's.
    """
    unsure = speech.unsure if speech else set()
    return tuple(one for one in corrections if unsure.isdisjoint(words(one.quote)))


def mark(
    turns: Sequence[Turn], checks: Mapping[int, Checked], strays: Sequence[int] = ()
) -> tuple[MarkedLine, ...]:
    """Pairs each learner line with its corrections, using the rules alone where it has no check.

    `checks` and `strays` (the lines that left the scene) use the index of the turn.
    """
    marked = []
    for index, turn in enumerate(turns):
        if turn.by_learner:
            prompt = partner_line(turns, index)
            checked = checks.get(index) or Checked(corrections=check_by_rules(turn.text, prompt, turn.spoken))
            heard, unfixed = (
                fairly_heard(checked.corrections, turn.speech),
                fairly_heard(checked.unfixed, turn.speech),
            )
            partial = (
                checked.partial
                or (heard, unfixed) != (checked.corrections, checked.unfixed)
                or index not in checks
            )
            marked.append(
                MarkedLine(
                    **dict(checked) | {"corrections": heard, "unfixed": unfixed, "partial": partial},
                    turn=index,
                    text=turn.text,
                    prompt=prompt,
                    checked=index in checks,
                    responds=index not in strays and bool(words(turn.text)) and is_english(turn.text),
                    spoken=turn.spoken,
                    speech=turn.speech,
                )
            )
    return tuple(marked)
