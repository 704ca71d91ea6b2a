"""How clearly each word of a known text was said, judged from the sound."""
