"""Turns a direct question into a reported one: "When did you buy it?" into "when you bought it"."""

import re
from typing import NamedTuple

from lemminflect import getAllLemmas, getInflection

_QUESTION = re.compile(
    r"(?P<wh>(?:what|which|who|where|when|why|how)(?: (?!you\b|i\b)[\w-]+){0,4}?)? ?"
    r"\b(?P<aux>do|does|did|is|are|am|was|were|have|has|can|could|will|would|should|must) (?P<rest>.+)",
    re.IGNORECASE,
)
_OF_SUBJECT = re.compile(
    r"(?:what|who) (?:\w+ed|made|went|brings|happens|seems) .*|what happened", re.IGNORECASE
)
_PRONOUNS = {"i", "you", "we", "he", "she", "it", "they", "there"}
_DETERMINERS = {"the", "a", "an", "my", "your", "our", "this", "that", "these", "those", "one", "each"}
_LIKELY_VERBS = {
    "cost",
    "take",
    "open",
    "close",
    "start",
    "end",
    "leave",
    "last",
    "be",
    "like",
    "need",
    "look",
}
_AFTER_SUBJECT = {
    "in",
    "on",
    "at",
    "to",
    "for",
    "from",
    "like",
    "now",
    "today",
    "open",
    "ready",
    "free",
    "available",
}


class Clause(NamedTuple):
    wh: str
    """The question words, or "if" for a question that wants a yes or a no."""
    words: str
    """The rest of the question, in the order of a statement."""

    def __str__(self) -> str:
        return f"{self.wh} {self.words}".strip()


def reported(question: str) -> Clause | None:
    """The question as a reported clause, or None unless it is one plain question."""
    text = re.sub(r"(?i)\b(what|where|who|how)['’]s\b", r"\1 is", question.strip().removesuffix("?"))
    text = re.sub(r"(?i),? (?:please|then|sir|madam|exactly)$", "", text)
    if re.search(r"[,.;:?!]|\b(?:and|or) (?:wh|how|do|did|is)", text):
        return None
    if _OF_SUBJECT.fullmatch(text):
        return Clause(text[0].lower() + text[1:], "")
    if not (found := _QUESTION.fullmatch(text)):
        return None
    wh, aux, rest = (found["wh"] or "if").lower(), found["aux"].lower(), found["rest"].split()
    bare = rest[0].lower() not in _PRONOUNS | _DETERMINERS
    if bare and not (aux[0] == "d" and _LIKELY_VERBS.intersection(rest[1:2])):  # As in "does delivery cost".
        return Clause(wh, f"{aux} {found['rest']}") if wh != "if" and aux[0] != "d" else None
    size = 1 if bare else _subject_size(aux, rest)
    subject, after = rest[:size], rest[size:]
    if aux not in ("do", "does", "did"):
        return Clause(wh, " ".join([*subject, aux, *after]))
    verb = next((place for place, word in enumerate(after) if _is_verb(word)), None)
    if verb is None or "not" in after[:verb]:
        return Clause(wh, " ".join([*subject, aux, *after])) if after else None
    if aux != "do":
        after[verb] = getInflection(after[verb], "VBD" if aux == "did" else "VBZ")[0]
    return Clause(wh, " ".join([*subject, *after]))


def _subject_size(aux: str, words: list[str]) -> int:
    """How many of the first words are the subject."""
    if words[0].lower() in _PRONOUNS or (words[0] in ("this", "that") and _is_verb("".join(words[1:2]))):
        return 1
    places = range(2, len(words))
    if aux in ("is", "are", "was", "were", "have", "has"):
        ends = [
            n
            for n in places
            if words[n] in _AFTER_SUBJECT - {"for"} or words[n].endswith(("ing", "ed", "en"))
        ]
    else:
        ends = [n for n in places if words[n] in _LIKELY_VERBS] or [n for n in places if _is_verb(words[n])][
            -1:
        ]
    return min(ends, default=len(words))


def _is_verb(word: str) -> bool:
    return word in getAllLemmas(word).get("VERB", ()) and word not in ("last", "still")
