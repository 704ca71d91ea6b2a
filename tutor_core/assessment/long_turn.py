"""The scores that differ for a long turn: its card, its length and delivery, and how its ideas are joined."""

from tutor_core.assessment.evidence import Evidence, Talk
from tutor_core.assessment.scoring import (
    LINK,
    TIMING_ADVICE,
    WORDS_A_MINUTE,
    Dimension,
    Part,
    advise,
    in_corrections,
    in_words,
    part_of,
    scored,
    timing,
    waiting,
)
from tutor_core.language.cefr import Band, level_of
from tutor_core.language.transcript import CLEAR
from tutor_core.language.words import plain, sentences, words
from tutor_core.translation import N_, Nn_

_ENOUGH_OF_THE_TIME, _WORDS_A_LINK = 0.75, 20
_FOR_TIMING, _FOR_CLARITY, _FOR_THE_CARD = 42, 18, 70
_HARD_TO_FOLLOW = 4
SAY_MORE = N_("Say more about each point: give a detail, a reason or an example.")


def words_wanted(seconds: int, level: Band) -> int:
    """What fills most of the time at the level's pace, in tens."""
    return 10 * max(round(_ENOUGH_OF_THE_TIME * WORDS_A_MINUTE[level] * seconds / 600), 1)


def fluency(evidence: Evidence, talk: Talk) -> Dimension:
    said, goal = _own_words(evidence), words_wanted(talk.seconds, evidence.level)
    alone = evidence.model_copy(update={"lines": (line,) if (line := evidence.talk_line) else ()})
    timed, clear = timing(alone, _FOR_TIMING), _clarity(alone)
    left = 100 - sum(part.out_of for part in (*timed, *clear))
    length = part_of(
        N_("Say about {count} words of your own in the talk.", count=goal), in_words(said), said / goal, left
    )
    advice = (
        SAY_MORE,
        *TIMING_ADVICE[: len(timed)],
        N_("Listen to the least clear words, and repeat them."),
    )
    observation = N_("Your talk had {amount} of your own.", amount=in_words(said))
    if timed:
        pace = N_(
            "You spoke at {amount}, with {other_amount}.", amount=timed[0].found, other_amount=timed[1].found
        )
        observation = f"{observation} {pace}"
    parts = (length, *timed, *clear)
    return scored("fluency", observation, None, advise(parts, advice), *parts)


def linking(evidence: Evidence) -> Dimension:
    if evidence.unchecked:
        return waiting("linking")
    line = evidence.talk_line or max(evidence.lines, key=lambda one: len(one.text))
    links, slips = LINK.findall(plain(line.text)), sum(one.skill == "linking" for one in line.corrections)
    wanted, kinds = max(len(words(line.text)) // _WORDS_A_LINK, 2), level_of(evidence.level) + 1
    parts = (
        part_of(
            N_("Use a linking word {count} times.", count=wanted),
            in_words(len(links)),
            len(links) / wanted,
            40,
        ),
        part_of(
            N_("Use {count} different ones.", count=kinds), in_words(len({*links})), len({*links}) / kinds, 45
        ),
        part_of(N_("Lose 5 for each correction of one."), in_corrections(slips), bool(links) - slips / 3, 15),
    )
    advice = (
        N_('Join two ideas with "and", "but" or "because".'),
        N_('Try other linking words: "so", "when", "although", "which".'),
        N_("Look at the corrections of your linking words."),
    )
    if not links:
        return scored(
            "linking", N_("Your ideas stood alone, with no linking words."), None, advice[0], *parts
        )
    best = max(sentences(line.text), key=lambda one: len({*LINK.findall(plain(one))}))
    observation = N_("You joined ideas with: {words}.", words=", ".join(dict.fromkeys(links)))
    return scored("linking", observation, best, advise(parts, advice), *parts)


def task(evidence: Evidence, talk: Talk) -> Dimension:
    on_the_card = {one.text for one in talk.prompts}
    questions = [one for one in evidence.objectives[1:] if one.text not in on_the_card]
    covered, answered = (sum(one.met for one in some) for some in (talk.prompts, questions))
    found = Nn_("{number} of {count} point", "{number} of {count} points", len(talk.prompts), number=covered)
    credited, half = covered, (len(talk.prompts) + 1) // 2
    for goal in evidence.objectives[
        :1
    ]:  # It takes half of the card, so a teacher's ruling on it counts as that.
        credited = max(covered, half) if goal.met else min(covered, half - 1)
    parts = [
        part_of(
            N_("Cover each point on the card."),
            found,
            credited / len(talk.prompts),
            _FOR_THE_CARD if questions else 100,
        )
    ]
    if questions:
        goals = Nn_("{number} of {count} goal", "{number} of {count} goals", len(questions), number=answered)
        parts.append(
            part_of(
                N_("Answer the questions after the talk."),
                goals,
                answered / len(questions),
                100 - _FOR_THE_CARD,
            )
        )
    advice = [
        *(N_("Cover this point too: {goal}.", goal=one.text) for one in talk.prompts if not one.met),
        *(N_("Reach this goal too: {goal}.", goal=one.text) for one in questions if not one.met),
        N_("Try a harder scene."),
    ]
    return scored(
        "task", N_("Your talk covered {amount} on the card.", amount=found), None, advice[0], *parts
    )


def _own_words(evidence: Evidence) -> int:
    """The talk's words, less what was copied or repeated. Its own part is the longest that is made of its words."""
    said = {*words(evidence.talk_line.text)} if evidence.talk_line else set()
    return max((len(found) for found in map(words, evidence.own) if {*found} <= said), default=0)


def _clarity(evidence: Evidence) -> tuple[Part, ...]:
    if (score := evidence.pronunciation) is None:
        return ()
    rule = N_("Be easy to understand: {number} out of 10, or more.", number=CLEAR)
    share = (score - _HARD_TO_FOLLOW) / (CLEAR - _HARD_TO_FOLLOW)
    return (part_of(rule, N_("{number} out of 10", number=score), share, _FOR_CLARITY),)
