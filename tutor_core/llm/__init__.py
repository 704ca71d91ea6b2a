"""Calls to chat models, local or remote."""
