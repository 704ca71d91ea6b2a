"""What the pages share. Each part calls use cases and draws the result."""
