"""The grammatical form of a sentence: its clauses, and whether it is a question."""

import re

from lemminflect import getAllLemmas

from tutor_core.language.words import plain, sentences


def any_of(*patterns: str) -> re.Pattern[str]:
    """Matches any of the patterns, as whole words."""
    return re.compile(rf"(?<!\w)(?:{'|'.join(patterns)})(?!\w)")


_LEAD = (
    r"(?:(?:and|but|so|or|also|then|now|well|oh|um+|ok|okay|yes|yeah|no|sure|great|good|fine|right|please"
    r"|sorry|excuse me|hi|hello|hey|thanks|thank you|by the way|actually|first|sir|madam)\b[ ,.!:]*){0,4}"
)
_WH = r"(?:what|which|where|when|who|whose|why|how)"
_HOW_MUCH = r"(?:how (?:much|many|long|far|often)|what time)"
_SUBJECT = r"(?:i|you|u|we|he|she|it|they|there|this|that|these|those|the|my|your|our|any\w*|some\w*)"
_INVERTED = (
    rf"(?:(?:is|are|am|does|did|can|could|will|would|shall|should|may|must)(?:n'?t)? {_SUBJECT}"
    r"|(?:do|have|has|was|were)(?:n'?t)? (?:i|you|u|we|they|there))\b"
)
# "What a day", "What I need is a room" and "When I arrived, it was shut" only look like questions.
_TELLS = (
    r"what an? |how (?:nice|lovely|kind|awful)\b|what (?:i|we|\w+(?:s|ed))\b(?<!what is).+\b(?:is|was)\b"
    r"|when (?:i|we|he|she|it|they|(?:my|our|the|an?|his|her|their) \w+) "
    r"(?!can|will|must|should).*(?:,| (?:i|we|it|he|she) )"
)
_QUESTION = any_of(
    rf"^{_LEAD}(?!{_TELLS})(?:(?:at|in|on|for|from|to|until|by) )?{_WH}s?",
    rf"(?:^|(?<=[,;:] )){_LEAD}(?:{_INVERTED}|{_HOW_MUCH})",
    rf"^{_LEAD}(?:is|are) (?:\w+ ){{0,2}}(?:included?|allowed|available|possible)",
    rf"(?:^|(?<=, )|please |you ){_LEAD}(?:tell (?:me|us)|let (?:me|us) know|explain)",
    r"(?<!n't )(?:like|want|wanted|need|love|wanna) (?:to )?(?:know|ask|find out|check (?:if|whether))",
    rf"wonder(?:ing|ed)? (?:if|whether|about|{_WH})|question about|any idea",
    # Many languages leave the question word at the end: "breakfast what time".
    rf"(?<!know )(?:(?:{_HOW_MUCH}|(?:is|are) {_WH})(?: \w+)?|where|when)\W*$",
)
_NEXT_CLAUSE = re.compile(
    r"(?<=[?!;])\s+|(?<=\?)(?=[a-z])|(?<=[a-z]{3}\.)\s+"
    rf"|,? (?:and|but|also)(?:,? also)?,? (?={_WH}\b|{_INVERTED}|i\b)|, (?={_WH} {_INVERTED}|{_HOW_MUCH})",
    re.IGNORECASE,
)


def clauses(line: str) -> list[str]:
    """The parts of a line that each say or ask one thing."""
    return [part for sentence in sentences(line) for part in _NEXT_CLAUSE.split(sentence) if part]


def asks(sentence: str) -> bool:
    """Whether it seeks an answer, even with no question mark, in broken word order or as "Tell me ..."."""
    return any(
        "?" in said or _QUESTION.search(said) or _opens_with_verb(said)
        for said in map(plain, clauses(sentence))
    )


def _opens_with_verb(said: str) -> bool:
    """Whether it is a question like "is coffee bad", unlike "is big bag", which only lacks its subject."""
    match = re.match(r"(?:is|are|does) (\w+) \w", said)
    kinds = getAllLemmas(match[1]) if match else {}
    return "NOUN" in kinds and not kinds.keys() & {"ADJ", "ADV"}


def questions(line: str) -> list[str]:
    return [clause for clause in clauses(line) if asks(clause)]
