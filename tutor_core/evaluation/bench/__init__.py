"""Speed, as ratios from one run. It works in temporary folders, and never touches stored work."""
