"""Five scores out of 100, each the sum of parts that are measured in the learner's lines."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Literal, get_args

from tutor_core.assessment.evidence import Evidence, Scale
from tutor_core.assessment.targets import phrase_uses
from tutor_core.language.cefr import Band, level_of
from tutor_core.language.sentence_form import asks
from tutor_core.language.skills import catalogue
from tutor_core.language.topics import FUNCTION_WORDS
from tutor_core.language.words import counted, plain, word_level, words
from tutor_core.records import Frozen

Name = Literal["grammar", "vocabulary", "fluency", "interaction", "task"]
NAMES: tuple[Name, ...] = get_args(Name)

_FEWEST_WORDS, _FEWEST_LINES, _STEP = 30, 3, 10
_CORRECTION_COST: dict[Band, int] = {"A1": 2, "A2": 3, "B1": 4, "B2": 6, "C1": 8}
WORD_SKILLS = ("spelling", "word_choice", "word_forms")
_LINE_LENGTH: dict[Band, int] = {"A1": 6, "A2": 8, "B1": 11, "B2": 15, "C1": 19}
_WORDS_A_MINUTE: dict[Band, int] = {"A1": 60, "A2": 80, "B1": 100, "B2": 120, "C1": 135}
_WORDS_A_RUN: dict[Band, int] = {"A1": 3, "A2": 4, "B1": 5, "B2": 6, "C1": 7}
_EASY_PAUSE, _LONG_PAUSE = 0.8, 2.5
_TIMED_POINTS = 60
_JOINED = re.compile(
    r"\w.*\b(?:and|but|or|so|because|if|when|although|though|which|who|while|since|unless|whereas)\b.*\w"
    r"|\b(?:however|then|also|therefore|because|if|although)\b"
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


def scale_for(level: Band) -> Scale:
    """The scale for a new report. A beginner's mistake costs less, and no score is finer than tens."""
    return Scale(
        fewest_words=_FEWEST_WORDS,
        fewest_lines=_FEWEST_LINES,
        correction_cost=_CORRECTION_COST[level],
        step=_STEP,
    )


def dimensions(evidence: Evidence) -> tuple[Dimension, ...]:
    """Scores grammar, vocabulary, fluency, interaction and task.

    With too few of the learner's own words, only the task is scored.
    """
    found = [word for line in evidence.own for word in words(line)]
    scale = evidence.scale
    if len(found) < scale.fewest_words or len(evidence.own) < scale.fewest_lines:
        said = f"{counted(len(found), 'word')} of your own, in {counted(len(evidence.own), 'line')}"
        note = f"You said {said}. A score needs {scale.fewest_words} words and {scale.fewest_lines} lines."
        advice = "Answer in whole sentences, in your own words."
        return (
            *(Dimension(name=name, observation=note, advice=advice) for name in NAMES[:4]),
            _task(evidence),
        )
    scored = (
        _grammar(evidence),
        _vocabulary(evidence, found),
        _fluency(evidence, found),
        _interaction(evidence),
    )
    return (*(_rounded(one, scale.step) for one in scored), _task(evidence))


def _rounded(dimension: Dimension, step: int) -> Dimension:
    """The dimension with its score in whole steps. Only a faultless one reaches 100."""
    if dimension.score in (None, 100):
        return dimension
    return dimension.model_copy(
        update={"score": min(round((dimension.score or 0) / step) * step, 100 - step)}
    )


def _grammar(evidence: Evidence) -> Dimension:
    if evidence.unchecked:
        return _waiting("grammar")
    slips = [(line, c) for line in evidence.lines for c in line.corrections if c.skill not in WORD_SKILLS]
    rate = 100 * len(slips) / evidence.english_words
    cost = evidence.scale.correction_cost
    rule = f"Start from 100. At {evidence.level}, lose {cost} for each grammar correction in 100 words."
    part = _part(
        rule,
        f"{counted(len(slips), 'correction')} in {evidence.english_words} words",
        1 - cost * rate / 100,
        100,
    )
    if not slips:
        line = max(evidence.own_lines, key=lambda line: len(line.text))
        advice = "Try longer sentences, and talk about the past or the future too."
        return _scored(
            "grammar", "We found no grammar mistakes. Your longest line was:", line.text, advice, part
        )
    ((commonest, count),) = Counter(correction.skill for _, correction in slips).most_common(1)
    line, skill = next(line for line, c in slips if c.skill == commonest), catalogue()[commonest]
    return _scored(
        "grammar", f"{skill.name}: {counted(count, 'correction')}, as in:", line.text, skill.explanation, part
    )


