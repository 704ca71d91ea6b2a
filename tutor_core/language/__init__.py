"""Facts about English that every other part shares."""
