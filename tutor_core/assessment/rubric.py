"""Five scores out of 100, each the sum of parts that are measured in the learner's lines."""

from collections import Counter
from collections.abc import Sequence

from tutor_core.assessment import long_turn
from tutor_core.assessment.evidence import Evidence, Scale
from tutor_core.assessment.scoring import (
    JOINED,
    TIMING_ADVICE,
    Dimension,
    Name,
    advise,
    in_corrections,
    in_lines,
    in_words,
    part_of,
    scored,
    timing,
    waiting,
    weakest,
)
from tutor_core.assessment.targets import phrase_uses
from tutor_core.language.cefr import Band, level_of
from tutor_core.language.sentence_form import asks
from tutor_core.language.skills import catalogue
from tutor_core.language.topics import FUNCTION_WORDS
from tutor_core.language.words import plain, word_level, words
from tutor_core.translation import N_, Nn_

_FEWEST_WORDS, _FEWEST_LINES, _STEP, _TIMED_POINTS = 30, 3, 10, 60
_CORRECTION_COST: dict[Band, int] = {"A1": 2, "A2": 3, "B1": 4, "B2": 6, "C1": 8}
WORD_SKILLS = ("spelling", "word_choice", "word_forms")
_LINE_LENGTH: dict[Band, int] = {"A1": 6, "A2": 8, "B1": 11, "B2": 15, "C1": 19}


def scale_for(level: Band, has_talk: bool = False) -> Scale:
    """The scale for a new report. A beginner's mistake costs less, and no score is finer than tens."""
    return Scale(
        fewest_words=_FEWEST_WORDS,
        fewest_lines=1 if has_talk else _FEWEST_LINES,
        correction_cost=_CORRECTION_COST[level],
        step=_STEP,
    )


def dimensions(evidence: Evidence) -> tuple[Dimension, ...]:
    """Scores grammar, vocabulary, fluency, interaction and task. In a long turn, linking replaces interaction.

    With too few of the learner's own words, only the task is scored.
    """
    found = [word for line in evidence.own for word in words(line)]
    scale, task = (
        evidence.scale,
        long_turn.task(evidence, evidence.talk) if evidence.talk else _task(evidence),
    )
    if len(found) < scale.fewest_words or len(evidence.own) < scale.fewest_lines:
        note = N_(
            "You said {amount} of your own, in {other_amount}. A score needs {count} words and {total} lines.",
            amount=in_words(len(found)),
            other_amount=in_lines(len(evidence.own)),
            count=scale.fewest_words,
            total=scale.fewest_lines,
        )
        advice = N_("Answer in whole sentences, in your own words.")
        if evidence.talk:
            said = in_words(len(found))
            note = N_(
                "You said {amount} of your own. A score needs {count} words.",
                amount=said,
                count=scale.fewest_words,
            )
            advice = long_turn.SAY_MORE
        names: tuple[Name, ...] = (
            "grammar",
            "vocabulary",
            "fluency",
            "linking" if evidence.talk else "interaction",
        )
        return (*(Dimension(name=name, observation=note, advice=advice) for name in names), task)
    given = (
        _grammar(evidence),
        _vocabulary(evidence, found),
        long_turn.fluency(evidence, evidence.talk) if evidence.talk else _fluency(evidence, found),
        long_turn.linking(evidence) if evidence.talk else _interaction(evidence),
    )
    return (*(_rounded(one, scale.step) for one in given), task)


def _rounded(dimension: Dimension, step: int) -> Dimension:
    """The dimension with its score in whole steps. Only a faultless one reaches 100."""
    if dimension.score in (None, 100):
        return dimension
    return dimension.model_copy(
        update={"score": min(round((dimension.score or 0) / step) * step, 100 - step)}
    )


def _grammar(evidence: Evidence) -> Dimension:
    if evidence.unchecked:
        return waiting("grammar")
    slips = [(line, c) for line in evidence.lines for c in line.corrections if c.skill not in WORD_SKILLS]
    rate = 100 * len(slips) / evidence.english_words
    cost = evidence.scale.correction_cost
    rule = N_(
        "Start from 100. At {level}, lose {number} for each grammar correction in 100 words.",
        level=evidence.level,
        number=cost,
    )
    part = part_of(
        rule,
        N_("{amount} in {total} words", amount=in_corrections(len(slips)), total=evidence.english_words),
        1 - cost * rate / 100,
        100,
    )
    if not slips:
        line = max(evidence.own_lines, key=lambda line: len(line.text))
        advice = N_("Try longer sentences, and talk about the past or the future too.")
        return scored(
            "grammar", N_("We found no grammar mistakes. Your longest line was:"), line.text, advice, part
        )
    ((commonest, count),) = Counter(correction.skill for _, correction in slips).most_common(1)
    line, skill = next(line for line, c in slips if c.skill == commonest), catalogue()[commonest]
    return scored(
        "grammar",
        N_("{skill}: {amount}, as in:", skill=skill.name, amount=in_corrections(count)),
        line.text,
        skill.explanation,
        part,
    )


