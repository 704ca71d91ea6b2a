"""A notebook as a deck for Anki."""

import itertools
import re
import sqlite3
from collections.abc import Sequence
from contextlib import closing
from html import escape
from io import BytesIO
from zipfile import ZipFile

import genanki

from tutor_core.learner.notebook import Card
from tutor_core.records import now
from tutor_core.translation.catalogues import retold

# Anki knows a deck and a note type by these numbers, so a second export updates the first.
_DECK, _NOTE_TYPE = 1744210301, 1744210302


def anki_deck(cards: Sequence[Card], language: str | None = None) -> bytes:
    """The cards as the bytes of an Anki package (.apkg)."""
    template = {
        "name": "Card",
        "qfmt": "{{Task}}<p>{{Front}}",
        "afmt": "{{FrontSide}}<hr>{{Back}}<p>{{Note}}",
    }
    fields = [{"name": name} for name in ("Front", "Back", "Note", "Task")]
    model = genanki.Model(_NOTE_TYPE, "Rehearse", fields=fields, templates=[template])
    deck, file = genanki.Deck(_DECK, "Rehearse"), BytesIO()
    for card in cards:
        texts = [*map(_as_text, (card.front, card.back, card.note_in(language), retold(card.task, language)))]
        deck.add_note(genanki.Note(model, texts, guid=genanki.guid_for(card.owner, card.id)))
    # genanki's own writer leaves a copy of the cards in the temporary folder, which erasing would miss.
    with closing(sqlite3.connect(":memory:")) as database, ZipFile(file, "w") as package:
        stamp = now().timestamp()
        genanki.Package(deck).write_to_db(database.cursor(), stamp, itertools.count(int(stamp * 1000)))
        database.commit()
        package.writestr("collection.anki2", database.serialize())
        package.writestr("media", "{}")
    return file.getvalue()


def _as_text(text: str) -> str:
    """Anki reads HTML, and also [sound:x], [latex] and \\(x\\). An unseen joiner breaks those up."""
    return re.sub(r"[\[\\]", "\\g<0>\u2060", escape(text)).replace("\x1f", " ")
