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
from tutor_core.language.words import plain, word_level, words
from tutor_core.records import Frozen
from tutor_core.translation import N_, Nn_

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
        note = N_(
            "You said {amount} of your own, in {other_amount}. A score needs {count} words and {total} lines.",
            amount=_words(len(found)),
            other_amount=_lines(len(evidence.own)),
            count=scale.fewest_words,
            total=scale.fewest_lines,
        )
        advice = N_("Answer in whole sentences, in your own words.")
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
    rule = N_(
        "Start from 100. At {level}, lose {number} for each grammar correction in 100 words.",
        level=evidence.level,
        number=cost,
    )
    part = _part(
        rule,
        N_("{amount} in {total} words", amount=_corrections(len(slips)), total=evidence.english_words),
        1 - cost * rate / 100,
        100,
    )
    if not slips:
        line = max(evidence.own_lines, key=lambda line: len(line.text))
        advice = N_("Try longer sentences, and talk about the past or the future too.")
        return _scored(
            "grammar", N_("We found no grammar mistakes. Your longest line was:"), line.text, advice, part
        )
    ((commonest, count),) = Counter(correction.skill for _, correction in slips).most_common(1)
    line, skill = next(line for line, c in slips if c.skill == commonest), catalogue()[commonest]
    return _scored(
        "grammar",
        N_("{skill}: {amount}, as in:", skill=skill.name, amount=_corrections(count)),
        line.text,
        skill.explanation,
        part,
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
        _part(
            N_("Use {count} different topic words.", count=goal),
            _words(len(content)),
            len(content) / goal,
            40,
        ),
        _part(
            N_("Use 5 words of level {level} or higher.", level=band),
            _words(len(strong)),
            len(strong) / 5,
            30,
        ),
        _part(
            N_("Lose 3 for each spelling or word correction in 100 words."),
            _corrections(len(slips)),
            1 - 10 * len(slips) / evidence.english_words,
            30,
        ),
    )
    unused = [one.phrase for one in phrase_uses(evidence) if not one.used]
    advice = (
        N_("Try these next time: {words}.", words=", ".join(unused[:3]))
        if unused
        else N_("Add details: say which, how and why.")
    )
    if slips and _weakest(parts) == 2:
        line, slip = slips[0]
        return _scored("vocabulary", N_("A word went wrong here:"), line.text, slip.explanation, *parts)
    line = max(evidence.own_lines, key=lambda line: len({*words(line.text)} & {*(strong[:5] or content)}))
    return _scored(
        "vocabulary",
        Nn_("You used {count} topic word, as in:", "You used {count} topic words, as in:", len(content)),
        line.text,
        advice,
        *parts,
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
            N_("Say about {count} words of your own in a line.", count=goal),
            N_("{count} words a line", count=round(length)),
            length / goal,
            for_length,
        ),
        _part(
            N_('Join ideas with words like "and", "but" or "because" in {amount}.', amount=_lines(wanted)),
            _lines(joined),
            joined / wanted,
            left - for_length,
        ),
        *timed,
    )
    advice = (
        N_("Add one more detail to each answer."),
        N_('Join two ideas with "and", "but" or "because".'),
        N_("Listen to a line and repeat it, a little faster each time."),
        N_("Think of the whole sentence first. Then say it without stopping."),
        N_('When you need time, keep talking: "Well, let me think …".'),
    )
    longest = max(evidence.own_lines, key=lambda line: len(line.text)).text
    observation = N_("Your lines had about {count} words of your own. The longest was:", count=round(length))
    if timed:
        pace = N_(
            "You spoke at {amount}, with {other_amount}.", amount=timed[0].found, other_amount=timed[1].found
        )
        observation = f"{pace} {observation}"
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
        _part(
            N_("Speak at {count} words a minute or more.", count=pace),
            N_("{count} words a minute", count=rate),
            rate / pace,
            3 * sixth,
        ),
        _part(
            N_("Say {count} words or more for each pause.", count=run),
            Nn_(
                "{count} pause in {total} words", "{count} pauses in {total} words", len(pauses), total=count
            ),
            count / len(pauses) / run if pauses else 1,
            2 * sixth,
        ),
        _part(
            N_("Keep your pauses to about {number} seconds.", number=_EASY_PAUSE),
            N_("{number} seconds a pause", number=f"{mean:.1f}") if pauses else N_("no pauses"),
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
            N_("Reply in English and stay in the scene."),
            N_("{count} of {total} lines", count=len(replies), total=len(lines)),
            len(replies) / len(lines),
            50,
        ),
        _part(
            N_("Ask a question of your own."),
            Nn_("{count} question", "{count} questions", len(questions)),
            len(questions),
            20,
        ),
        _part(
            N_("Be polite in 2 lines. A blunt or rude line cancels one."),
            N_("{count} polite, {number} blunt", count=len(polite), number=len(blunt)),
            (len(polite) - len(blunt)) / 2,
            30,
        ),
    )
    advice = (
        N_('Answer each question in English. If you are stuck, ask "Could you say that again?"'),
        N_("Ask your partner a question too."),
        N_('Soften what you ask: "Could you …, please?" or "I\'d like …".'),
    )
    shown = next(
        (observation, found[0].text)
        for observation, found in (
            (N_("This could sound rude:"), blunt),
            (N_("You were polite here:"), polite),
            (N_("You asked a question here:"), questions),
            (N_("You answered, but did not ask or say anything polite, as in:"), evidence.own_lines),
        )
        if found
    )
    return _scored("interaction", *shown, _advise(parts, advice), *parts)


