"""The ways in: the Streamlit app and the command line."""
