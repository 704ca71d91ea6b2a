"""Saved words and corrected sentences, scheduled for review with FSRS."""

import zlib
from datetime import datetime
from typing import Any, ClassVar, Literal, Self, cast

import fsrs
from fsrs.card import CardDict
from pydantic import Field

from tutor_core.assessment.corrections import corrected
from tutor_core.assessment.evidence import MarkedLine
from tutor_core.assessment.report import Report
from tutor_core.records import Record, now

Recall = Literal["again", "hard", "good", "easy"]
_SCHEDULER = fsrs.Scheduler(learning_steps=(), relearning_steps=(), enable_fuzzing=False)


class Card(Record):
    collection: ClassVar[str] = "cards"

    kind: Literal["word", "sentence", "fix"]
    front: str
    back: str
    note: str = ""
    added: datetime = Field(default_factory=now)
    schedule: dict[str, Any] | None = None
    """FSRS's state. A card that was never reviewed has none, and is due."""
    discarded: bool = False
    """A discarded card is kept, empty, so that its report does not add it again."""

    @property
    def group(self) -> str:
        return "all"

    @property
    def due(self) -> datetime:
        return datetime.fromisoformat(self.schedule["due"]) if self.schedule else self.added

    def is_due(self, today: datetime) -> bool:
        """A card is due for the whole of its day. `today` is in the learner's time zone."""
        return self.due.astimezone(today.tzinfo).date() <= today.date()

    def reviewed(self, recall: Recall, at: datetime) -> Self:
        """The card with its next review scheduled, from how well it was remembered."""
        before = fsrs.Card.from_dict(cast(CardDict, self.schedule)) if self.schedule else fsrs.Card(card_id=1)
        after, _ = _SCHEDULER.review_card(before, fsrs.Rating[recall.capitalize()], at)
        return self.model_copy(update={"schedule": after.to_dict()})


def sentence_cards(report: Report, language: str | None) -> list[Card]:
    """A review card for each line of the report that has corrections."""
    return [
        Card(
            id=f"{report.id}-{line.turn}",
            owner=report.owner,
            note=" ".join(dict.fromkeys(c.explained_in(language) for c in line.corrections)),
            added=report.at,
            **_sides(line),
        )
        for line in report.assessment.evidence.lines
        if line.corrections
    ]


def _sides(line: MarkedLine) -> dict[str, Any]:
    """What a card tests: the whole line, or only the fixed words if the rest may still be wrong."""
    if not line.partial:
        return {"kind": "sentence", "front": line.text, "back": corrected(line.text, line.corrections)}
    quotes = " and ".join(f"“{one.quote}”" for one in line.corrections)
    fixes = ", ".join(f"{one.quote} → {one.fix}" for one in line.corrections)
    return {"kind": "fix", "front": f"Fix only {quotes}: {line.text}", "back": fixes}


def word_card(owner: str, word: str, meaning: str) -> Card:
    return Card(
        id=f"word-{zlib.crc32(word.casefold().encode())}", owner=owner, kind="word", front=word, back=meaning
    )
