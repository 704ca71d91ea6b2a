"""Scenarios: their format, their checks, their folders and their drafting."""
