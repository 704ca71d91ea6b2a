"""Whether a line gives the detail that an instruction wants, and gives it for that purpose."""

import re
from collections.abc import Sequence

from tutor_core.language import details
from tutor_core.language.embeddings import similarity
from tutor_core.language.instructions import Instruction
from tutor_core.language.intents import plain, questions, seeks_information
from tutor_core.language.topics import closeness, new_words, topic_words
from tutor_core.language.words import words

_HEADS = ("people", "person", "passenger", "guest", "adult", "ticket", "seat", "traveller")
_ENDING = re.compile(r"\b(?:return\w*|back|drop\w*|check\w*[ -]?out|end|ends|ending|finish\w*|until|till)\b")
_RANGE = re.compile(
    r"\b(?:from|between|start\w*|pick\w*|check\w*[ -]?in|leav\w+|depart\w*|arriv\w+)\b.*?\d.* (?:to|and|until|till|through) "
)
_AHEAD = re.compile(r"\b(?:want|will|need|would|can|prefer|plan)\b")
_OWN_NAME = re.compile(r"\b(?:my name|name is|name's|call me)\b")


def gives_detail(aim: Instruction, said: Sequence[str], prompt: str, invited: bool) -> bool:
    # "Is there a table at seven?" gives a time; "Who is here at seven?" only mentions one.
    text = " ".join(part for part in said if not seeks_information(part))
    question = " ".join(questions(prompt))
    asked = bool(aim.kinds & details.wanted(question))
    if not text:
        return False
    if "count" in aim.kinds:
        return _gives_count(
            aim,
            text,
            question
            if asked or (invited and " or " in question and "count" in details.given(question))
            else "",
            invited,
        )
    if aim.kinds & {"origin", "destination", "place"}:
        return _gives_place(aim, text, details.wanted(question), invited)
    if "brand" in aim.kinds:
        named = not new_words(aim.topic[:1], topic_words(question))
        return any(
            similarity([name], aim.topic[:1]).max(initial=0) > (0.2 if named else 0.5)
            for name in details.names(text)
        )
    if "name" in aim.kinds:
        introduced = any(
            re.search(rf"(?i)\b(?:i am|i['’]?m|this is|under) {re.escape(name)}", text)
            for name in details.names(text)
        )
        return bool(_OWN_NAME.search(plain(text))) or introduced or (asked and "name" in details.given(text))
    return _gives_value(aim, text, question if asked else "", invited)


def _gives_count(aim: Instruction, text: str, question: str, invited: bool) -> bool:
    things = aim.topic[:1] if new_words(aim.topic[:1], _HEADS) else _HEADS

    def fits(said: Sequence[str]) -> bool:
        return max(closeness(things, said), default=0) > 0.6

    answers = bool(question) and (fits(topic_words(question)) or invited)
    return any(fits(noun) or answers for noun in details.counted(text))


def _gives_place(aim: Instruction, text: str, wanted: frozenset[details.Kind], invited: bool) -> bool:
    given = details.given(text)
    if ends := aim.kinds & {"origin", "destination"}:
        unmarked = "name" in given and not given & {"origin", "destination"}
        asked = ends & wanted or (invited and "place" in wanted and not wanted & {"origin", "destination"})
        return bool(ends & given or (unmarked and asked))
    if re.search(r"\b(?:city|town|country)\b", aim.gist):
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