def _task(evidence: Evidence) -> Dimension:
    objectives = evidence.objectives
    if not objectives or not evidence.lines:
        return Dimension(
            name="task", observation=N_("There was nothing to score."), advice=N_("Play a scene to its end.")
        )
    met = [objective for objective in objectives if objective.met]
    found = Nn_("{number} of {count} goal", "{number} of {count} goals", len(objectives), number=len(met))
    part = _part(N_("Each goal is worth the same."), found, len(met) / len(objectives), 100)
    missed = next((objective.text for objective in objectives if not objective.met), None)
    advice = N_("Reach this goal too: {goal}.", goal=missed) if missed else N_("Try a harder scene.")
    if not met:
        return _scored(
            "task",
            N_("You met {amount}. You ended with:", amount=found),
            evidence.lines[-1].text,
            advice,
            part,
        )
    return _scored(
        "task", N_("You met {amount}, for example with:", amount=found), met[-1].line, advice, part
    )


def _words(count: int) -> str:
    return Nn_("{count} word", "{count} words", count)


def _lines(count: int) -> str:
    return Nn_("{count} line", "{count} lines", count)


def _corrections(count: int) -> str:
    return Nn_("{count} correction", "{count} corrections", count)


def _part(rule: str, found: str, share: float, out_of: int) -> Part:
    return Part(rule=rule, found=found, points=round(out_of * min(max(share, 0), 1)), out_of=out_of)


def _scored(name: Name, observation: str, quote: str | None, advice: str, *parts: Part) -> Dimension:
    score = sum(part.points for part in parts)
    return Dimension(name=name, observation=observation, quote=quote, score=score, advice=advice, parts=parts)


def _waiting(name: Name) -> Dimension:
    """A dimension with no score, because some lines are not checked yet."""
    return Dimension(
        name=name, observation=N_("Some lines are not checked yet."), advice=N_("Finish the check first.")
    )


def _weakest(parts: Sequence[Part]) -> int:
    """The index of the part that lost the most points."""
    return max(range(len(parts)), key=lambda index: parts[index].out_of - parts[index].points)


def _advise(parts: Sequence[Part], advice: Sequence[str]) -> str:
    full = all(part.points == part.out_of for part in parts)
    return N_("Keep this up in a harder scene.") if full else advice[_weakest(parts)]
