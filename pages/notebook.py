"""Saved words and corrected sentences: review them, list them, take them to Anki."""

import streamlit as st

from studio.learn import notebook_tabs
from studio.parts import literal, session
from studio.parts.language import _
from tutor_core.use_cases.conversations import notebook

workspace, learner = session.workspace(), session.me() or session.go("classes")
cards = notebook.cards(workspace, learner)


st.title(_("Notebook"), anchor=False)
if not cards:
    st.write(_("Your corrected sentences come here, with the words that you save in a conversation."))
parts = (
    {_("To review"): notebook_tabs.review, _("All cards"): notebook_tabs.all_cards}
    if cards or notebook_tabs.removed()
    else {}
)
parts[_("Add a word")] = notebook_tabs.add_word
for tab, draw in zip(st.tabs([*parts], key="part"), parts.values(), strict=True):
    with tab, literal.errors_shown():
        draw(workspace, learner, cards)
