"""The notebook's tabs: review, every card, and adding a word."""

from collections.abc import Sequence

import streamlit as st

from studio.parts import literal, session
from studio.parts.callbacks import callback
from tutor_core.learner.notebook import Card, Recall
from tutor_core.learner.profile import Learner
from tutor_core.records import now
from tutor_core.use_cases.conversations import notebook
from tutor_core.use_cases.workspace import Workspace

RECALLS: dict[Recall, str] = {"again": "I forgot", "hard": "Hard", "good": "I knew it", "easy": "Easy"}


def _answer(card: Card, label: str) -> None:
    if card.kind == "sentence":
        literal.difference(label, card.front, card.back)
    else:
        literal.labelled(f"{label}:", card.back)
    if card.note:
        literal.text(card.note, "quiet")


def review(workspace: Workspace, learner: Learner, cards: Sequence[Card]) -> None:
    if not (due := [card for card in cards if card.is_due(session.local(now()))]):
        st.success(f"All done. Your next review is on {session.day(cards[0].due)}.")
        return
    card = due[0]
    with st.container(border=True, width=640):
        st.caption(f"{len(due)} left. {'What does it mean?' if card.kind == 'word' else 'Can you fix this?'}")
        literal.heading(card.front)
        if st.session_state.get("turned") != card.id:
            st.button(
                "Show the answer",
                type="primary",
                on_click=st.session_state.update,
                args=({"turned": card.id},),
            )
            return
        _answer(card, "Answer")
        with st.container(horizontal=True, gap="xsmall"):
            for recall, label in RECALLS.items():
                if st.button(label, type="primary" if recall == "good" else "secondary"):
                    notebook.review(workspace, card, recall)
                    del st.session_state["turned"]
                    st.rerun()


def all_cards(workspace: Workspace, learner: Learner, cards: Sequence[Card]) -> None:
    st.download_button(
        "Export for Anki",
        lambda: notebook.export_for_anki(workspace, learner),
        "rehearse.apkg",
        icon=":material/download:",
    )
    newest = sorted(cards, key=lambda card: card.added, reverse=True)
    for card in newest if len(cards) <= 20 or st.toggle("Show all") else newest[:20]:
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            with st.container(gap="xxsmall"):
                _answer(card, session.day(card.added) if card.kind == "sentence" else card.front)
            st.button("Remove", key=card.id, on_click=callback(notebook.discard), args=(workspace, card))


def add_word(workspace: Workspace, learner: Learner, cards: Sequence[Card]) -> None:
    with st.form(f"word/{len(cards)}", width=640):
        word, meaning = st.text_input("Word", max_chars=100), st.text_input("What it means", max_chars=400)
        if st.form_submit_button("Save the word"):
            notebook.add_own_word(workspace, learner, word, meaning)
            st.toast("It is in your notebook.")
            st.rerun()
