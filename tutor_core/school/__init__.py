"""Accounts, classes and assignments."""
