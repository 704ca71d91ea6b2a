"""Training the error tagger, and the model-written lines that it learns from."""
