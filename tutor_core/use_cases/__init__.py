"""All that pages and commands call. Permissions are checked here."""
