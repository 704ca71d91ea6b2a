"""The built-in reader: a small trained model that says what a learner's line does."""
