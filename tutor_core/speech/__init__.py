"""Speech in and out: recognising a recording, timing it, and giving characters a voice."""
