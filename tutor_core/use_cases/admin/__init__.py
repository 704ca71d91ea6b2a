"""Running the studio: backup, doctor, metrics and the demo."""
