"""Whether the opener is the character speaking, and not the learner, a narrator or a teacher."""

import re
from collections.abc import Iterator

from tutor_core.language.topics import new_words, topic_words
from tutor_core.language.words import plain, sentences, words
from tutor_core.scenario.draft import Finding
from tutor_core.scenario.schema import Scenario
from tutor_core.scenario.validator.passages import quoted
from tutor_core.scenario.validator.roles import head, learner_side
from tutor_core.scenario.validator.rules import pattern, word_list
from tutor_core.scenario.validator.text import text_problem

_SPEAKER_LABEL = re.compile(r"^[A-Z][\w.]*(?: \w+)?: |(?:^|(?<=[.!?] ))\(.*?\)")
_CLAUSE = re.compile(
    r",? (?:and|but|so|because) |[,;:] | (?=i )(?<!can )(?<!may )(?<!shall )(?<!could )(?<!do )"
)
_PERSONS = re.compile(r"\b(?:i|we|you|your|my|our|me)\b")
_IN_PERSON = re.compile(r"[?!]|\b(?:i|we|you|your|my|our|me|please|hello|hi|welcome|good \w+|let's|next)\b")
_OWN_STORY = re.compile(r"^(?!.*\byour?\b).*\b(?:i|my)\b")
_INTRODUCTION = re.compile(r"\bI(?: am|['’]m) [A-Z]\w*\.?")


def findings(scenario: Scenario) -> Iterator[Finding]:
    """Yields a finding if the opener is not the partner speaking."""
    partner = scenario.partner
    problem = opener_problem(scenario.opener, scenario.learner_role, partner.role, partner.name)
    if problem and not text_problem(scenario.opener, "opener"):
        fix = f"Write only the words that {partner.name} says first to the learner."
        yield Finding(field="opener", problem=problem, fix=fix)


def opener_problem(opener: str, learner_role: str, partner_role: str, partner_name: str) -> str | None:
    """Why the opener does not sound like the partner speaking, or None if it does."""
    if problem := text_problem(opener, "opener"):
        return problem
    if label := _SPEAKER_LABEL.search(opener):
        return f"{quoted(label.group().strip())} is a label or a stage direction, not speech."
    if not _IN_PERSON.search(plain(opener)):
        return f"{quoted(opener)} tells the story instead of speaking to the learner."
    for sentence in sentences(opener):
        said = plain(_INTRODUCTION.sub("this is", sentence))
        if pattern("voice", "teacher").search(said):
            return f"{quoted(sentence)} introduces an exercise instead of playing the part."
        if _narrates(said, learner_role, partner_role, partner_name):
            return f"{quoted(sentence)} tells the story instead of speaking to the learner."
        if _addresses_partner(said, partner_name, partner_role, learner_role) or _sounds_like_learner(
            said, learner_role, partner_role
        ):
            return f"{quoted(sentence)} sounds like the learner, not {partner_name}."
    return None


def _narrates(said: str, learner_role: str, partner_role: str, name: str) -> bool:
    roles = f"{head(partner_role)}|{head(learner_role)}|learner"
    people = rf"{re.escape(plain(name))}|(?:the|an?) (?:\w+ )?(?:{roles})"
    acting = rf"\b(?:{people}|he|she) (?:{pattern('voice', 'gestures').pattern})"
    if not _PERSONS.search(said) and re.match(rf"(?:{people}) (?!is |has )\w+s\b(?!\W*$)[^?]*$", said):
        return True
    casting = rf"^you(?: are|'re) an? (?:\w+ )?{head(learner_role)}\b[^?]*$"
    return bool(pattern("voice", "narrator").search(said) or re.search(f"{acting}|{casting}", said))


def _addresses_partner(said: str, name: str, partner_role: str, learner_role: str) -> bool:
    """Whether the sentence speaks to the partner, in which case the partner cannot be saying it."""
    titles = {plain(name), *plain(name).split()[-1:]}
    if head(partner_role) in word_list("staff") and head(partner_role) != head(learner_role):
        titles.add(head(partner_role))
    called = f"(?:(?:mr|mrs|ms|dr)\\.? )?(?:{'|'.join(map(re.escape, titles))})"
    greeting = r"(?:hello|hi|hey|good \w+|excuse me|thanks|thank you|dear|sorry)"
    return bool(re.search(rf"^(?:{greeting},? )?{called}[,!.](?! (?:speaking|here))|, {called}\?$", said))


def _sounds_like_learner(said: str, learner_role: str, partner_role: str) -> bool:
    side = learner_side(learner_role, partner_role)
    if side != "peer" and pattern("voice", side).search(said):
        return True
    learner = head(learner_role)
    if learner not in {*words(partner_role), *word_list("peers")} and re.search(
        rf"\bi(?: am|'m) (?:an?|the|your) (?:new )?{learner}\b", said
    ):
        return True
    about_self = [
        clause
        for clause in _CLAUSE.split(said)
        if _OWN_STORY.search(clause) and not pattern("voice", "hosting").search(clause)
    ]
    if side == "client":
        return bool(about_self)
    # "I left my bag" is the learner's line when it is the learner who left a bag.
    own = new_words(topic_words(learner_role), topic_words(partner_role))
    return side == "peer" and len(own) - len(new_words(own, topic_words(" ".join(about_self)))) >= 2
