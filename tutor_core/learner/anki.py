"""A notebook as a deck for Anki."""

import itertools
import sqlite3
from collections.abc import Sequence
from contextlib import closing
from html import escape
from io import BytesIO
from zipfile import ZipFile

import genanki

from tutor_core.learner.notebook import Card
from tutor_core.records import now

# Anki knows a deck and a note type by these numbers, so a second export updates the first.
_DECK, _NOTE_TYPE = 1744210301, 1744210302


def anki_deck(cards: Sequence[Card]) -> bytes:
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
        task = "What does it mean?" if card.kind == "word" else "Fix this sentence:"
        texts = [escape(text).replace("\x1f", " ") for text in (card.front, card.back, card.note, task)]
        deck.add_note(genanki.Note(model, texts, guid=genanki.guid_for(card.owner, card.id)))
    # genanki's own writer leaves a copy of the cards in the temporary folder, which erasing would miss.
    with closing(sqlite3.connect(":memory:")) as database, ZipFile(file, "w") as package:
        stamp = now().timestamp()
        genanki.Package(deck).write_to_db(database.cursor(), stamp, itertools.count(int(stamp * 1000)))
        database.commit()
        package.writestr("collection.anki2", database.serialize())
        package.writestr("media", "{}")
    return file.getvalue()
