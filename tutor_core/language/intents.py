"""What a sentence does, whatever its topic: ask, request, apologise, stall. Errors are expected."""

import re
import unicodedata
from typing import Literal

from lemminflect import getAllLemmas

from tutor_core.language.words import sentences

Act = Literal[
    "greet", "thank", "apologise", "part", "request", "suggest", "agree", "refuse", "opine", "compare",
    "complain", "illustrate", "justify", "recount", "plan",
]  # fmt: skip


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
_LOST = any_of(
    r"(?:i(?:'m| am)? )?(?:really |still )?(?:do not|don'?t|did not|didn'?t|can'?t|cannot|no|not) "
    r"(?:really )?(?:understand|know|sure|get it|follow|remember|idea)"
    r"(?: (?:you|it|that|this|yet|the question|this word|what (?:to|you) \w+|how to say.*))?",
    r"i have no idea|(?:i )?dunno|idk|pardon(?: me)?|huh|what(?: now| next| else)?",
    r"what (?:do|should|can|must) i (?:say(?: now| next)?|do now|do next)|what (?:do )?you mean",
    r"(?:(?:can|could) you )?(?:please )?(?:repeat|say (?:it |that )?again|speak (?:more )?slow\w*)",
    r"my english is (?:not|bad|poor).*|let me think|(?:just |wait )?(?:a|one) (?:moment|second)",
)
_STALL = re.compile(rf"{_LEAD}{_LOST.pattern}(?: that| it)?(?:,? (?:please|sorry))?\W*")
_ACTS: dict[Act, re.Pattern[str]] = {
    "greet": any_of(r"hello|hi|hey|good (?:morning|afternoon|evening)|(?:nice|pleased|glad) to (?:meet|see)"),
    "thank": any_of(r"thanks?|thx|grateful|appreciate"),
    "apologise": any_of(r"sorry|apolog\w+|forgive|(?:my|our) (?:fault|mistake)"),
    "part": any_of(r"(?:good)?bye|see you|good night|take care|have a (?:nice|good|great|lovely)|must go"),
    "request": any_of(
        r"please|(?:can|could|may) (?:i|we)|(?:can|could|would|will) you",
        r"(?:\w+'d|would) (?:like|love|rather)",
        r"want|wanna|need|prefer|(?:\w+'ll|will|i) (?:have|take|go)|(?:give|get|bring) me|possible|for me",
    ),
    "suggest": any_of(
        r"(?:how|what) about|let'?s|why (?:don'?t|not)|what if|suggest\w*|propos\w+|recommend|maybe|perhaps",
        r"instead|should|shall|could|(?:i|we|you) can|can (?:i|we)|offer|would you|if (?:you|we|i)",
        r"do you want",
    ),
    "agree": any_of(
        r"agreed?|accept|deal|(?:sounds?|is|\w+'s) (?:fine|ok|okay|good|great|perfect|right)|works?|suits?",
        r"(?:\w+'ll|will|i) take|(?:you're|you are) right|let'?s|confirm|see you|no problem",
    ),
    "refuse": any_of(r"no|not|\w+n't|cannot|afraid|disagree|object|but|however|too|sadly|rather"),
    "opine": any_of(r"think|believe|feel|opinion|view|prefer|like|love|for me|(?:dis)?agree|should|best"),
    "compare": any_of(r"than|more|less|better|worse|as \w+ as|both|whereas|while|but|same|differen\w+"),
    "complain": any_of(
        r"not|no|\w+n't|cannot|problem|wrong|broken?|too|bad|unhappy|complain\w*|disappoint\w+|still|afraid",
        r"hurts?|pain\w*|\w*ache|sore|dirty|nois\w+|loud",
    ),
    "illustrate": any_of(r"example|instance|such as|case in point|consider|take|once|when"),
    "justify": any_of(r"because|cause|since|so|as|reason|due to|that's why|in order to"),
    "recount": any_of(
        r"\w{2,}[^e\W]ed|was|were|had|did(?:n't)?|went|left|lost|took|got|came|saw|made|fell|forgot|broke",
        r"bought|ate|met|led|yesterday|ago|last|once",
    ),
    "plan": any_of(r"will|\w+'ll|going to|gonna|plan\w*|hope|want|would like|next|promise"),
}
_OPEN = any_of(rf"{_WH}(?! about| if| don't| not)")
_NEGATION = any_of(r"no|not|never|none|nobody|nothing|cannot|cant|dont|without|neither|\w+n't")


def plain(text: str) -> str:
    """Lower case, with one kind of apostrophe and single spaces."""
    return " ".join(unicodedata.normalize("NFKC", text).lower().replace("’", "'").split())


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
    """A question such as "is coffee bad", unlike "is big bag", which only lacks its subject."""
    match = re.match(r"(?:is|are|does) (\w+) \w", said)
    kinds = getAllLemmas(match[1]) if match else {}
    return "NOUN" in kinds and not kinds.keys() & {"ADJ", "ADV"}


def questions(line: str) -> list[str]:
    return [clause for clause in clauses(line) if asks(clause)]


def seeks_information(clause: str) -> bool:
    """Whether it asks who, what, where and so on. "How about Friday?" suggests instead."""
    return asks(clause) and bool(_OPEN.search(plain(clause)))


def stalls(sentence: str) -> bool:
    """Whether it only says that the speaker is lost: "I no understand", "And now what?"."""
    return bool(_STALL.fullmatch(plain(sentence)))


def acts(text: str) -> frozenset[Act]:
    """The acts whose usual wording the text has. Most of these are hints, not proof."""
    said = plain(text)
    return frozenset(act for act, pattern in _ACTS.items() if pattern.search(said))


def negates(text: str) -> bool:
    return bool(_NEGATION.search(plain(text)))
