"""How often a line called for each skill, so that errors can be weighed against chances to make them."""

import re
from collections import Counter

from tutor_core.assessment.corrections import corrected
from tutor_core.assessment.corrections.vocabulary import classes
from tutor_core.assessment.evidence import MarkedLine
from tutor_core.language.sentence_form import any_of, questions
from tutor_core.language.words import plain, sentences, words

_BY_CLASS = {
    "articles": {"ARTICLE"},
    "plurals": {"PLURAL"},
    "countability": {"NEVER_PLURAL"},
    "be_verb": {"BE", "IAM"},
    "past_simple": {"PAST"},
    "modals": {"MODAL"},
    "prepositions": {"PREP"},
    "pronouns": {"OBJECT", "OWNER"},
    "comparatives": {"COMPARATIVE", "SUPERLATIVE"},
    "word_forms": {"QUALITY", "ADVERB"},
    "linking": {"LINK"},
    "time_expressions": {"UNIT", "UNITS", "WEEKDAY", "MONTH"},
}
_BY_WORDING: dict[str, re.Pattern[str]] = {
    "countability": any_of("much|many|some|a few|a little"),
    "agreement": any_of(r"(?:he|she|it|there|(?:my|the|this) \w+) \w+s|has|does(?:n't)?|are"),
    "present_tenses": any_of(r"(?:am|is|are|\w+'(?:m|re)) \w+ing|usually|always|often|sometimes|every"),
    "past_simple": any_of(r"(?:was|were)(?:n't)?|didn't"),
    "present_perfect": any_of(r"(?:have|has|\w+'ve)(?:n't)? (?:\w+ )?(?:\w+(?:ed|en)|had|done|lost|made)"),
    "future": any_of(r"will|won't|\w+'ll|going to"),
    "conditionals": any_of("if|unless"),
    "passive": any_of(r"(?:is|are|was|were|be|been) \w{2,}(?:ed|en)"),
    "verb_patterns": any_of(r"(?:want|need|like|love|hope|try|enjoy|decide|plan)\w* (?:to|\w+ing)"),
    "negatives": any_of(r"not|never|\w+n't"),
    "comparatives": any_of("more|most|less"),
    "relative_clauses": any_of(r"(?<=\w )(?:who|which|whose)"),
    "polite_requests": any_of(r"please|(?:can|could|would|may) (?:i|you)|(?:i'd|would) like"),
}
_IN_ANY_SENTENCE = ("word_order", "word_choice", "spelling")


def chances_in(line: MarkedLine) -> Counter[str]:
    """Counts the line's chances to use each skill, in its corrected form, where a missing article can be seen."""
    wrong = Counter(correction.skill for correction in line.corrections)
    if not line.checked:  # Until the coach has read it, the rest of the line is neither right nor wrong.
        return wrong
    text = corrected(line.text, line.corrections)
    kinds = [classes(word) for word in words(text)]
    found = Counter(
        {skill: sum(bool(wanted & kind) for kind in kinds) for skill, wanted in _BY_CLASS.items()}
    )
    found += Counter({skill: len(pattern.findall(plain(text))) for skill, pattern in _BY_WORDING.items()})
    found += Counter(
        dict.fromkeys(_IN_ANY_SENTENCE, len(sentences(text))) | {"questions": len(questions(text))}
    )
    return found | wrong
