"""One small pretrained encoder. The reader and the error tagger are each an adapter over it."""
