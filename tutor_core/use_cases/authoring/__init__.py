"""Making scenarios: drafts, review, test plays and versions."""
