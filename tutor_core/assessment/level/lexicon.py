"""What the estimator knows about one word, whatever its capitals and apostrophes."""

from functools import lru_cache

from lemminflect import getAllInflections, getAllLemmas

from tutor_core.language.words import frequency, words


def bare_words(text: str) -> tuple[str, ...]:
    """Words as a hurried typist writes them, so that "I'm" and "im" are the same."""
    return tuple(word.replace("'", "") for word in words(text))


def is_known(word: str) -> bool:
    return frequency(word) >= (4.5 if len(word) < 3 else 3.0) or bool(getAllLemmas(word))


@lru_cache(maxsize=50_000)
def word_class(word: str) -> str:
    """Every form that the word can be, such as NNS/VBZ for "books"."""
    tags = {
        tag
        for part, lemmas in getAllLemmas(word).items()
        for tag, forms in getAllInflections(lemmas[0], part).items()
        if word in forms
    }
    return "/".join(sorted(tags)) or "NAME"
