"""Reads a list of learners as people paste it, or as spreadsheets and school systems export it."""

from tutor_core.school.roster.columns import Columns
from tutor_core.school.roster.entries import MAX_LEARNERS, Entry, Roster, roster_of
from tutor_core.school.roster.table import Table, read_file, read_text

__all__ = ["MAX_LEARNERS", "Columns", "Entry", "Roster", "Table", "read_file", "read_text", "roster_of"]
