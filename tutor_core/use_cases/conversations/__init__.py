"""Practising: turns, help, shared scenes, voice, the notebook and the study plan."""
