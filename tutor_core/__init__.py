"""The engine of Rehearse. It never imports Streamlit."""

import os

# ONNX Runtime sets up telemetry as it is imported, by us or by a speech package, unless this is set first.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
