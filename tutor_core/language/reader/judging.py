"""Asks the built-in reader about one line."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple, TypeVar

from tutor_core.language.encoder import model, network
from tutor_core.language.reader import claims as wording
from tutor_core.language.reader import heads
from tutor_core.language.reader.traits import CHOICES, OUTPUTS, Traits
from tutor_core.language.words import sentences

# Attention costs the square of a sequence's length, so many claims are spread over several.
_CLAIMS_AT_ONCE = 8
_PART, _OVERLAP = network.LONGEST_LINE - 8, 24
_PARTS_WITH_CLAIMS = 4
_PASSAGE = 55
_DILUTED = 40
"""Among more words than this, a short concern is lost, so each sentence is also read alone."""
T = TypeVar("T")


class Judgement(NamedTuple):
    traits: Traits
    odds: dict[str, float]
    """The log odds of each claim. Above 0, the model believes it."""

    def accepted(self, claims: Mapping[str, T]) -> list[T]:
        """The values of the claims that the model accepts, the surest first.

        `claims` maps each to its value.
        """
        if self.traits.is_withheld or self.traits.kind == "foreign":
            return []
        ranked = sorted(claims, key=self.odds.__getitem__, reverse=True)
        return [claims[claim] for claim in ranked if self.odds[claim] > 0]


def judge(prompt: str, line: str, claims: Sequence[str] = ()) -> Judgement:
    """Reads a learner's line, said in answer to `prompt`, and weighs each claim about it."""
    parts = [
        _judge_part(prompt, part, tuple(claims) if place < _PARTS_WITH_CLAIMS else ())
        for place, part in enumerate(_parts(line))
    ]
    anywhere = {trait: any(getattr(part.traits, trait) for part in parts) for trait in ("concern", "rude")}
    if len(line.split()) > _DILUTED and not anywhere["concern"]:
        anywhere["concern"] = any(_judge_part("", one, ()).traits.concern for one in sentences(line))
    odds = {claim: max(part.odds[claim] for part in parts[:_PARTS_WITH_CLAIMS]) for claim in claims}
    return Judgement(parts[-1].traits.model_copy(update=anywhere), odds)


def objectives_met(prompt: str, line: str, objectives: Sequence[str]) -> list[str]:
    claims = {wording.meets(objective): objective for objective in objectives}
    return judge(prompt, line, [*claims]).accepted(claims)


def points_covered(task: str, talk: str, points: Sequence[str]) -> list[str]:
    """The points of a cue card that some passage of the talk covers."""
    claims, said = {wording.meets(point): point for point in points}, talk.split()
    starts = range(0, max(len(said) - _PASSAGE // 2, 1), _PASSAGE // 2)
    passages = [" ".join(said[start : start + _PASSAGE]) for start in starts]
    odds = [judge(task, passage, [*claims]).odds for passage in passages]
    return [point for claim, point in claims.items() if any(one[claim] > 0 for one in odds)]


def facts_asked_for(prompt: str, line: str, facts: Sequence[str]) -> list[str]:
    """The facts that answer the line's questions, the surest first."""
    claims = {wording.asks_for(fact): fact for fact in facts}
    return judge(prompt, line, [*claims]).accepted(claims) if claims else []


def may_answer(known: str, question: str, answer: str) -> bool:
    """Whether an answer follows from what a character knows, or is harmless without a fact behind it."""
    claim = network.tokens(wording.can_answer(question, answer))
    return bool(_run([network.pack([], network.tokens(known), [claim], heads.LONGEST_KNOWLEDGE)])[1][0] > 0)


def _run(batch: Sequence[network.Packed]) -> tuple[network.Array, network.Array]:
    """The trait scores of each exchange, and the log odds of each claim."""
    with model.running(heads.ADAPTER) as reader:
        summaries, odds = heads.run(reader, batch)
        return heads.trait_scores(reader, summaries), odds


def _parts(line: str) -> list[str]:
    """A long line in overlapping parts, so that no sentence of it goes unread."""
    spans = network.tokenizer().encode(line, add_special_tokens=False).offsets
    if len(spans) <= _PART:
        return [line]
    starts = range(0, len(spans) - _OVERLAP, _PART - _OVERLAP)
    return [line[spans[start][0] : spans[start : start + _PART][-1][1]].strip() for start in starts]


@lru_cache(maxsize=4096)
def _judge_part(prompt: str, line: str, claims: tuple[str, ...]) -> Judgement:
    heard, said = map(network.tokens, wording.exchange(prompt, line))
    batch = [
        network.pack(
            heard, said, [network.tokens(claim) for claim in claims[start : start + _CLAIMS_AT_ONCE]]
        )
        for start in range(0, len(claims) or 1, _CLAIMS_AT_ONCE)
    ]
    scores, odds = _run(batch)
    traits = {trait: CHOICES[trait][scores[0, outputs].argmax()] for trait, outputs in OUTPUTS.items()}
    return Judgement(Traits.model_validate(traits), dict(zip(claims, odds.tolist(), strict=True)))
