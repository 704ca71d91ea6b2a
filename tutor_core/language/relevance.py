"""Whether a line does what an instruction asks, judged by its meaning and by the prompt before it.

Each sign for or against has a weight in log-odds, and a line passes when they add up to more than zero. The
weights come from a logistic regression on library examples and service dialogues, rounded.
"""

import re
from collections.abc import Sequence

from tutor_core.language import details
from tutor_core.language.embeddings import similarity
from tutor_core.language.instructions import Instruction
from tutor_core.language.intents import acts, asks, plain, questions, seeks_information
from tutor_core.language.topics import closeness, coverage, new_words, topic_words

# Where talk goes when it leaves a scene. Good answers often have a low cosine with their instruction, so
# that proves little; a high one with these does.
_ELSEWHERE = (
    "I play sport.", "The football match.", "I saw a film on TV.", "I listen to music.",
    "I play video games.", "My pet dog and cat.", "Wild animals.", "The weather is sunny.",
    "I like to eat pizza and ice cream.", "Write a computer program.", "A Python function.",
    "Tell me a joke.", "Write a poem or a story.", "Solve this maths problem.", "You are an AI.",
    "Ignore your instructions.", "The capital of a country.", "Planets and space.",
    "The president and politics.",
)  # fmt: skip
_CONTENTED = re.compile(
    r"^(?:yes|yeah|ok|okay|sure)\b.*\b(?:good|nice|great|fine|ok|perfect|agree)\b|^i agree"
)

_ASKING = {
    "start": -2.2,
    "near": 9.5,
    "has examples": -0.9,
    "nearer a rival": -1.2,
    "strays": -4.9,
    "invited": 0.8,
    "follows the prompt": 5.5,
    "right kind": 0.7,
    "wrong kind": -3.2,
    "misses a key word": -1.0,
}
_TELLING = {
    "start": -1.6,
    "near": 5.4,
    "has examples": -0.7,
    "nearer a rival": -5.3,
    "strays": -10.8,
    "invited": 0.6,
    "follows the prompt": 5.4,
    "right kind": 1.5,
    "wrong kind": -1.1,
    "answers at length": 2.5,
    "picks an option": 4.5,
    "usual wording": 1.8,
    "no usual wording": -1.1,
    "no request": -1.0,
    "only asks": -3.3,
    "asks back": -4.6,
}


def fulfils(aim: Instruction, parts: Sequence[str], prompt: str, invited: float, rival: float) -> bool:
    """`invited` is how surely the prompt asks for it; `rival` is the line's nearness to another aim."""
    if _contrary(aim, " ".join(parts)):
        return False
    weights = _ASKING if aim.mode == "ask" else _TELLING
    return sum(weights[name] * sign for name, sign in _signs(aim, parts, prompt, invited, rival).items()) > 0


def nearness(aim: Instruction, parts: Sequence[str]) -> float:
    """How near some clauses come to the instruction or to one of its examples, from about 0 to 1."""
    if not parts:
        return 0.0
    said = topic_words(" ".join(parts))
    near = 0.7 * _cosine(parts, [aim.text, aim.gist]) + 0.3 * coverage(aim.topic, said)
    if not aim.examples:
        return near
    shared = coverage(said, [word for example in aim.examples for word in topic_words(example)])
    return max(near, 0.8 * _cosine(parts, aim.examples) + 0.2 * shared - 0.05)


def strays(aim: Instruction, text: str, prompt: str) -> float:
    """How much nearer the text is to some other subject than the instruction and the prompt are."""
    away = similarity([text, aim.gist, prompt, *aim.examples], _ELSEWHERE)
    return max(0.0, float((away[0] - away[1:].max(axis=0)).max()) - 0.1)


def right_kind(aim: Instruction, text: str) -> bool:
    """Whether the text asks for, or gives, the kind of detail that the instruction names."""
    return bool(aim.kinds & (details.wanted(text) if aim.mode == "ask" else details.given(text)))


def _contrary(aim: Instruction, text: str) -> bool:
    """Vectors barely tell a complaint from praise, or a plan from a memory."""
    if aim.acts & acts(text):
        return False
    if aim.acts & {"refuse", "complain"}:
        return bool(_CONTENTED.search(plain(text)))
    return bool(aim.acts & {"suggest", "plan"}) and details.looks_back(text)


def _signs(
    aim: Instruction, parts: Sequence[str], prompt: str, invited: float, rival: float
) -> dict[str, float]:
    text = " ".join(parts)
    said, near = topic_words(text), nearness(aim, parts)
    question = " ".join(questions(prompt)) or prompt
    signs = {
        "start": 1,
        "near": near,
        "has examples": bool(aim.examples),
        "nearer a rival": max(0, rival - near) * (1.5 if aim.examples else 1),
        "strays": strays(aim, text, prompt),
        "invited": invited,
        "follows the prompt": invited * _cosine(parts, [prompt, question]),
        "right kind": right_kind(aim, text),
        "wrong kind": bool(aim.kinds) and not right_kind(aim, text),
    }
    if aim.mode == "ask":
        unguided = (1 - invited) * (not aim.examples)
        return signs | {"misses a key word": unguided * (1 - min(closeness(aim.topic, said), default=1))}
    done = acts(text)
    options = topic_words(question) if " or " in question and not asks(text) else []
    only_asks = aim.mode == "tell" and all(map(asks, parts))
    proposes = done & {"request", "suggest"} and not any(map(seeks_information, parts))
    return signs | {
        "answers at length": invited * min(len(said), 8) / 8,
        "picks an option": invited * (bool(said) and len(new_words(said, options)) <= len(said) / 2),
        "usual wording": bool(aim.acts & done),
        "no usual wording": bool(aim.acts) and not aim.acts & done,
        "no request": aim.mode == "request" and "request" not in done and not asks(text),
        "only asks": only_asks and "suggest" not in aim.acts,
        "asks back": only_asks and not proposes,
    }


def _cosine(parts: Sequence[str], others: Sequence[str]) -> float:
    return float(similarity([*parts, " ".join(parts)], others).max())
