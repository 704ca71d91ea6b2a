"""Words and sentences: splitting them, and how hard or how English they are."""

import re
import unicodedata
from functools import cache, lru_cache

from cefrpy import CEFRAnalyzer
from lemminflect import getAllLemmas
from wordfreq import zipf_frequency

APOSTROPHES = "'’‘ʼ＇′`´"
PLAIN_APOSTROPHE = str.maketrans(dict.fromkeys(APOSTROPHES, "'"))
WORD = re.compile(rf"[^\W\d_]+(?:[{APOSTROPHES}][^\W\d_]+)*")
_SENTENCE_END = re.compile(
    r"(?<!\bMr\.)(?<!\bMs\.)(?<!\bDr\.)(?<!\bSt\.)(?<!\bMrs\.)(?<=[.!?])\s+(?![a-z])|\n+"
)
_NEIGHBOURS = ("es", "fr", "de", "it", "pt", "tr", "id", "vi", "pl", "nl")


def words(text: str) -> list[str]:
    """Lower-case words, with a contraction as one word. Numbers and punctuation are left out."""
    return [*_words(text)]


@lru_cache(maxsize=4096)
def _words(text: str) -> list[str]:
    return WORD.findall(unicodedata.normalize("NFKC", text.translate(PLAIN_APOSTROPHE)).lower())


def sentences(text: str) -> list[str]:
    return [part.strip() for part in _SENTENCE_END.split(text) if part.strip()]


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


@lru_cache(maxsize=50_000)
def frequency(word: str, language: str = "en") -> float:
    """How common a word is, on the Zipf scale: 7 for "the", 4 for "luggage", 0 for one never seen."""
    # Common words are enough to tell another language, and the full lists would take 250 MB more.
    return zipf_frequency(word, language, "best" if language == "en" else "small")


@lru_cache(maxsize=50_000)
def lemmas(word: str) -> frozenset[str]:
    """The word and each dictionary form that it may come from."""
    return frozenset({word, *(lemma for found in getAllLemmas(word).values() for lemma in found)})


def same_words(first: str, second: str) -> bool:
    """Whether two texts have the same words in the same order, ignoring inflections."""
    ones, others = words(first), words(second)
    return len(ones) == len(others) and all(lemmas(a) & lemmas(b) for a, b in zip(ones, others, strict=True))


@lru_cache(maxsize=50_000)
def word_level(word: str) -> float | None:
    """The level of the word's easiest sense, from 1 (A1) to 6 (C2), or None if it is not listed."""
    return min((level for lemma in lemmas(word) for level in sense_levels(lemma).values()), default=None)


def sense_levels(word: str) -> dict[str, float]:
    """The word's level as each part of speech, by its Penn tag."""
    found = _levels().get_pos_level_dict_for_word(word, True, True)
    return {tag: float(level) for tag, level in found.items()}


def is_english(text: str) -> bool:
    """Whether the text is mostly English. Misspellings and the odd foreign word still pass."""
    found = words(text)
    latin = [word for word in found if all("LATIN" in unicodedata.name(c, "") or c == "'" for c in word)]
    # Chinese and Japanese have no spaces, and a word is about two characters.
    other = sum(max(1, len(word) // 2) for word in found if word not in latin)
    if other > len(latin):
        return False
    english = sum(frequency(word) for word in latin)
    if english >= 4.8 * len(latin):
        return True
    margin = max(2.0, 0.6 * len(latin))
    return all(sum(frequency(word, other) for word in latin) < english + margin for other in _NEIGHBOURS)


def plain(text: str) -> str:
    """The text in lower case, with one kind of apostrophe and single spaces."""
    text = WORD.sub(lambda word: word[0].translate(PLAIN_APOSTROPHE), text)  # Elsewhere a backtick is markup.
    return " ".join(unicodedata.normalize("NFKC", text).lower().replace("’", "'").split())


@cache
def _levels() -> CEFRAnalyzer:
    return CEFRAnalyzer()
