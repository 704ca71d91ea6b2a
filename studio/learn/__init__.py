"""What a learner's pages draw."""
