"""The notebook's tabs: review, every card, and adding a word."""

from collections.abc import Sequence

import streamlit as st

from studio.parts import language, literal, session, voice_clarity, voice_player
from studio.parts.callbacks import callback
from studio.parts.language import _, retold
from tutor_core.learner.notebook import Card, Recall
from tutor_core.learner.profile import Learner
from tutor_core.records import now
from tutor_core.translation import N_
from tutor_core.use_cases.conversations import notebook
from tutor_core.use_cases.workspace import Workspace

_PLACE = "notebook"
RECALLS: dict[Recall, str] = {
    "again": N_("I forgot"),
    "hard": N_("Hard"),
    "good": N_("I knew it"),
    "easy": N_("Easy"),
}


def review(workspace: Workspace, learner: Learner, cards: Sequence[Card]) -> None:
    if not (due := [card for card in cards if card.is_due(session.local(now()))]):
        st.success(
            _("All done. Your next review is on {day}.", day=session.day(cards[0].due))
            if cards
            else _("All done.")
        )
        return
    card = due[0]
    with st.container(border=True, width=640):
        st.caption(_("{count} left.", count=len(due)) + f" {_(card.task)}")
        literal.heading(_front(card))
        if card.kind == "sound":
            voice_player.draw(_PLACE)
            voice_clarity.practice(workspace, learner, _PLACE, card.id, card.front, hidden=True)
        elif st.session_state.get("turned") == card.id:
            _answer(card, _("Answer"))
        else:
            st.button(
                _("Show the answer"),
                type="primary",
                on_click=st.session_state.update,
                args=({"turned": card.id},),
            )
            return
        with st.container(horizontal=True, gap="xsmall"):
            for recall, label in RECALLS.items():
                if st.button(
                    _(label), f"{recall}/{card.id}", type="primary" if recall == "good" else "secondary"
                ):
                    notebook.review(workspace, card, recall)
                    st.session_state.pop("turned", None)
                    st.rerun()


def all_cards(workspace: Workspace, learner: Learner, cards: Sequence[Card]) -> None:
    def remove(card: Card) -> None:
        notebook.discard(workspace, card)
        removed()[card.id] = card

    st.download_button(
        _("Export for Anki"),
        lambda: notebook.export_for_anki(workspace, learner),
        "rehearse.apkg",
        icon=":material/download:",
    )
    # A removed card keeps its place, so that a second tap cannot hit the next one.
    gone = {key: card for key, card in removed().items() if card.owner == learner.id}
    newest = sorted(
        ({card.id: card for card in cards} | gone).values(),
        key=lambda card: (card.added, card.id),
        reverse=True,
    )
    for card in newest if len(newest) <= 20 or st.toggle(_("Show all")) else newest[:20]:
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            with st.container(gap="xxsmall"):
                _answer(card, session.day(card.added) if card.kind in ("sentence", "sound") else _front(card))
                if card.id in gone and st.button(_("Bring it back"), f"back/{card.id}", type="tertiary"):
                    notebook.bring_back(workspace, removed().pop(card.id))
                    st.rerun()
            label = _("Removed") if card.id in gone else _("Remove")
            st.button(label, card.id, on_click=callback(remove), args=(card,), disabled=card.id in gone)


def removed() -> dict[str, Card]:
    """The cards that were removed in this tab, by id. Nothing else holds their text."""
    cards: dict[str, Card] = st.session_state.setdefault("removed_cards", {})
    return cards


def _front(card: Card) -> str:
    return retold(card.front) if card.kind == "fix" else card.front


def _answer(card: Card, label: str) -> None:
    if card.kind == "sentence":
        literal.difference(label, card.front, card.back)
    else:
        literal.labelled(f"{label}:", card.back)
    if card.note:
        literal.text(card.note_in(language.for_help()), "quiet")


def add_word(workspace: Workspace, learner: Learner, cards: Sequence[Card]) -> None:
    with st.form(f"word/{len(cards)}", width=640):
        word, meaning = (
            st.text_input(_("Word"), max_chars=100),
            st.text_input(_("What it means"), max_chars=400),
        )
        if st.form_submit_button(_("Save the word")):
            notebook.add_own_word(workspace, learner, word, meaning)
            st.toast(_("It is in your notebook."))
            st.rerun()
