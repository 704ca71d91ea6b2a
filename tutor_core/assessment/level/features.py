"""Turns a learner's words into rates that do not depend on how much was said."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from tutor_core.assessment.level.lexicon import word_class
from tutor_core.language.words import frequency


def features(found: Sequence[str]) -> dict[str, float]:
    masked = [word if frequency(word) >= 5.3 else word_class(word) for word in found]
    counts = Counter([*masked, *map(" ".join, pairwise(masked))])
    return {name: (count / len(found)) ** 0.5 for name, count in counts.items()}
