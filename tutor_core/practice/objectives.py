"""Which objectives the learner has met, and with which line.

An objective that wants a detail (a day, a number, a place) is met by a line that gives one for that purpose.
Any other is met by a line that is near enough in meaning, and less is needed when the partner has just asked
for it. Objectives compete, so that one line does not tick all its neighbours.
"""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache

from tutor_core.language import details
from tutor_core.language.answers import gives_detail
from tutor_core.language.instructions import COURTESIES, Instruction, read
from tutor_core.language.intents import acts, asks, clauses, plain, questions, stalls
from tutor_core.language.relevance import fulfils, nearness, right_kind, strays
from tutor_core.language.topics import closeness, new_words, topic_words
from tutor_core.language.transcript import NARRATOR, Turn
from tutor_core.language.words import frequency, is_english, words

_MOST_CLAUSES = 12
_EXACT_KINDS = frozenset({"day", "time", "price", "code", "age"})
# "Sorry, where is my seat?" does not apologise, and "Yes, thank you" only answers.
_PASSING = re.compile(r"^sorry\W*(?=wh|how|can|could|is |do )|^(?:yes|no)\W*thank(?:s| you)\W*$")
_DESCRIBING = re.compile(
    r"\b(?:is|are|am|was|were|has|have|had|looks?|feels?|hurts?|with|black|white|red|blue|green|brown|big|small)\b"
    r"|'(?:s|m|ve|re)\b"
)
_DENIAL = re.compile(
    r"\b(?:i|we)(?:'m|'re| am| are| do| have)? (?:not|no|don'?t|haven'?t) (?!know|mind|sure)"
)
_ABOUT_TO_ASK = re.compile(r"\b(?:have|got|ask) (?:you )?(?:\w+ ){1,2}questions?\W*$")
_ROOM_TO_ASK = re.compile(r"\b(?:questions?|ask|know|else|help|wonder\w*)\b")


def met_by(
    objectives: Sequence[str], turns: Sequence[Turn], examples: Mapping[str, Sequence[str]] | None = None
) -> list[int | None]:
    """For each objective, the index in `turns` of the first learner line that met it.

    A line is judged only on what came before it, so a tick stays where it is as the talk grows. List the
    objectives in the order that the partner steers to them.
    """
    aims = tuple(read(objective, tuple((examples or {}).get(objective, ()))) for objective in objectives)
    met: list[int | None] = [None] * len(aims)
    partner = Turn(speaker="", text="")
    for index, turn in enumerate(turns):
        if not turn.by_learner:
            partner = partner if turn.speaker == NARRATOR else turn
        elif pending := tuple(n for n, line in enumerate(met) if line is None):
            reused = any(words(turn.text) == words(turns[line].text) for line in met if line is not None)
            invited = (
                None
                if partner.invites is None
                else tuple(float(one in partner.invites) for one in objectives)
            )
            for n in _judged(aims, pending, turn.text, partner.text, invited, reused):
                met[n] = index
    return met


@lru_cache(maxsize=4096)  # Each turn asks about every earlier line again.
def _judged(
    aims: tuple[Instruction, ...],
    pending: tuple[int, ...],
    text: str,
    prompt: str,
    invited: tuple[float, ...] | None,
    reused: bool,
) -> tuple[int, ...]:
    if not (said := _own_clauses(text, prompt, [aim.text for aim in aims])):
        return ()
    shares = _invitations(aims, pending, prompt) if invited is None else [*invited]
    return tuple(_achieved(aims, pending, said, prompt, shares, reused))


def _own_clauses(text: str, prompt: str, objectives: Sequence[str]) -> list[str]:
    """What is left of a line without stalling, and without copies of the prompt or of an objective."""
    copied = [words(source) for source in (prompt, *clauses(prompt)) if len(words(source)) > 2]
    copied += [words(objective) for objective in objectives if words(objective)]
    if not is_english(text) or words(text) in copied:
        return []
    parts = clauses(text)[:_MOST_CLAUSES]
    own = [
        part for part in parts if not (stalls(part) or _ABOUT_TO_ASK.search(part) or words(part) in copied)
    ]
    # The "Sorry." before "I don't understand" is no apology.
    return own if own == parts or topic_words(" ".join(own)) or details.given(" ".join(own)) else []