def _vocabulary(evidence: Evidence, found: Sequence[str]) -> Dimension:
    if evidence.unchecked:
        return waiting("vocabulary")
    slips = [(line, c) for line in evidence.lines for c in line.corrections if c.skill in WORD_SKILLS]
    wrong = {word for _, correction in slips for word in words(correction.quote)}
    content = {word: level for word in {*found} - FUNCTION_WORDS - wrong if (level := word_level(word))}
    floor = min(level_of(evidence.level), 3)
    strong = sorted((w for w in content if floor <= content[w] < 6), key=lambda word: (-content[word], word))
    goal, band = 2 * _LINE_LENGTH[evidence.level], ("A1", "A2", "B1")[floor - 1]
    parts = (
        part_of(
            N_("Use {count} different topic words.", count=goal),
            in_words(len(content)),
            len(content) / goal,
            40,
        ),
        part_of(
            N_("Use 5 words of level {level} or higher.", level=band),
            in_words(len(strong)),
            len(strong) / 5,
            30,
        ),
        part_of(
            N_("Lose 3 for each spelling or word correction in 100 words."),
            in_corrections(len(slips)),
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
    if slips and weakest(parts) == 2:
        line, slip = slips[0]
        return scored("vocabulary", N_("A word went wrong here:"), line.text, slip.explanation, *parts)
    line = max(evidence.own_lines, key=lambda line: len({*words(line.text)} & {*(strong[:5] or content)}))
    return scored(
        "vocabulary",
        Nn_("You used {count} topic word, as in:", "You used {count} topic words, as in:", len(content)),
        line.text,
        advice,
        *parts,
    )


def _fluency(evidence: Evidence, found: Sequence[str]) -> Dimension:
    lines, goal = len(evidence.lines), _LINE_LENGTH[evidence.level]
    length = len(found) / lines
    joined = sum(bool(JOINED.search(plain(line))) for line in evidence.own)
    wanted = max(1, round(lines * level_of(evidence.level) / 8))
    timed = timing(evidence, _TIMED_POINTS * len(evidence.timed) / len(evidence.lines))
    left = 100 - sum(part.out_of for part in timed)
    for_length = round(0.7 * left)
    parts = (
        part_of(
            N_("Say about {count} words of your own in a line.", count=goal),
            N_("{count} words a line", count=round(length)),
            length / goal,
            for_length,
        ),
        part_of(
            N_('Join ideas with words like "and", "but" or "because" in {amount}.', amount=in_lines(wanted)),
            in_lines(joined),
            joined / wanted,
            left - for_length,
        ),
        *timed,
    )
    advice = (
        N_("Add one more detail to each answer."),
        N_('Join two ideas with "and", "but" or "because".'),
        *TIMING_ADVICE,
    )
    longest = max(evidence.own_lines, key=lambda line: len(line.text)).text
    observation = N_("Your lines had about {count} words of your own. The longest was:", count=round(length))
    if timed:
        pace = N_(
            "You spoke at {amount}, with {other_amount}.", amount=timed[0].found, other_amount=timed[1].found
        )
        observation = f"{pace} {observation}"
    return scored("fluency", observation, longest, advise(parts, advice), *parts)


def _interaction(evidence: Evidence) -> Dimension:
    if evidence.unchecked:
        return waiting("interaction")
    lines = evidence.lines
    replies = [line for line in lines if line.responds]
    questions = [line for line in replies if asks(line.text)]
    polite = [line for line in replies if line.tone == "polite"]
    blunt = [line for line in lines if line.tone == "blunt"]
    parts = (
        part_of(
            N_("Reply in English and stay in the scene."),
            N_("{count} of {total} lines", count=len(replies), total=len(lines)),
            len(replies) / len(lines),
            50,
        ),
        part_of(
            N_("Ask a question of your own."),
            Nn_("{count} question", "{count} questions", len(questions)),
            len(questions),
            20,
        ),
        part_of(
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
    return scored("interaction", *shown, advise(parts, advice), *parts)


def _task(evidence: Evidence) -> Dimension:
    objectives = evidence.objectives
    if not objectives or not evidence.lines:
        return Dimension(
            name="task", observation=N_("There was nothing to score."), advice=N_("Play a scene to its end.")
        )
    met = [objective for objective in objectives if objective.met]
    found = Nn_("{number} of {count} goal", "{number} of {count} goals", len(objectives), number=len(met))
    part = part_of(N_("Each goal is worth the same."), found, len(met) / len(objectives), 100)
    missed = next((objective.text for objective in objectives if not objective.met), None)
    advice = N_("Reach this goal too: {goal}.", goal=missed) if missed else N_("Try a harder scene.")
    if not met:
        return scored(
            "task",
            N_("You met {amount}. You ended with:", amount=found),
            evidence.lines[-1].text,
            advice,
            part,
        )
    return scored("task", N_("You met {amount}, for example with:", amount=found), met[-1].line, advice, part)
