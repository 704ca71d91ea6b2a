"""Saved words and corrected sentences, scheduled for review with FSRS."""

import zlib
from collections import Counter
from collections.abc import Sequence
from datetime import datetime
from typing import Any, ClassVar, Literal, Self, cast

import fsrs
from fsrs.card import CardDict
from pydantic import Field

from tutor_core.assessment.corrections import corrected
from tutor_core.assessment.evidence import MarkedLine
from tutor_core.assessment.report import Report
from tutor_core.language.topics import FUNCTION_WORDS
from tutor_core.language.words import word_level, words
from tutor_core.records import Record, now
from tutor_core.translation import N_
from tutor_core.translation.catalogues import others, retold

Recall = Literal["again", "hard", "good", "easy"]
_SCHEDULER = fsrs.Scheduler(learning_steps=(), relearning_steps=(), enable_fuzzing=False)


class Card(Record):
    collection: ClassVar[str] = "cards"

    kind: Literal["word", "sentence", "fix", "sound"]
    front: str
    back: str
    note: str = ""
    notes: dict[str, str] = {}
    """The note in other languages."""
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

    def note_in(self, language: str | None) -> str:
        return self.notes.get(language or "") or retold(self.note, language)

    @property
    def task(self) -> str:
        """What the learner is asked to do with its front."""
        tasks = {"word": N_("What does it mean?"), "sound": N_("Listen, then say it clearly.")}
        return tasks.get(self.kind) or N_("Can you fix this?")

    def is_due(self, today: datetime) -> bool:
        """A card is due for the whole of its day. `today` is in the learner's time zone."""
        return self.due.astimezone(today.tzinfo).date() <= today.date()

    def reviewed(self, recall: Recall, at: datetime) -> Self:
        """The card with its next review scheduled, from how well it was remembered."""
        before = fsrs.Card.from_dict(cast(CardDict, self.schedule)) if self.schedule else fsrs.Card(card_id=1)
        after, _ = _SCHEDULER.review_card(before, fsrs.Rating[recall.capitalize()], at)
        return self.model_copy(update={"schedule": after.to_dict()})


def sentence_cards(report: Report) -> list[Card]:
    """A review card for each line of the report that has corrections."""
    return [
        Card(
            id=f"{report.id}-{line.turn}",
            owner=report.owner,
            note=_note(line, None),
            notes={language: _note(line, language) for language in others()},
            added=report.at,
            **_sides(line),
        )
        for line in report.assessment.evidence.lines
        if line.corrections
    ]


def sound_cards(reports: Sequence[Report]) -> list[Card]:
    """A card for each word that was unclear in two of these reports' lines, and in half of those that had it."""
    lines = [(report.owner, one) for report in reports for one in report.assessment.evidence.pronounced]
    unclear = Counter((owner, word) for owner, one in lines for word in one.unclear)
    said = Counter(word for _, one in lines for word in {*words(" ".join(each.word for each in one.words))})
    return [
        Card(id=f"sound-{zlib.crc32(word.encode())}", owner=owner, kind="sound", front=word, back=word)
        for (owner, word), count in unclear.items()
        # A name has no level, and a word such as "of" is meant to be weak.
        if count >= max(2, said[word] / 2) and word_level(word) and word not in FUNCTION_WORDS
    ]


def _note(line: MarkedLine, language: str | None) -> str:
    return " ".join(dict.fromkeys(one.explained_in(language) for one in line.corrections))


def _sides(line: MarkedLine) -> dict[str, Any]:
    """What a card tests: the whole line, or only the fixed words if the rest may still be wrong."""
    if not line.partial:
        return {"kind": "sentence", "front": line.text, "back": corrected(line.text, line.corrections)}
    quotes = ", ".join(f"“{one.quote}”" for one in line.corrections)
    fixes = ", ".join(f"{one.quote} → {one.fix}" for one in line.corrections)
    return {"kind": "fix", "front": N_("Fix only {old}: {line}", old=quotes, line=line.text), "back": fixes}


def word_card(owner: str, word: str, meaning: str) -> Card:
    return Card(
        id=f"word-{zlib.crc32(word.casefold().encode())}", owner=owner, kind="word", front=word, back=meaning
    )
