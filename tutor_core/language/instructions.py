"""What an instruction such as "Ask about the fee" wants of a speaker, read from its wording alone."""

import re
from functools import lru_cache
from typing import Literal

from tutor_core.language.details import Kind, wanted
from tutor_core.language.intents import Act, any_of, plain
from tutor_core.language.topics import topic_words
from tutor_core.records import Frozen

Mode = Literal["ask", "request", "tell"]

COURTESIES: frozenset[Act] = frozenset({"greet", "thank", "apologise", "part"})

_TASK = re.compile(r"(?!the |an? |her |his |their |your )\w+ \w")
_MANNER = re.compile(r"\b(?:politely|clearly|briefly|firmly|calmly|tactfully|try to|please)\b ?")
_REQUESTS = any_of(
    r"ask(?: \w+){0,3}? (?:for|to)|say (?:that )?you (?:want|would like|need)",
    r"choose|request|order|book|buy|reserve|get|rent|hire|cancel|change|invite",
    r"make an? (?:booking|reservation|appointment|request)",
)
_ASKS = any_of(r"ask|find out|[ei]nquire|learn|discover|check(?! in| out)|clarify|make sure")
_ASKS_FIRST = any_of(
    r"ask (?:\S+ ){0,3}?(?:about|how|what|when|where|which|who|why|if|whether|the way"
    r"|opinion|advice|directions|information|details|clarification|password)"
)
_OPENING = re.compile(r"(?:find out|tell \w+|\w+)(?: about| for| that)? ?")
_CATEGORY = re.compile(r"(?:(?:what|which|the) (?:kind|type|sort) of|which) (\w+)")
_VERB = r"(?:^|(?:and|or|then) )"
_ACTS: dict[Act, re.Pattern[str]] = {
    "greet": any_of(rf"{_VERB}(?:greet|say (?:hello|hi|good morning))"),
    "thank": any_of(rf"{_VERB}(?:thank|say thanks?)"),
    "apologise": any_of(rf"{_VERB}(?:apologi[sz]e|say (?:you are |you're )?sorry)"),
    "part": any_of(rf"goodbye|{_VERB}(?:say bye|(?:end|close|finish) the (?:call|conversation|talk|chat))"),
    "suggest": any_of(rf"{_VERB}(?:suggest|propose|offer|recommend|negotiate|advise|arrange|invite)|advice"),
    "agree": any_of(rf"{_VERB}(?:agree|accept|confirm|concede)"),
    "refuse": any_of(rf"{_VERB}(?:refuse|decline|reject|disagree|turn down|push back|say no)|objection to"),
    "opine": any_of(r"(?<!supports )your (?:opinion|view)|you (?:think|prefer)"),
    "compare": any_of(rf"{_VERB}(?:compare|contrast|weigh)|differen\w+|(?:is|are) better"),
    "illustrate": any_of(r"examples?"),
    "complain": any_of(rf"{_VERB}complain|complaint|problem|what is wrong"),
    "justify": any_of(rf"why|reasons?|{_VERB}(?:justify|defend|argue|persuade|convince)"),
    "recount": any_of(r"happened|went|you (?:did|saw|were|had|lost)|your last|experience|story|a time when"),
    "plan": any_of(rf"your (?:\w+ )?plans?|future|you (?:will|are going to)|next steps?|{_VERB}promise"),
}
_FIRST_PERSON = {"you are": "I am", "yourself": "myself", "your": "my", "you": "I"}
_FRAME_WORDS = frozenset({"kind", "type", "sort", "least", "two", "three", "question", "questions"})


class Instruction(Frozen):
    text: str
    examples: tuple[str, ...]
    mode: Mode
    gist: str
    """The instruction as its speaker would think of it: "why I want the job"."""
    topic: tuple[str, ...]
    kinds: frozenset[Kind]
    acts: frozenset[Act]
    category: str | None
    """In "Say what kind of food you want", food: the line must name some."""

    @property
    def wants_detail(self) -> bool:
        """Whether all that it wants is a detail, such as a day or a number."""
        return self.mode == "tell" and bool(self.kinds) and self.acts <= {"plan", "recount", "opine"}


@lru_cache(maxsize=1024)
def read(text: str, examples: tuple[str, ...] = ()) -> Instruction:
    said = _MANNER.sub("", plain(text)).strip(" .!")
    # In "Greet the waiter and order a drink", the greeting is only the way in.
    first, _, second = said.partition(" and ")
    if _acts(first) & COURTESIES and _TASK.match(second) and not _acts(second) & COURTESIES:
        said = second
    mode = _mode(said)
    rest = _OPENING.sub("", said, count=1) or said
    kinds = wanted(rest)
    if said.startswith("ask for") and kinds & {"code", "place", "price", "name"}:
        mode = "ask"
    if "introduce yourself" in said:
        kinds |= {"name"}
    category = _CATEGORY.match(rest) if mode == "tell" and not kinds else None
    if said.startswith("name the ") and not kinds and not category:
        kinds |= {"brand"}
    if "justify" in _acts(said):
        kinds = frozenset()  # The day in "why you need the day off" is not what is wanted.
    if kinds & {"origin", "destination"}:
        kinds -= {"place"}
    return Instruction(
        text=text,
        examples=examples,
        mode=mode,
        gist=re.sub(rf"\b(?:{'|'.join(_FIRST_PERSON)})\b", lambda match: _FIRST_PERSON[match.group()], rest),
        topic=tuple(word for word in topic_words(rest) if word not in _FRAME_WORDS),
        kinds=kinds,
        acts=frozenset() if mode == "ask" else _acts(said),
        category=category[1] if category else None,
    )


def _acts(said: str) -> frozenset[Act]:
    return frozenset(act for act, pattern in _ACTS.items() if pattern.search(said))


def _mode(said: str) -> Mode:
    if _REQUESTS.match(said) and not _ASKS_FIRST.match(said):
        return "request"
    return "ask" if _ASKS.match(said) else "tell"
