"""Tables of model calls, and one call's trace."""

import streamlit as st

from studio.parts import literal, session
from tutor_core.llm.trace import Trace
from tutor_core.use_cases.admin import metrics


def table(title: str, rows: list[metrics.Row]) -> None:
    if rows:
        st.subheader(title, anchor=False)
        st.dataframe(rows, hide_index=True, placeholder="–")


def trace(trace: Trace) -> None:
    tokens = trace.tokens
    with st.expander(
        literal.label(f"{session.local(trace.at):%H:%M:%S} {trace.role}: {trace.outcome}, {trace.seconds} s")
    ):
        literal.text(
            f"{trace.model}, request {trace.id}. {tokens.prompt} tokens read "
            f"({tokens.cached} from the cache), {tokens.reply} written.",
            "quiet",
        )
        for message in trace.prompt:
            literal.labelled(f"{message['role']}:", message["content"])
        literal.notice(f"Reply: {trace.reply}")
        if trace.error:
            literal.notice(trace.error, "error")
