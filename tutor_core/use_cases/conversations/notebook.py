"""Use cases for the notebook: saving, reviewing, discarding and exporting a learner's cards."""

from collections.abc import Callable

from tutor_core.errors import RehearseError
from tutor_core.language.transcript import refuse_long
from tutor_core.learner.anki import anki_deck
from tutor_core.learner.notebook import Card, Recall, word_card
from tutor_core.learner.profile import Learner
from tutor_core.records import now
from tutor_core.translation import N_
from tutor_core.use_cases import concerns
from tutor_core.use_cases.permissions import is_self, may_read, require
from tutor_core.use_cases.workspace import Workspace


def cards(workspace: Workspace, learner: Learner) -> list[Card]:
    """The learner's cards, the most overdue first."""
    require(may_read(workspace, learner.id))
    kept = [card for card in workspace.store.find(Card, learner.id) if not card.discarded]
    return sorted(kept, key=lambda card: card.due)


def save_word(workspace: Workspace, learner: Learner, word: str, meaning: str) -> None:
    """Saves a word as a card. A word that is saved again takes the new meaning and keeps its schedule."""
    require(is_self(workspace, learner.id))
    refuse_long(word + meaning)
    if not (word.strip() and meaning.strip()):
        raise RehearseError(N_("Write both the word and its meaning."))
    card = word_card(learner.id, word.strip(), meaning.strip())
    saved = next((one for one in cards(workspace, learner) if one.id == card.id), card)
    workspace.store.put(saved.model_copy(update={"back": card.back}))


def review(workspace: Workspace, card: Card, recall: Recall) -> None:
    _change(workspace, card, lambda stored: stored.reviewed(recall, now()))


def discard(workspace: Workspace, card: Card) -> None:
    emptied = {"front": "", "back": "", "note": "", "notes": {}, "discarded": True}
    _change(workspace, card, lambda stored: stored.model_copy(update=emptied))


def bring_back(workspace: Workspace, card: Card) -> None:
    """Undoes `discard`, given the card as it was."""
    _change(workspace, card, lambda stored: card)


def export_for_anki(workspace: Workspace, learner: Learner) -> bytes:
    return anki_deck(cards(workspace, learner), learner.first_language or learner.language)


def add_own_word(workspace: Workspace, learner: Learner, word: str, meaning: str) -> None:
    """Saves a word and a meaning that the learner typed."""
    with concerns.screened(workspace, learner.id, f"{word}: {meaning}", "notebook"):
        save_word(workspace, learner, word, meaning)


def _change(workspace: Workspace, card: Card, how: Callable[[Card], Card]) -> None:
    """Changes the stored card, so that a page left open cannot bring back one that was struck or erased."""
    require(is_self(workspace, card.owner))
    for stored in workspace.store.find(Card, card.owner):
        if stored.id == card.id:
            workspace.store.put(how(stored))
