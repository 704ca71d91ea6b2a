"""The benchmark of real pages, which needs Streamlit and so cannot be in the core."""
