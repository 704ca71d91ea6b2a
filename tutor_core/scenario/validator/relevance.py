"""Objectives and facts that belong to some other scene."""

import re
from collections.abc import Iterator

from tutor_core.language.embeddings import similarity
from tutor_core.language.numbers import in_digits
from tutor_core.language.topics import new_words, topic_words
from tutor_core.language.words import is_english
from tutor_core.scenario.draft import Finding
from tutor_core.scenario.schema import Scenario
from tutor_core.scenario.validator.passages import passages, quoted
from tutor_core.scenario.validator.rules import word_list

_SCENE = ("title", "setting", "learner_role", "role", "goal", "opener")
_RELATED = 0.52
_ABOUT_ONESELF = re.compile(r"(?:I|My)\b")


def findings(scenario: Scenario) -> Iterator[Finding]:
    """Yields a finding for each objective or fact that is unrelated to the rest of the scene."""
    if not is_english(scenario.setting):
        return
    texts = passages(scenario)
    for field in ("objectives", "facts"):
        for text in filter(is_english, texts[field]):
            # A character's own tastes and plans suit almost any scene.
            if not _ABOUT_ONESELF.match(text) and _relatedness(text, texts) < _RELATED:
                yield Finding(
                    field=field,
                    problem=f"{quoted(text)} has nothing to do with the rest of the scene.",
                    fix="Replace it with one that fits the setting.",
                )


def _relatedness(text: str, texts: dict[str, list[str]]) -> float:
    """How close the text is to the scene: its similarity as a sentence plus that of its words."""
    own = _particulars(text)
    scene = [line for field in _SCENE for line in texts[field]]
    items = [
        line
        for field in ("objectives", "facts", "challenges", "vocabulary")
        for line in texts[field]
        if line != text
    ]
    around = [word for line in scene + items for word in _particulars(line)]
    if len(own) < 2 or not around:
        return 1.0
    as_sentence = similarity([text], [" ".join(scene), *scene]).max()
    return float(as_sentence + similarity(own, around).max(axis=1).mean())


def _particulars(text: str) -> list[str]:
    """The words that tie a text to one scene. "Pay by card" has none."""
    anywhere = word_list("anywhere") | word_list("framing") | word_list("measures") | word_list("speech")
    return new_words(topic_words(in_digits(text)), list(anywhere))
