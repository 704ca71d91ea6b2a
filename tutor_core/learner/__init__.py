"""What is known about a learner, derived from their reports."""
