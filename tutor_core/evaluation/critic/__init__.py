"""Training and scoring the validator's critic."""