def _achieved(
    aims: Sequence[Instruction],
    pending: Sequence[int],
    said: list[str],
    prompt: str,
    invited: list[float],
    reused: bool,
) -> list[int]:
    usable = [_enquiries(aim, said) if aim.mode == "ask" else _not_denied(aim, said) for aim in aims]
    claims = [
        nearness(aim, parts) + 0.15 * right_kind(aim, " ".join(parts))
        for aim, parts in zip(aims, usable, strict=True)
    ]
    if all(map(asks, said)) and not acts(" ".join(said)) & {"request", "suggest"}:
        # "Where is the toilet?" leaves the partner's question unanswered.
        invited = [share * (aim.mode == "ask") for aim, share in zip(aims, invited, strict=True)]
    elif all(map(asks, said)) and aims[claims.index(max(claims))].mode != "tell":
        # "Could I have more time?" asks for what another objective wants, and explains nothing.
        invited = [share * (aim.mode != "tell") for aim, share in zip(aims, invited, strict=True)]
    one_thing = len(said) == 1 and " and " not in said[0]
    achieved: list[int] = []
    for n in sorted(pending, key=lambda n: -invited[n]):
        rival = max([0, *claims[:n], *claims[n + 1 :]])
        if reused and rival > claims[n]:
            continue
        # "I left my bag on the train" answers "What happened?", so it does not also describe the bag.
        if one_thing and any(invited[other] > 0.5 for other in achieved):
            if aims[n].mode == "tell" and not aims[n].acts and not aims[n].kinds:
                continue
            rival = 1.0
        if usable[n] and _meets(aims[n], usable[n], prompt, invited[n], rival):
            achieved.append(n)
    return achieved


def _not_denied(aim: Instruction, said: list[str]) -> list[str]:
    """ "I don't want coffee" orders nothing, and "I don't have a booking" does not say that you have one."""
    affirms = aim.mode == "request" or re.match(r"say that|tell .+ about your", aim.text.lower())
    if not affirms or any(_DENIAL.search(plain(text)) for text in (aim.gist, *aim.examples)):
        return said
    parts = [
        part
        for clause in said
        for part in (clause.split(", ") if _DENIAL.search(plain(clause)) else [clause])
    ]
    return [
        part
        for part in parts
        if not _DENIAL.search(plain(part)) and plain(part).strip(".") not in ("no", "sorry")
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
    wanted = details.wanted(" ".join(asked) or prompt)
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
        return bool(aim.acts & acts(_PASSING.sub("", plain(text))))
    if aim.wants_detail:
        if gives_detail(aim, said, prompt, invited > 0.5) and strays(aim, text, prompt) < 0.2:
            return True
        # "A small town" is an answer, though no pattern finds a place in it.
        answers = invited > 0.5 and "request" not in acts(text) and not asks(text)
        if not ((answers and aim.kinds.isdisjoint(_EXACT_KINDS)) or aim.examples or " and " in aim.gist):
            return False
    if aim.mode != "ask" and not _says_something(aim, text, prompt, invited > 0.5):
        return False
    return fulfils(aim, said, prompt, invited, rival)


def _says_something(aim: Instruction, text: str, prompt: str, invited: bool) -> bool:
    """A bag is not described by "yes", by keyboard noise or by "my bag"."""
    said = [word for word in topic_words(text) if frequency(word) > 2]
    if aim.text.lower().startswith("describe") and " or " not in prompt:
        if not invited and not _DESCRIBING.search(plain(text)):  # It only mentions the thing.
            return False
        said = new_words(said, aim.topic)
    if aim.category and not invited:
        return max(closeness([aim.category], new_words(said, aim.topic))) > 0.25
    return bool(said or details.given(text) - {"count", "name"})
