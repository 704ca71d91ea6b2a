"""The engine of Rehearse. It never imports Streamlit."""
