"""Which objectives the learner has met, and with which line.

An objective that wants a detail (a day, a number, a place) is met by a line that gives one for that purpose.
Any other is met by a line that is near enough in meaning, and less is needed when the partner has just asked
for it. Objectives compete, so that one line does not tick all its neighbours.
"""

import re
from collections.abc import Mapping, Sequence

from tutor_core.language import details
from tutor_core.language.answers import gives_detail
from tutor_core.language.instructions import COURTESIES, Instruction, read
from tutor_core.language.intents import acts, asks, clauses, questions, stalls
from tutor_core.language.relevance import fulfils, nearness, right_kind, strays
from tutor_core.language.topics import new_words, topic_words
from tutor_core.language.transcript import NARRATOR, Turn
from tutor_core.language.words import frequency, is_english, words

_MOST_CLAUSES = 12
_EXACT_KINDS = frozenset({"day", "time", "price", "code", "age"})
_ROOM_TO_ASK = re.compile(r"\b(?:questions?|ask|know|else|help|wonder\w*)\b")


def met_by(
    objectives: Sequence[str], turns: Sequence[Turn], examples: Mapping[str, Sequence[str]] | None = None
) -> list[int | None]:
    """For each objective, the index in `turns` of the first learner line that met it.

    A line is judged only on what came before it, so a tick stays where it is as the talk grows. List the
    objectives in the order that the partner steers to them.
    """
    aims = [read(objective, tuple((examples or {}).get(objective, ()))) for objective in objectives]
    met: list[int | None] = [None] * len(aims)
    prompt = ""
    for index, turn in enumerate(turns):
        if not turn.by_learner:
            prompt = prompt if turn.speaker == NARRATOR else turn.text
            continue
        pending = [n for n, line in enumerate(met) if line is None]
        spent = [*objectives, *(turns[line].text for line in met if line is not None)]
        if pending and (said := _own_clauses(turn.text, prompt, spent)):
            for n in _achieved(aims, pending, said, prompt):
                met[n] = index
    return met


def _own_clauses(text: str, prompt: str, spent: Sequence[str]) -> list[str]:
    """What is left of a line without stalling, and without copies of the prompt or of `spent`."""
    copied = [words(source) for source in (prompt, *clauses(prompt)) if len(words(source)) > 2]
    copied += [words(source) for source in spent if len(words(source)) > 1]
    if not is_english(text) or words(text) in copied:
        return []
    parts = clauses(text)[:_MOST_CLAUSES]
    own = [part for part in parts if not stalls(part) and words(part) not in copied]
    # The "Sorry." before "I don't understand" is no apology.
    return own if own == parts or topic_words(" ".join(own)) or details.given(" ".join(own)) else []


def _achieved(aims: Sequence[Instruction], pending: Sequence[int], said: list[str], prompt: str) -> list[int]:
    usable = [_enquiries(aim, said) if aim.mode == "ask" else said for aim in aims]
    claims = [
        nearness(aim, parts) + 0.15 * right_kind(aim, " ".join(parts))
        for aim, parts in zip(aims, usable, strict=True)
    ]
    invited = _invitations(aims, pending, prompt)
    return [
        n
        for n in pending
        if usable[n]
        and _meets(aims[n], usable[n], prompt, invited[n], max([0, *claims[:n], *claims[n + 1 :]]))
    ]


def _enquiries(aim: Instruction, said: list[str]) -> list[str]:
    """The questions in a line, each with the clause before it, which may say what it is about."""

    def enquires(part: str) -> bool:
        names_it = aim.text.lower().startswith("ask for") and not new_words(aim.topic, topic_words(part))
        return asks(part) or (names_it and "request" in acts(part))

    return [part for n, part in enumerate(said) if any(map(enquires, said[n : n + 2]))]


def _invitations(aims: Sequence[Instruction], pending: Sequence[int], prompt: str) -> list[float]:
    """How surely, from 0 to 1, the partner has just asked for each objective."""
    asked = questions(prompt)
    wanted = details.wanted(" ".join(asked))
    scores = []
    for n, aim in enumerate(aims):
        score = nearness(aim, asked or clauses(prompt)) - 0.1 * (n not in pending)
        if aim.mode != "ask" and aim.kinds and wanted:
            score += 0.25 if aim.kinds & wanted else -0.3
        # A partner steers to the first open objective, often in words that have nothing in common with it.
        if n == pending[0] and (aim.mode != "ask" or _ROOM_TO_ASK.search(prompt)):
            score += 0.25
        scores.append(score)
    most, best = 1.0 if asked else 0.6 if prompt else 0.0, max(scores)
    return [most * _ramp(score, 0.15, 0.45) * _ramp(score, best - 0.2, best) for score in scores]


def _ramp(value: float, low: float, high: float) -> float:
    return min(1.0, max(0.0, (value - low) / (high - low)))


def _meets(aim: Instruction, said: list[str], prompt: str, invited: float, rival: float) -> bool:
    text = " ".join(said)
    if aim.acts and aim.acts <= COURTESIES:
        return _is_courteous(aim, said)
    if aim.wants_detail:
        if gives_detail(aim, said, prompt, invited > 0.5) and strays(aim, text, prompt) < 0.2:
            return True
        # "A small town" is an answer, though no pattern finds a place in it.
        answers = invited > 0.5 and "request" not in acts(text) and not asks(text)
        if not ((answers and aim.kinds.isdisjoint(_EXACT_KINDS)) or aim.examples or " and " in aim.gist):
            return False
    if aim.mode != "ask" and not _says_something(aim, text, prompt):
        return False
    return fulfils(aim, said, prompt, invited, rival)


def _is_courteous(aim: Instruction, said: list[str]) -> bool:
    # "Sorry, where is my seat?" does not apologise, and "Yes, thank you" only answers.
    meant = [
        part
        for part in said
        if not (aim.acts == {"apologise"} and asks(part) and len(words(part.split(",")[0])) < 3)
        and not (words(part)[:1] in (["yes"], ["no"]) and len(words(part)) <= 3 and "thank" in acts(part))
    ]
    return bool(aim.acts & acts(" ".join(meant)))


def _says_something(aim: Instruction, text: str, prompt: str) -> bool:
    """A bag is not described by "yes", by keyboard noise or by "my bag"."""
    said = [word for word in topic_words(text) if frequency(word) > 2]
    if aim.text.lower().startswith("describe") and " or " not in prompt:
        said = new_words(said, aim.topic)
    return bool(said or details.given(text) - {"count", "name"})
