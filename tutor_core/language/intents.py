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

_LEAD = (
    r"(?:(?:and|but|so|or|also|then|now|well|oh|um+|ok|okay|yes|yeah|no|sure|great|good|fine|right|please"
    r"|sorry|excuse me|hi|hello|hey|thanks|thank you|by the way|actually|first|sir|madam)\b[ ,.!:]*)*"
)
_WH = r"(?:what|which|where|when|who|whose|why|how)"
_SUBJECT = r"(?:i|you|u|we|he|she|it|they|there|this|that|these|those|the|my|your|our|any\w*|some\w*)"
_INVERTED = (
    rf"(?:(?:is|are|am|does|did|can|could|will|would|shall|should|may|must)(?:n'?t)?\ {_SUBJECT}"
    r"|(?:do|have|has|was|were)(?:n'?t)?\ (?:i|you|u|we|they|there))\b"
)
_QUESTION = re.compile(
    rf"""
    \?
    | ^{_LEAD}(?:
        # "When I arrived, ..." and "What I need is ..." tell; "When I can come" asks.
        (?!what\ an?\ | how\ (?:nice|lovely|kind|awful)\b | what\ (?:i|we|happened)\b.*\b(?:is|was)\b
           | when\ (?:i|we|he|she|they|my\ \w+)\ (?!can|will|must|should)\w+.*(?:,|\ (?:i|we|it|he|she)\ ))
        (?:(?:at|in|on|for|from|to|until|by)\ )?{_WH}(?:'?s)?\b
      | (?:is|are|does)\ \w+\ (?:\w+\ )?(?:included|free|allowed|available|possible|open|ok)\b
    )
    | (?:^|[,;:]\ ){_LEAD}(?:{_INVERTED} | how\ (?:much|many|long)\b | what\ time\b)
    | (?:^|,\ |\bplease\ |\byou\ ){_LEAD}(?:tell\ (?:me|us)|let\ (?:me|us)\ know|explain)\b
    | (?<!n't\ )\b(?:like|want|wanted|need|love|wanna)\ (?:to\ )?(?:know|ask|find\ out|check\ (?:if|whether))\b
    | \bwonder(?:ing|ed)?\ (?:if|whether|about|{_WH})\b | \bquestion\ about\b | \bany\ idea\b
    | (?<!know\ )\b(?:how\ (?:much|many|long|far|often)|what\ time|(?:is|are)\ {_WH})(?:\ \w+)?\W*$
    | (?<!know\ )\b(?:where|when)\W*$
    """,
    re.VERBOSE,
)
_NEXT_CLAUSE = re.compile(
    rf"(?<=[?!;])\s+|(?<=\?)(?=[a-z])|(?<=[a-z]{{3}}\.)\s+|,?\s+(?:and|but|also)(?:,? also)?,?\s+(?={_WH}\b|{_INVERTED}|i\b)"
    rf"|,\s+(?=(?:{_WH}\ {_INVERTED}|how\ (?:much|many|long)\b))",
    re.IGNORECASE,
)
_STALL = re.compile(
    rf"""{_LEAD}(?:
      (?:i(?:'m|\ am)?\ )?(?:really\ |still\ )?(?:do\ not|don'?t|did\ not|didn'?t|can'?t|cannot|no|not)\ (?:really\ )?
        (?:understand|know|sure|get\ it|follow|remember|idea)
        (?:\ (?:you|it|that|this|yet|the\ question|this\ word|what\ (?:to|you)\ \w+|how\ to\ say.*))?
      | i\ have\ no\ idea | i?\ ?dunno | idk | pardon(?:\ me)? | what | huh | what\ (?:now|next|else)
      | what\ (?:do|should|can|must)\ i\ (?:do|say)(?:\ now|\ next)? | what\ (?:do\ )?you\ mean
      | (?:(?:can|could)\ you\ )?(?:please\ )?
        (?:repeat|say\ (?:it\ |that\ )?again|speak\ (?:more\ )?slow\w*)(?:\ that|\ it)?
      | my\ english\ is\ (?:not|bad|poor).* | let\ me\ think | (?:just\ |wait\ )?(?:a|one)\ (?:moment|second)
    )(?:,?\ (?:please|sorry))?\W*""",
    re.VERBOSE,
)
_ACTS: dict[Act, str] = {
    "greet": r"hello|hi|hey|good (?:morning|afternoon|evening)|(?:nice|pleased|glad) to (?:meet|see)",
    "thank": r"thanks?|thx|grateful|appreciate",
    "apologise": r"sorry|apolog\w+|forgive|my (?:fault|mistake)",
    "part": r"(?:good)?bye|see you|good night|take care|have a (?:nice|good|great|lovely)|(?:have to|must) go",
    "request": r"please|(?:can|could|may) (?:i|we)|(?:can|could|would|will) you|(?:'d|would) (?:like|love|rather)"
    r"|want|wanna|need|prefer|(?:'ll|will|i) (?:have|take|go)|(?:give|get|bring) me|possible|for me",
    "suggest": r"(?:how|what) about|let'?s|why (?:don'?t|not)|what if|suggest\w*|propos\w+|recommend|maybe"
    r"|perhaps|instead|should|shall|could|(?:i|we|you) can|can (?:i|we)|offer|would you|if (?:you|we|i)",
    "agree": r"agreed?|accept|deal|sounds? (?:good|great|fine)|(?:is|'s) (?:fine|ok|okay|good|great|perfect|right)"
    r"|works?|(?:'ll|will|i) take|(?:you're|you are) right|let'?s|confirm|see you|no problem|suits?",
    "refuse": r"no|not|\w+n't|cannot|cant|dont|afraid|disagree|but|however|too|unfortunately|rather",
    "opine": r"think|believe|feel|opinion|view|prefer|like|love|for me|agree|disagree|should|favou?rite|best",
    "compare": r"than|more|less|better|worse|as \w+ as|both|whereas|while|but|same|differen\w+|similar",
    "complain": r"not|no|\w+n't|cannot|problem|wrong|broken?|hurts?|pain\w*|\w*ache|sore|dirty|nois\w+|loud|too|bad|unhappy|complain\w*|disappoint\w+|still",
    "illustrate": r"example|instance|such as|case in point|consider|take|once|when",
    "justify": r"because|cause|since|so|as|reason|due to|that's why|in order to",
    "recount": r"\w{2,}[^e\W]ed|was|were|had|did(?:n't)?|went|left|lost|took|got|came|saw|made|fell|forgot|broke"
    r"|bought|ate|met|led|yesterday|ago|last",
    "plan": r"will|\w+'ll|going to|gonna|plan\w*|hope|want|would like|next|promise",
}
_ACT_PATTERNS = {act: re.compile(rf"\b(?:{pattern})\b") for act, pattern in _ACTS.items()}
_OPEN = re.compile(rf"\b{_WH}\b(?! about| if| don't| not)")
_NEGATION = re.compile(r"\b(?:no|not|never|none|nobody|nothing|cannot|cant|dont|without|neither)\b|n't\b")


def plain(text: str) -> str:
    """Lower case, with one kind of apostrophe and single spaces."""
    return " ".join(unicodedata.normalize("NFKC", text).lower().replace("’", "'").split())


def clauses(line: str) -> list[str]:
    """The parts of a line that each say or ask one thing."""
    return [part for sentence in sentences(line) for part in _NEXT_CLAUSE.split(sentence) if part]


def asks(sentence: str) -> bool:
    """Whether it seeks an answer, even with no question mark, in broken word order or as "Tell me ..."."""
    return any(_QUESTION.search(said) or _opens_with_verb(said) for said in map(plain, clauses(sentence)))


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
    return frozenset(act for act, pattern in _ACT_PATTERNS.items() if pattern.search(said))


def negates(text: str) -> bool:
    return bool(_NEGATION.search(plain(text)))
