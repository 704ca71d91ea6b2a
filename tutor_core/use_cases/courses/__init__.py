"""Courses: keeping them, setting one for a class, and following one alone."""
