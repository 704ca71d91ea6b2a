"""What a word can be, and its other forms. There is no tagger, so a word keeps every class it may have."""

import re
import tomllib
from functools import cache, lru_cache
from importlib.resources import files

from lemminflect import getAllInflections, getAllLemmas, getInflection

from tutor_core.language.words import frequency, lemmas, sense_levels

_FUNCTION = frozenset(
    {"DET", "SUBJECT", "OBJECT", "AUX", "MODAL", "PREP", "LINK", "WH", "MID", "MANY", "DEGREE"}
)
_VERB_FORMS = {"BASE": "VB", "THIRD": "VBZ", "PAST": "VBD", "PARTICIPLE": "VBN", "ING": "VBG"}
_FORMS = {
    **{name: ("VERB", tag) for name, tag in _VERB_FORMS.items()},
    "NOUN": ("NOUN", "NN"),
    "PLURAL": ("NOUN", "NNS"),
    "ADJ": ("ADJ", "JJ"),
    "COMPARATIVE": ("ADJ", "JJR"),
    "SUPERLATIVE": ("ADJ", "JJS"),
}
# Where the dictionary's first choice is dated or regional.
_USUAL = {("get", "VBN"): "got", ("person", "NNS"): "people", ("far", "JJR"): "further"}
_NO_SENSE = 9.0
_VARIANTS = (
    (r"(?<=\w{3})our", "or"),
    (r"(?<=\w{3})([iy])s(?=e|ing|ation)", r"\1z"),
    (r"(?<=[tb])re(?=s?$)", "er"),
    (r"(?<=\w[aeiou][aeiou]l)l(?=ed|ing|er)|(?<=\w\wel)l(?=ed|ing|er|or|ous)", ""),
    (r"(?<=[fc])ence", "ense"),
    (r"ogue", "og"),
    (r"^(learn|burn|dream|spell|smell|spill|spoil|lean)ed$", r"\1t"),
    (r"(?<=[ei]l)lt$", "t"),
    (r"^(toward|forward|backward|afterward|anyway|math)s$", r"\1"),
)
_TWINS = {
    "grey": "gray", "programme": "program", "cheque": "check", "tyre": "tire", "practise": "practice",
    "practising": "practicing", "mum": "mom", "gotten": "got", "okay": "ok", "till": "until",
    "cannot": "cant", "cannt": "cant", "willnt": "wont", "jewellery": "jewelry", "cosy": "cozy",
    "pyjamas": "pajamas", "aeroplane": "airplane", "whilst": "while", "amongst": "among",
}  # fmt: skip


@lru_cache(maxsize=50_000)
def classes(word: str) -> frozenset[str]:
    """The word's classes: the lists in classes.toml that hold it, the forms in _FORMS that it can be, and:

    VERB: far more often a verb than anything else. COUNT: a singular noun that needs a determiner.
    QUALITY: an adjective above all. ADVERB. NUMBER: digits. MARK: punctuation.
    VOWEL or CONSONANT: its first sound.
    """
    found = {name for name, members in _lists().items() if word in members}
    if not any(c.isalnum() for c in word):
        return frozenset({"MARK"})
    if word.isdecimal():
        return frozenset({"NUMBER"})
    if found & _FUNCTION and not found & {"ACTION"} and word not in ("has", "had", "does", "did"):
        return frozenset(found)
    roots = getAllLemmas(word)
    # The sound of an abbreviation cannot be told from its letters, and some say "an historic".
    if len(word) > 2 and in_dictionary(word) and not word.startswith(("herb", "histor")):
        found.add("VOWEL" if article_for(word) == "an" else "CONSONANT")
    for name, (part, tag) in _FORMS.items():
        for root in roots.get(part, ())[:1]:
            if word in _inflections(root, part, tag) and _sense_level(root, tag[:2]) < _NO_SENSE:
                found.add(name)
    if "NOUN" in found and "PEOPLE" not in found:
        found.discard("PLURAL")
    if "PEOPLE" in found:
        found = found - {"NOUN", "BASE"} | {"PLURAL"}
    if "ADV" in roots and _sense_level(word, "RB") <= min(
        _sense_level(word, "NN"), _sense_level(word, "VB"), _sense_level(word, "JJ")
    ):
        found.add("ADVERB")
    if found & _VERB_FORMS.keys() and _mostly_verb(roots["VERB"][0]):
        found.add("VERB")
    plurals = _inflections(word, "NOUN", "NNS") if "NOUN" in found else ()
    counted = any(form != word and frequency(form) > frequency(word) - 1.0 for form in plurals)
    # The level list calls any noun that can stand before another an adjective too.
    rival = min(_sense_level(word, "NN") - (0.5 if counted else 0), _sense_level(word, "VB"))
    if "ADJ" in found and _sense_level(word, "JJ") <= rival:
        found.add("QUALITY")
    if counted and not found & {"VERB", "QUALITY", "ADVERB", "ING", "MASS", "NEVER_PLURAL"}:
        found.add("COUNT")
    return frozenset(found)


