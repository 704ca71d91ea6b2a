"""For admins: how the models are doing, what they cost, and any attempt's traces."""

import streamlit as st

from studio.parts import literal, session
from tutor_core.llm.trace import Trace
from tutor_core.use_cases.admin import metrics

workspace = session.workspace()
PERIODS = {1: "Today", 7: "7 days", 30: "30 days"}


def table(title: str, rows: list[metrics.Row]) -> None:
    if rows:
        st.subheader(title, anchor=False)
        st.dataframe(rows, hide_index=True, placeholder="–")


def call(trace: Trace) -> None:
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


st.title("Operations", anchor=False)
days = st.segmented_control("Period", PERIODS, default=1, required=True, format_func=PERIODS.__getitem__)
counts = metrics.counts(workspace, days)
if workspace.settings.token_budget or workspace.settings.daily_cost:
    spent = workspace.meter.share_spent()
    st.progress(min(spent, 1.0), f"{spent:.0%} of today's budget is spent. A day starts at midnight UTC.")
if not counts:
    st.info("No model has been called in this period. The figures start with the first conversation.")
table("By role", metrics.by_role(counts))
table("By level", metrics.by_scenario(counts, "level"))
table("By scenario", metrics.by_scenario(counts, "scenario"))
st.subheader("An attempt's traces", anchor=False)
if wanted := st.text_input("The attempt's id, or the link to its report", max_chars=500):
    with literal.errors_shown():
        found = metrics.traces(workspace, wanted)
        for trace in found:
            call(trace)
        if not found:
            st.info("No trace has that attempt. It may have expired, or needed no model.")