def _vocabulary(evidence: Evidence, found: Sequence[str]) -> Dimension:
    if evidence.unchecked:
        return _waiting("vocabulary")
    slips = [(line, c) for line in evidence.lines for c in line.corrections if c.skill in WORD_SKILLS]
    wrong = {word for _, correction in slips for word in words(correction.quote)}
    content = {word: level for word in {*found} - FUNCTION_WORDS - wrong if (level := word_level(word))}
    floor = min(level_of(evidence.level), 3)
    strong = sorted((w for w in content if floor <= content[w] < 6), key=lambda word: (-content[word], word))
    goal, band = 2 * _LINE_LENGTH[evidence.level], ("A1", "A2", "B1")[floor - 1]
    parts = (
        _part(f"Use {goal} different topic words.", counted(len(content), "word"), len(content) / goal, 40),
        _part(f"Use 5 words of level {band} or higher.", counted(len(strong), "word"), len(strong) / 5, 30),
        _part(
            "Lose 3 for each spelling or word correction in 100 words.",
            counted(len(slips), "correction"),
            1 - 10 * len(slips) / evidence.english_words,
            30,
        ),
    )
    unused = [one.phrase for one in phrase_uses(evidence) if not one.used]
    advice = (
        f"Try these next time: {', '.join(unused[:3])}." if unused else "Add details: say which, how and why."
    )
    if slips and _weakest(parts) == 2:
        line, slip = slips[0]
        return _scored("vocabulary", "A word went wrong here:", line.text, slip.explanation, *parts)
    line = max(evidence.own_lines, key=lambda line: len({*words(line.text)} & {*(strong[:5] or content)}))
    return _scored(
        "vocabulary", f"You used {counted(len(content), 'topic word')}, as in:", line.text, advice, *parts
    )


def _fluency(evidence: Evidence, found: Sequence[str]) -> Dimension:
    lines, goal = len(evidence.lines), _LINE_LENGTH[evidence.level]
    length = len(found) / lines
    joined = sum(bool(_JOINED.search(plain(line))) for line in evidence.own)
    wanted = max(1, round(lines * level_of(evidence.level) / 8))
    timed = _timing(evidence)
    left = 100 - sum(part.out_of for part in timed)
    for_length = round(0.7 * left)
    parts = (
        _part(
            f"Say about {goal} words of your own in a line.",
            f"{length:.0f} words a line",
            length / goal,
            for_length,
        ),
        _part(
            f'Join ideas with words like "and", "but" or "because" in {counted(wanted, "line")}.',
            counted(joined, "line"),
            joined / wanted,
            left - for_length,
        ),
        *timed,
    )
    advice = (
        "Add one more detail to each answer.",
        'Join two ideas with "and", "but" or "because".',
        "Listen to a line and repeat it, a little faster each time.",
        "Think of the whole sentence first. Then say it without stopping.",
        'When you need time, keep talking: "Well, let me think …".',
    )
    longest = max(evidence.own_lines, key=lambda line: len(line.text)).text
    observation = f"Your lines had about {length:.0f} words of your own. The longest was:"
    if timed:
        observation = f"You spoke at {timed[0].found}, with {timed[1].found}. {observation}"
    return _scored("fluency", observation, longest, _advise(parts, advice), *parts)


