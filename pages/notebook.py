"""Saved words and corrected sentences: review them, list them, take them to Anki."""

import streamlit as st

from studio.learn import notebook_tabs
from studio.parts import literal, session
from tutor_core.use_cases.conversations import notebook

workspace, learner = session.workspace(), session.me() or session.go("classes")
cards = notebook.cards(workspace, learner)


st.title("Notebook", anchor=False)
if not cards:
    st.write("Your corrected sentences come here, with the words that you save in a conversation.")
parts = {"Review": notebook_tabs.review, "All cards": notebook_tabs.all_cards} if cards else {}
parts["Add a word"] = notebook_tabs.add_word
for tab, draw in zip(st.tabs([*parts], key="part"), parts.values(), strict=True):
    with tab, literal.errors_shown():
        draw(workspace, learner, cards)
