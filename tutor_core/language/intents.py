"""What a sentence does, whatever it is about: ask, request, apologise, stall. Learners' errors are expected."""

import re
import unicodedata

from tutor_core.language.words import sentences

_LEAD = (
    r"(?:(?:and|but|so|also|then|now|well|oh|um+|ok|okay|yes|yeah|no|sure|great|good|fine|right|please|sorry"
    r"|excuse me|hi|hello|hey|thanks|thank you|by the way|actually|first|sir|madam)\b[ ,.!:]*)*"
)
_WH = r"(?:what|which|where|when|who|whom|whose|why|how)"
_SUBJECT = r"(?:i|you|we|he|she|it|they|there|this|that|these|those|the|my|your|our|any\w*|some\w*)"
_QUESTION = re.compile(
    rf"""
    \?
    | (?:^|[,;:]\ ){_LEAD}(?:
        (?:(?:at|in|on|for|from|to|until|by)\ )?(?!what\ an?\ |how\ (?:nice|lovely|kind|awful)\b)
        {_WH}(?:'?s)?\b(?!\ (?:i|we|he|she|they|it|my\ \w+)\ (?:was|were|had|\w+ed)\b)
      | (?:is|are|am|does|did|can|could|will|would|shall|should|may|must)(?:n'?t)?\ {_SUBJECT}\b
      | (?:do|have|has|was|were)(?:n'?t)?\ (?:i|you|we|they|there)\b
      | (?:is|are|does)\ \w+\ \w+
    )
    | (?<!\ i\ )(?<!^i\ )(?<!\ to\ )\b(?:tell|show)\ (?:me|us)\b | \blet\ (?:me|us)\ know\b
    | \b(?:like|want|wanted|need|love|wanna)\ (?:to\ )?(?:know|ask|find\ out)\b
    | \bi(?:\ was|\ am|'m)?\ wonder(?:ing|ed)?\b | \bquestion\ about\b | \bany\ idea\b
    | \b(?:how\ (?:much|many|long|far|often)|what\ time|is\ (?:where|what|when))(?:\ \w+)?\W*$
    """,
    re.VERBOSE,
)


def plain(text: str) -> str:
    """Lower case, with one kind of apostrophe and single spaces."""
    return " ".join(unicodedata.normalize("NFKC", text).lower().replace("’", "'").split())


def asks(sentence: str) -> bool:
    """Whether it seeks an answer, even with no question mark, in broken word order or as "Tell me ..."."""
    return any(_QUESTION.search(plain(part)) for part in sentences(sentence))
