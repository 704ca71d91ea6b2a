"""Splits a line into words, numbers and marks that remember their place in it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from tutor_core.language.words import APOSTROPHES, PLAIN_APOSTROPHE

_TOKEN = re.compile(
    r"(?P<address>(?:https?://|www\.)\S+|(?<![\w.])[\w.]+(?:@\w+)?\.(?:com|org|net|edu|cn|uk)\b)"
    r"|(?i:(?:i|you|he|she|it|we|they|that|there|what) (?:m|re|s|ve|ll)(?= ))"  # A space for an apostrophe.
    r"|[$£€¥]?\d+(?:[.,:]\d+)*[^\W_]*"
    rf"|[^\W_]+(?:[-{APOSTROPHES}][^\W_]+)*"
    r"|\S|\n"
)
_CLITICS = {"m": "am", "re": "are", "s": "is", "ve": "have", "ll": "will", "d": "would"}
_HOSTS = frozenset({"i", "you", "he", "she", "it", "we", "they", "that", "there", "what", "who"})
_NEGATED = {"can't": "can", "cannot": "can", "won't": "will", "shan't": "shall"}
# Chat drops apostrophes. "Its", "ill", "well" and "were" are words too, so they stay as typed.
_BARE = {
    word.replace("'", ""): word
    for word in re.findall(
        r"\S+",
        "i'm i've you're you've they're they've we've he's she's that's there's what's don't doesn't "
        "didn't isn't aren't wasn't weren't can't couldn't won't wouldn't shouldn't haven't hasn't hadn't",
    )
}


@dataclass(frozen=True)
class Token:
    text: str
    start: int
    word: str
    """In lower case, with a plain apostrophe, also where the learner left it out."""
    opens: bool
    """Whether it starts a sentence."""

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def is_mark(self) -> bool:
        return not any(c.isalnum() for c in self.text)

    @property
    def is_name(self) -> bool:
        return self.text[0].isupper() and not self.opens and self.word.partition("'")[0] != "i"

    def spelt_out(self) -> list[str]:
        """Its words, with a contraction in full. A mark gives none."""
        host, _, clitic = ("it's" if self.word == "its" else self.word).partition("'")
        if host in _HOSTS and clitic in _CLITICS:
            return [host, _CLITICS[clitic]]
        if self.word in _NEGATED or (clitic == "t" and self.word in _BARE.values()):
            return [_NEGATED.get(self.word, host[:-1]), "not"]
        return [] if self.is_mark else [self.word]


def tokenise(text: str) -> tuple[Token, ...]:
    """Splits the text into tokens, noting where each starts and whether it opens a sentence."""
    tokens, opens = [], True
    for found in _TOKEN.finditer(text):
        word = found[0].lower().translate(PLAIN_APOSTROPHE).replace(" ", "'")
        token = Token(found[0], found.start(), _BARE.get(word, word), opens)
        tokens.append(token)
        opens = word in ".!?\n" or (opens and token.is_mark)
    return tuple(tokens)


def sentences(tokens: Sequence[Token]) -> list[range]:
    """The tokens of each sentence, by index."""
    starts = [at for at, token in enumerate(tokens) if token.opens and not token.is_mark]
    return [range(start, stop) for start, stop in pairwise([*starts, len(tokens)])]
