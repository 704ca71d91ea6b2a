"""What a teacher's pages draw."""