@lru_cache(maxsize=50_000)
def inflect(word: str, form: str) -> str:
    """Puts a word into one of the forms in _FORMS: ("went", "ING") gives "going"."""
    part, tag = _FORMS[form]
    root = getAllLemmas(word).get(part, (word,))[0]
    if form == "NOUN" and "FALSE_PLURAL" in classes(word):
        return word[:-1]
    options = _inflections(root, part, tag) or getInflection(root, tag) or (word,)
    if form == "PLURAL":
        options = tuple(option for option in options if option != root) or options
    return _USUAL.get((root, tag), options[0])


def family(word: str) -> frozenset[str]:
    """The word's possible base forms. Two inflections of one word have one in common."""
    return lemmas(word.removesuffix("n't"))


@lru_cache(maxsize=50_000)
def in_dictionary(word: str) -> bool:
    return bool(getAllLemmas(word)) or any(word in members for members in _lists().values())


def article_for(word: str) -> str:
    """The choice of "a" or "an", which follows the sound and not the letter."""
    vowel = re.match(r"[aeiou]|h(our|onest|onou?r|eir)", word)
    glide = re.match(r"eu|ewe|on(e\b|ce)|uni(?![mn]|de)|u[bkrstv][aeiou]|ukr", word)
    return "an" if vowel and not glide else "a"


def same_word(one: str, other: str) -> bool:
    """Whether they differ only in spacing, accents, contraction, or British and American spelling."""
    return _plain(one) == _plain(other)


def _plain(phrase: str) -> str:
    """A standard spelling of the phrase, used only for comparing."""
    phrase = re.sub(r"['-]", "", phrase.replace(" not", "nt")).translate(str.maketrans("éèïç", "eeic"))
    plain = []
    for word in phrase.split():
        word = _TWINS.get(word, word)
        for pattern, standard in _VARIANTS:
            word = re.sub(pattern, standard, word)
        plain.append(word)
    return "".join(plain)


def _inflections(root: str, part: str, tag: str) -> tuple[str, ...]:
    table: dict[str, tuple[str, ...]] = getAllInflections(root, part)
    if tag != "VBN":
        return table.get(tag, ())
    # The dictionary lists a participle only where it differs from the past, and leaves out twins.
    participles = table.get("VBN") or table.get("VBD", ())
    twins = [past for past in table.get("VBD", ()) if past == "got" or same_word(past, participles[0])]
    return (*participles, *twins)


def _mostly_verb(root: str) -> bool:
    return root in _lists()["ACTION"] or _sense_level(root, "VB") < min(
        _sense_level(root, "NN"), _sense_level(root, "JJ")
    )


def _sense_level(word: str, tag: str) -> float:
    """The level at which learners meet the word as that part of speech. Its main use has the lowest."""
    return sense_levels(word).get(tag, _NO_SENSE)


@cache
def _lists() -> dict[str, frozenset[str]]:
    entries = tomllib.loads(files(__package__).joinpath("classes.toml").read_text("utf-8"))
    return {name: frozenset(members.split()) for name, members in entries.items()}
