"""Whether a line gives the detail that an instruction wants, and gives it for that purpose."""

import re
from collections.abc import Sequence

from tutor_core.language import details
from tutor_core.language.embeddings import similarity
from tutor_core.language.instructions import Instruction
from tutor_core.language.intents import any_of, plain, questions, seeks_information
from tutor_core.language.topics import closeness, new_words, topic_words
from tutor_core.language.words import words

_HEADS = ("people", "person", "passenger", "guest", "adult", "ticket", "seat", "traveller")
_ENDING = any_of(r"return\w*|back|drop\w*|check\w*[ -]?out|end|ends|ending|finish\w*|until|till")
_RANGE = any_of(r"(?:from|between|start\w*|pick\w*|leav\w+|arriv\w+)\b.*\d.* (?:to|and|until|till|through)")
_AHEAD = any_of(r"want|will|need|would|can|prefer|plan")
_TOWN = any_of(r"city|town|country")
_OWN_NAME = any_of(r"my name|name is|name's|call me")


def gives_detail(aim: Instruction, said: Sequence[str], prompt: str, invited: bool) -> bool:
    # "Is there a table at seven?" gives a time; "Who is here at seven?" only mentions one.
    text = " ".join(part for part in said if not seeks_information(part))
    question = " ".join(questions(prompt))
    offered = details.given(question) if invited and " or " in question else frozenset()
    asked = question if aim.kinds & (details.wanted(question) | offered) else ""
    if not text:
        return False
    if "count" in aim.kinds:
        return _gives_count(aim, text, asked, invited)
    if aim.kinds & {"origin", "destination", "place"}:
        return _gives_place(aim, text, details.wanted(question), invited)
    if "brand" in aim.kinds:
        return _gives_brand(aim, text, question)
    if "name" in aim.kinds:
        return _gives_name(aim, text, bool(asked))
    return _gives_value(aim, text, asked, invited)


def _gives_count(aim: Instruction, text: str, question: str, invited: bool) -> bool:
    things = aim.topic[:1] if new_words(aim.topic[:1], _HEADS) else _HEADS

    def fits(said: Sequence[str]) -> bool:
        return max(closeness(things, said), default=0) > 0.6

    answers = bool(question) and (fits(topic_words(question)) or invited)
    return any(fits(noun) or answers for noun in details.counted(text))


def _gives_brand(aim: Instruction, text: str, question: str) -> bool:
    names = details.names(text)
    if not new_words(aim.topic[:1], topic_words(question)) or re.search(r"\b(?:called|named)\b", text):
        return bool(names) and not details.given(text) & {"origin", "destination"}
    return bool(similarity(names, aim.topic[:1]).max(initial=0) > 0.5)


def _gives_name(aim: Instruction, text: str, asked: bool) -> bool:
    names = details.names(text)
    if asked and names:
        return True
    if aim.gist.startswith("who") and aim.topic:
        return _named_after("to|for|with", names, text) and _near(aim, text) > 0.25
    return bool(_OWN_NAME.search(plain(text))) or _named_after("i am|i'?m|this is|under", names, text)


def _named_after(lead: str, names: Sequence[str], text: str) -> bool:
    return any(re.search(rf"\b(?:{lead}) {re.escape(plain(name))}", plain(text)) for name in names)


def _gives_place(aim: Instruction, text: str, wanted: frozenset[details.Kind], invited: bool) -> bool:
    given = details.given(text)
    if ends := aim.kinds & {"origin", "destination"}:
        unmarked = "name" in given and not given & {"origin", "destination"}
        asked = ends & wanted or (invited and "place" in wanted and not wanted & {"origin", "destination"})
        return bool(ends & given or (unmarked and asked))
    if _TOWN.search(aim.gist):
        return "name" in given and "place" in given | wanted
    if "place" in wanted and invited:
        return bool(given & {"place", "name"})
    return "place" in given and _near(aim, text) > 0.25


def _gives_value(aim: Instruction, text: str, question: str, invited: bool) -> bool:
    given = details.given(text)
    if question and invited:
        # The question supplies the unit: "How long?" "From Monday." "What time?" "Seven."
        loose = {"count", "day", "duration"} if aim.kinds & {"day", "duration"} else {"count"}
        if given & (aim.kinds | loose) and (words(text) or len(text.strip()) < 3 or given & aim.kinds):
            return True
    if not aim.kinds & given or (_AHEAD.search(aim.gist) and details.looks_back(text)):
        return False
    # A start and an end are told apart, though one line can give both.
    ending = bool(_ENDING.search(plain(text)) or _ENDING.search(plain(question)))
    dated = aim.kinds & {"day", "time"}
    if dated and bool(_ENDING.search(aim.gist)) != ending and not _RANGE.search(plain(text)):
        return False
    return bool(question) or invited or _near(aim, text) > 0.1


def _near(aim: Instruction, text: str) -> float:
    return float(similarity([text], [aim.text, aim.gist, *aim.examples]).max())