def _timing(evidence: Evidence) -> tuple[Part, ...]:
    """The parts of the fluency score for pace and pauses.

    They are worth more when more of the lines were spoken.
    """
    said, rate = evidence.timed, evidence.speech_rate
    sixth = round(_TIMED_POINTS / 6 * len(said) / len(evidence.lines))
    if rate is None or not sixth:
        return ()
    count, pauses = sum(one.words for one in said), [pause for one in said for pause in one.pauses]
    pace, run = _WORDS_A_MINUTE[evidence.level], _WORDS_A_RUN[evidence.level]
    mean = sum(pauses) / max(len(pauses), 1)
    return (
        _part(f"Speak at {pace} words a minute or more.", f"{rate} words a minute", rate / pace, 3 * sixth),
        _part(
            f"Say {run} words or more for each pause.",
            f"{counted(len(pauses), 'pause')} in {count} words",
            count / len(pauses) / run if pauses else 1,
            2 * sixth,
        ),
        _part(
            f"Keep your pauses to about {_EASY_PAUSE} seconds.",
            f"{mean:.1f} seconds a pause" if pauses else "no pauses",
            (_LONG_PAUSE - mean) / (_LONG_PAUSE - _EASY_PAUSE),
            sixth,
        ),
    )


def _interaction(evidence: Evidence) -> Dimension:
    if evidence.unchecked:
        return _waiting("interaction")
    lines = evidence.lines
    replies = [line for line in lines if line.responds]
    questions = [line for line in replies if asks(line.text)]
    polite = [line for line in replies if line.tone == "polite"]
    blunt = [line for line in lines if line.tone == "blunt"]
    parts = (
        _part(
            "Reply in English and stay in the scene.",
            f"{len(replies)} of {len(lines)} lines",
            len(replies) / len(lines),
            50,
        ),
        _part("Ask a question of your own.", counted(len(questions), "question"), len(questions), 20),
        _part(
            "Be polite in 2 lines. A blunt or rude line cancels one.",
            f"{len(polite)} polite, {len(blunt)} blunt",
            (len(polite) - len(blunt)) / 2,
            30,
        ),
    )
    advice = (
        'Answer each question in English. If you are stuck, ask "Could you say that again?"',
        "Ask your partner a question too.",
        'Soften what you ask: "Could you …, please?" or "I\'d like …".',
    )
    shown = next(
        (observation, found[0].text)
        for observation, found in (
            ("This could sound rude:", blunt),
            ("You were polite here:", polite),
            ("You asked a question here:", questions),
            ("You answered, but did not ask or say anything polite, as in:", evidence.own_lines),
        )
        if found
    )
    return _scored("interaction", *shown, _advise(parts, advice), *parts)


def _task(evidence: Evidence) -> Dimension:
    objectives = evidence.objectives
    if not objectives or not evidence.lines:
        return Dimension(
            name="task", observation="There was nothing to score.", advice="Play a scene to its end."
        )
    met = [objective for objective in objectives if objective.met]
    found = f"{len(met)} of {counted(len(objectives), 'goal')}"
    part = _part("Each goal is worth the same.", found, len(met) / len(objectives), 100)
    missed = next((objective.text for objective in objectives if not objective.met), None)
    advice = f"Reach this goal too: {missed}." if missed else "Try a harder scene."
    if not met:
        return _scored("task", f"You met {found}. You ended with:", evidence.lines[-1].text, advice, part)
    return _scored("task", f"You met {found}, for example with:", met[-1].line, advice, part)


def _part(rule: str, found: str, share: float, out_of: int) -> Part:
    return Part(rule=rule, found=found, points=round(out_of * min(max(share, 0), 1)), out_of=out_of)


def _scored(name: Name, observation: str, quote: str | None, advice: str, *parts: Part) -> Dimension:
    score = sum(part.points for part in parts)
    return Dimension(name=name, observation=observation, quote=quote, score=score, advice=advice, parts=parts)


def _waiting(name: Name) -> Dimension:
    """A dimension with no score, because some lines are not checked yet."""
    return Dimension(
        name=name, observation="Some lines are not checked yet.", advice="Finish the check first."
    )


def _weakest(parts: Sequence[Part]) -> int:
    """The index of the part that lost the most points."""
    return max(range(len(parts)), key=lambda index: parts[index].out_of - parts[index].points)


def _advise(parts: Sequence[Part], advice: Sequence[str]) -> str:
    full = all(part.points == part.out_of for part in parts)
    return "Keep this up in a harder scene." if full else advice[_weakest(parts)]
