"""What an admin's pages draw."""
