"""Names the kind of error that a model's edit would fix."""

from difflib import SequenceMatcher

from tutor_core.assessment.corrections.align import Edit
from tutor_core.assessment.corrections.vocabulary import article_for, classes, family, in_dictionary
from tutor_core.language.words import frequency

_PAIRS = {
    "quantity": ("much many", "less fewer", "little few"),
    "this_these": ("this these", "that those"),
    "pronoun_form": (
        "i me my mine myself",
        "he him his",
        "she her hers",
        "we us our ours",
        "they them their theirs",
        "you your yours",
    ),
    "pronoun_number": ("it they them",),
    "relative": ("who which that what whose where",),
    "negative": ("no not don't",),
}
_PRESENT = frozenset({"am", "is", "are", "do", "does", "have", "has"})
_PAST = frozenset({"was", "were", "did", "had"})


def classify(edit: Edit) -> str | None:
    """The kind of error that the edit fixes (a key of kinds.toml), or None if it is a matter of taste."""
    if any(classes(word) & {"SHORTHAND", "NUMBER"} or not word.isascii() for word in edit.old + edit.new):
        return None
    # What is left of a contraction typed with a space, as in "what s".
    if edit.old and edit.old[0] in ("s", "m", "t", "d", "ve", "re", "ll"):
        return None
    before = edit.before[-1] if edit.before else "."
    after = edit.after[0] if edit.after else "."
    if not edit.old:
        return _added(edit.new[0], before, after)
    if not edit.new:
        return _dropped(edit.old[0], after)
    return _replaced(edit.old[0], edit.new[0], before, after)


def _added(word: str, before: str, after: str) -> str | None:
    found = classes(word)
    if "ARTICLE" in found:
        return "missing_the" if word == "the" else "missing_a"
    if word == "to" and "BASE" in classes(after) and classes(after) & {"VERB"}:
        return "missing_to"
    if "PREP" in found:
        return "missing_preposition"
    if "BE" in found or word == "be":
        return "missing_be"
    if word in ("do", "does", "did"):
        return "question_do"
    if "SUBJECT" in found and classes(after) & {"AUX", "VERB"} and "VERB" not in classes(before):
        return "missing_subject"
    return "missing_object" if word in ("it", "them") else None


def _dropped(word: str, after: str) -> str | None:
    found = classes(word)
    if "ARTICLE" in found:
        return "extra_article"
    if word == "to" and {"BASE", "VERB"} <= classes(after):
        return "extra_to"
    if "PREP" in found:
        return "extra_preposition"
    return "extra_be" if "BE" in found and "VERB" in classes(after) else None


def _replaced(old: str, new: str, before: str, after: str) -> str | None:
    shared = classes(old) & classes(new)
    if {old, new} == {"a", "an"}:
        return f"use_{new}" if article_for(after) == new else None
    if "ARTICLE" in shared:
        return "wrong_article"
    if "PREP" in shared:
        return "wrong_preposition"
    for kind, groups in _PAIRS.items():
        if any({old, new} <= set(group.split()) for group in groups):
            return kind
    if old.replace("'s", "") == new.replace("'s", "") or old.endswith("n't") != new.endswith("n't"):
        return None
    if family(old) & family(new):
        return _inflected(old.removesuffix("n't"), new.removesuffix("n't"), before)
    alike = SequenceMatcher(None, old, new).ratio()
    if not in_dictionary(old) and frequency(old) < min(4.0, frequency(new) - 0.5):
        # Too little is left of a very short word to tell what it was.
        return "spelling" if alike >= 0.6 and (len(old) > 3 or sorted(old) == sorted(new)) else None
    stem = max(4, min(len(old), len(new)) - 2)
    if old[:stem] == new[:stem]:
        return "word_form"
    return "confused_word" if alike >= 0.66 else None


def _inflected(old: str, new: str, before: str) -> str | None:
    """The kind of error when one form of a word replaces another."""
    was, now = classes(old), classes(new)
    if old in _PRESENT | _PAST and new in _PRESENT | _PAST:
        if (old in _PAST) == (new in _PAST):
            return "agreement"
        return "past" if new in _PAST else "present"
    if (was | now) & {"COMPARATIVE", "SUPERLATIVE"}:
        return "comparison"
    follows_subject = bool(classes(before) & {"SUBJECT", "MID"}) or before in ("who", "which")
    is_verb = follows_subject or ("VERB" in was and not classes(before) & {"DET", "QUALITY", "MANY", "PREP"})
    if not is_verb and "NOUN" in was and "PLURAL" in now:
        return "plural"
    if not is_verb and "PLURAL" in was and "NOUN" in now:
        return "uncountable" if "NEVER_PLURAL" in now else "singular"
    if "ING" in now or new == "being":
        return "ing_form"
    if "PARTICIPLE" in now and (classes(before) & {"HAVE", "BE"} or "PAST" not in now):
        return "participle" if "BE" not in classes(before) else "passive"
    if "BASE" in now and (before == "to" or classes(before) & {"MODAL", "DO"}):
        return "base_form"
    if ("BASE" in was and "THIRD" in now) or ("THIRD" in was and "BASE" in now):
        return "agreement"
    if "PAST" in now:
        return "past"
    return "present" if "PAST" in was and now & {"BASE", "THIRD"} else "verb_form"
