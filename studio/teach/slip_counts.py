"""Tells an author how often the partner went beyond the facts or the level."""

import streamlit as st

from tutor_core.use_cases.authoring.slips import Slips


def draw(slips: Slips) -> None:
    if slips.unlisted_amounts:
        st.info(
            f"Replies with a price or time that no fact gives: {slips.unlisted_amounts} of {slips.replies}. "
            "Add the facts that learners ask for."
        )
    if slips.above_level:
        st.info(f"Replies that were above the level: {slips.above_level} of {slips.replies}.")
