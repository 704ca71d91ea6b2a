"""One spelling for words that sound the same, since the choice between them is the recogniser's."""

import re

from tutor_core.language.numbers import in_digits
from tutor_core.speech.spoken_form import in_words

_ENDINGS = {"n't": "not", "'m": "am", "'re": "are", "'ve": "have", "'ll": "will", "'d": "would"}
_WHOLE = {
    "can't": "can not",
    "cannot": "can not",
    "won't": "will not",
    "ok": "okay",
    "gonna": "going to",
    "o'clock": "",
}
_IS = re.compile(r"\b(it|that|there|here|what|where|who|how|he|she)'s\b")
_HOMOPHONES = (
    "to too 2, for 4, won 1, ate 8, there their, hear here, by buy bye, no know, right write, wear where, "
    "week weak, see sea, weather whether, hour our, new knew, meet meat, peace piece, wait weight, wood would, "
    "sale sail, fair fare, break brake, mail male, whole hole, plain plane, road rode, sent cent, check cheque, "
    "then than, gray grey, tire tyre, program programme, mr mister, dr doctor"
)
_SAME_SOUND = {word: group.split()[0] for group in _HOMOPHONES.split(",") for word in group.split()}
_BRITISH = ((r"(?<=\w{3})our", "or"), (r"(?<=\w\wt)re(?=s?$)", "er"), (r"(?<=\w{3})is(?=e|ing|ation)", "iz"))


def sounds(text: str) -> list[str]:
    """The text's words in a standard spelling, so that words which sound the same compare as equal."""
    found = []
    for word in re.findall(r"[^\W_]+(?:'[^\W_]+)?", _IS.sub(r"\1 is", in_digits(in_words(text)))):
        word = _WHOLE.get(word, word)
        for ending, full in _ENDINGS.items():
            word = f"{word.removesuffix(ending)} {full}" if word.endswith(ending) else word
        for british, american in _BRITISH:
            word = re.sub(british, american, word)
        found += [_SAME_SOUND.get(part, part) for part in word.replace("'", "").split()]
    return found
