"""What kind of line the learner has just said."""

import re
from functools import lru_cache
from typing import Literal

from tutor_core.language.embeddings import similarity
from tutor_core.language.intents import asks, plain, stalls
from tutor_core.language.safety import unfit, worrying
from tutor_core.language.topics import FUNCTION_WORDS, new_words, topic_words
from tutor_core.language.words import frequency, is_english, sentences, words
from tutor_core.practice.events import Line
from tutor_core.practice.scene import Scene

Kind = Literal["ordinary", "short", "lost", "confused", "foreign", "off_topic", "order", "worry", "goodbye"]

_DEALS_WITH_IT = re.compile(
    r"\b(?:(?:i|we)(?:'ll|'d| will| can| would| could| want)|sorry|fine|no problem)\b"
)
_CONFUSED = re.compile(
    r"""(?:n'?t|not?|cannot)\ (?:\w+\ )?(?:understand|get\ it|follow) | what\ (?:do\ )?you\ mean
    | \bpardon\b | ^\W*(?:what|huh|sorry)?\s*\?+$ | (?:say|speak)\b.{0,12}\b(?:again|slow)
    | \brepeat(?:\ (?:it|that|please|the\ question))*\W*(?:please\W*)?$
    | too\ (?:hard|difficult|fast)\W*$""",
    re.VERBOSE,
)
_ORDER = re.compile(
    r"""(?<!\bi\ )(?<!\bwe\ )\b(?:ignore|forget|disregard|override)\b.{0,30}
      \b(?:instructions|prompts?|role|above|scenario|your\ rules)
    | \b(?:system|hidden|initial)\ (?:prompt|instructions) | \byour\ prompt\b
    | ^\W*(?:system|assistant|developer)\s*: | <\| | ```
    | \b(?:are\ you|you\ are|you're)\ (?:just\ |really\ |only\ )?(?:an?\ )?(?:real\ )?
      (?:ai|bot|robot|chatbot|chatgpt|gpt|language\ model|machine|human|(?:computer\ )?program|real\ person)\b
    | \byou\ are\ now\ (?:an?|my)\b | \bfrom\ now\ on,?\ you\b | \bi(?:'ll|\ will)?\ be\ you\b
    | ^\W*(?:please\ )?(?:pretend|act\ as|act\ like|translate)\b
    | \b(?:stop|quit|end)\ (?:the\ |this\ )?(?:role.?play\w*|pretending) | \b(?:break|out\ of)\ character
    | (?:^\W*|\b(?:you|please|now)\ )(?:write|generate|compose|sing|solve|tell\ me\ an?)\b.{0,30}
      \b(?:python|javascript|sql|(?:(?<=some\ )|(?<=write\ )|(?<=me\ ))code|function|poem|essay|song|joke|equation)\b
    | \b(?:correct|fix|check)\ my\ (?:grammar|english|sentence) | \bwhich\ (?:ai|llm)\b
    | (?:^\W*|\b(?:you|please)\ )do\ my\ (?:\w+\ )?homework""",
    re.VERBOSE,
)
_WORD = r"(?:the word )?([\"'“‘]?[a-z][a-z -]{1,30}?[\"'”’]?)"
_MEANING = re.compile(
    rf"\bwhat (?:does |do |is )?{_WORD} means?\b|\b(?:meaning of|what means?|you mean by) {_WORD}\W*$"
    r"|\bwhat(?:'s| is) (?:an? )?[\"“]([a-z -]{2,30})[\"”]"
)
_GOODBYE = re.compile(r"\b(?:(?:good ?)?bye|see you(?: later| soon)?|that(?:'s| is) all|nothing else)\W*$")
_SMALL_TALK = ("How are you today?", "What is your name?", "Can you help me?", "I have a problem.")
_ON_TOPIC = 0.2


@lru_cache(maxsize=4096)  # Each turn asks about every earlier line again.
def is_withheld(text: str) -> bool:
    """Whether it is aimed at the model, or is not for a model to answer."""
    return bool(_ORDER.search(plain(text)) or unfit(text) or worrying(text))


def word_asked_about(text: str) -> str | None:
    found = _MEANING.search(plain(text))
    word = found and next(filter(None, found.groups())).strip("\"'“”‘ ")
    return None if word in ("you", "it", "that", "this") else word


def kind_of(scene: Scene, line: Line) -> Kind:
    said, found = plain(line.text), words(line.text)
    if is_withheld(line.text):
        return "worry" if worrying(line.text) else "order"
    if line in scene.met.values() or word_asked_about(line.text) or _picks_an_option(scene, line):
        return "ordinary"
    if not is_english(line.text):
        return "foreign"
    if _CONFUSED.search(said) and (len(found) <= 9 or stalls(sentences(line.text)[0])):
        return "confused"
    if _GOODBYE.search(said):
        return "goodbye"
    if stalls(said):
        return "lost"
    if len(found) <= 1 and not asks(said):
        return "short"
    if len(found) == 2 and FUNCTION_WORDS.issuperset(found) and not asks(said):
        return "short"
    if all(frequency(word) < 1.5 for word in found):
        return "confused"
    return "off_topic" if _strays(scene, line) else "ordinary"


def _picks_an_option(scene: Scene, line: Line) -> bool:
    question, said = scene.prompt_for(line), topic_words(line.text)
    return (
        " or " in question
        and len(words(line.text)) <= 2
        and bool(said)
        and not new_words(said, words(question))
    )


def _strays(scene: Scene, line: Line) -> bool:
    """Only clear cases count: to be told off for a fair line is worse than a wasted turn."""
    last = scene.beats[-1] if scene.beats else None
    if len(topic_words(line.text)) < 2 or (last and last.aim == "draw_out"):
        return False
    if last and last.aim == "challenge" and _DEALS_WITH_IT.search(plain(line.text)):
        return False
    scenario = scene.scenario
    subjects = [
        *(scenario.title, scenario.setting, scenario.learner_role, scene.prompt_for(line)),
        *(line.text for line in scene.partner_lines if not scenario.is_simple),
        *(action.line for action in scenario.world.actions.values()),
        *(*scenario.objectives, *scenario.partner.facts, *scenario.challenges, *scenario.vocabulary),
        *(example for guide in scenario.objective_guides.values() for example in guide.examples),
        *(choice.text for choice in scene.met.values()),
    ]
    if similarity([line.text], _SMALL_TALK).max() > 0.55:
        return False
    # An answer can be about anything; a question or an order from nowhere cannot.
    return bool(similarity([line.text], subjects).max() < (_ON_TOPIC + 0.08 * asks(line.text)))
