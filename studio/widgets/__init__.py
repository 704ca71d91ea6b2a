"""Parts of pages. Each calls a use case and draws the result."""
