"""After a conversation: building its report, rulings on it, and the debrief."""
