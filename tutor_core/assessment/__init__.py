"""Judging a learner's English from evidence. Nothing here touches storage."""
