"""For admins: how the models are doing, what they cost, and any attempt's traces."""

import streamlit as st

from studio.admin import model_calls
from studio.parts import literal, session
from tutor_core.use_cases.admin import metrics

workspace = session.workspace()
PERIODS = {1: "Today", 7: "7 days", 30: "30 days"}


st.title("Operations", anchor=False)
days = st.segmented_control("Period", PERIODS, default=1, required=True, format_func=PERIODS.__getitem__)
counts = metrics.counts(workspace, days)
if (spent := metrics.budget_spent(workspace)) is not None:
    st.progress(min(spent, 1.0), f"{spent:.0%} of today's budget is spent. A day starts at midnight UTC.")
if not counts:
    st.info("No model has been called in this period. The figures start with the first conversation.")
if (hit_rate := metrics.cache_hit_rate(counts)) is not None:
    st.metric("Reply cache hit rate", f"{hit_rate:.0f}%")
model_calls.table("By role", metrics.by_role(counts))
model_calls.table("By level", metrics.by_scenario(counts, "level"))
model_calls.table("By scenario", metrics.by_scenario(counts, "scenario"))
st.subheader("An attempt's traces", anchor=False)
if wanted := st.text_input("The attempt's id, or the link to its report", max_chars=500):
    with literal.errors_shown():
        found = metrics.traces(workspace, wanted)
        for trace in found:
            model_calls.trace(trace)
        if not found:
            st.info("No trace has that attempt. It may have expired, or needed no model.")
