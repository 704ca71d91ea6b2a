"""The engine of Rehearse. It never imports Streamlit."""

import os

# ONNX Runtime and the hub's client read these as they are imported, by us or by a speech package.
os.environ.update(ORT_DISABLE_TELEMETRY="1", HF_HUB_DISABLE_TELEMETRY="1", DO_NOT_TRACK="1")
os.environ["STREAMLIT_BROWSER_GATHER_USAGE_STATS"] = "false"  # It outranks a user's own config.toml.
