"""Running a class: rosters, assignments, sign-in, the live console and privacy."""
