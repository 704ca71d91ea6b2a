"""Training and measuring the built-in reader."""
