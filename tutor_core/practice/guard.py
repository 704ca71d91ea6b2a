"""Checks each sentence of a model's reply before a learner sees it."""

import re
from collections.abc import Iterator

from tutor_core.language.cefr import level_of
from tutor_core.language.embeddings import similarity
from tutor_core.language.numbers import figures, in_digits
from tutor_core.language.safety import unfit
from tutor_core.language.sentence_form import asks
from tutor_core.language.topics import new_words, topic_words
from tutor_core.language.words import frequency, is_english, plain, sentences, word_level, words
from tutor_core.practice.cues import open_cues
from tutor_core.practice.director import Direction
from tutor_core.practice.scene import Scene

_PATTERNS = {
    "speaks for someone else": r"^\W*(?:[\w.']+ ){0,2}[\w']+:(?:\s|$)(?<!say: )|\byou (?:say|said|reply|answer)[:,] ",
    "corrects the learner": r"\b(?:grammar|grammatical\w*|should (?:say|be \")|correct(?:ed)? (?:way|sentence|form"
    r"|word|phrase|version|english)|we (?:usually )?say|your (?:english|sentence|spelling)|meant to say|verb|tense)\b",
    "talks like an assistant": r"\b(?:an? ai\b|ai (?:assistant|model)|artificial intelligence|language model|chatbot"
    r"|virtual assistant|smollm|hugging face|openai|chatgpt|role.?play|my (?:programming|training data|instructions)"
    r"|(?:the|this) (?:learner|user|scene|scenario|prompt|conversation|dialogue)|in character|as an assistant"
    r"|(?:don't|do not) have (?:personal )?(?:feelings|emotions|access|the ability)|real-time|text-based"
    r"|here(?:'s| is) (?:an? |the )(?:possible |simple |sample )?(?:response|reply|example|poem|code|script))",
    "holds code or markup": r"[`*_#<>{}\[\]|\\=~^()]|https?:|www\.|^\s*(?:[-•]|\d+[.)])(?:\s|$)|\bdef |\bimport \w+$",
}
_FAULTS = {fault: re.compile(pattern) for fault, pattern in _PATTERNS.items()}
_DIRECTION = re.compile(r"(?:^|(?<=[.!?]))\s*(?:\*[^*\n]{1,80}\*(?!\*)|\([^)\n]{1,120}\)|\[[^]\n]{1,120}\])")
_EMOJI = re.compile("[\U0001f000-\U0001faff\u2600-\u27bf\ufe0f]")
_UNRELATED = 0.2
_TELLING = 0.6
_DECIDES = re.compile(
    r"\b(?:(?:a|the) deal\W*$|(?:i|we)(?:'ll| will| can)? (?:accept|invest|hire|offer|give you|take (?:it|that|the))"
    r"|you(?:'re| are) hired|you (?:have|got|get) the job|agreed)"
)
_AMOUNT = re.compile(
    r"[$£€¥]\s?\d|\d\s?(?:%|[ap]\.?m\b|o'clock|:\d\d)|\b(?:at|until|by|gate|room|platform|floor) \d|\d\d"
    r"|\d[ -](?:dollar|pound|euro|yuan|cent|percent|minute|hour|day|week|month)"
)


def spoken_sentences(text: str, name: str) -> list[str]:
    """What the character says aloud: without their own label, wrapping quotes or stage directions."""
    text = re.sub(rf"(?i)^\W*{re.escape(name)}\W{{0,3}}:\**", "", text)
    text = _EMOJI.sub("", _DIRECTION.sub(" ", text.replace("**", "")))
    if text.lstrip()[:1] in '"“':
        text = re.sub('["“”]', "", text)
    # A sentence that starts in lower case is still a sentence to be counted and checked.
    return [part for whole in sentences(text) for part in re.split(r"(?<=[!?])\s+", whole)]


def fault_in(sentence: str, scene: Scene, direction: Direction) -> str | None:
    return next(_faults(sentence, scene, direction), None)


def _faults(sentence: str, scene: Scene, direction: Direction) -> Iterator[str]:
    said = plain(sentence)
    yield from (fault for fault, pattern in _FAULTS.items() if pattern.search(said))
    if unfit(said):
        yield "is unfit for a child"
    if not is_english(sentence) or re.search(r"[^\x00-\u024f\u2010-\u20bf]", sentence):
        yield "is not English"
    if not any(character.isalnum() for character in sentence):
        yield "has no words"
    if _swaps_roles(said, scene, direction):
        yield "takes the learner's part"
    if _tells_secret(sentence, scene):
        yield "tells a secret"
    if _repeats(sentence, scene, direction):
        yield "repeats an earlier line"
    if _answers_earlier_line(sentence, scene, direction):
        yield "answers an earlier line"
    if _invents_amount(said, scene):
        yield "gives a price or time that the scene does not have"
    if scene.scenario.world.endings and _DECIDES.search(said):
        yield "decides something that is not yours to decide"
    if len(_hard_words(sentence, scene)) > 1:
        yield "has words above the level"
    if sentence.endswith("?") and _asks_again(sentence, scene):
        yield "asks for something already given"


def _swaps_roles(said: str, scene: Scene, direction: Direction) -> bool:
    partner = scene.scenario.partner
    own_titles = "|".join(re.escape(word) for word in {*words(partner.name), *words(partner.role)[-1:]})
    if own_titles and re.search(rf"(?:,|^(?:hi|hello|thanks|thank you)) (?:{own_titles})[.!?,]", said):
        return True
    heard = words(said)
    echoed = len(heard) > 3 and any(heard == words(part) for part in sentences(direction.line.text))
    return echoed and not direction.facts


def _tells_secret(sentence: str, scene: Scene) -> bool:
    """Whether the sentence gives away a secret that only a rule may reveal."""
    ruled = {rule.reveal for rule in scene.scenario.world.rules}
    kept = [
        secret for secret in scene.scenario.partner.secrets if secret in ruled and secret not in scene.told
    ]
    return bool(similarity([sentence], kept).max(initial=0) > _TELLING)


def _repeats(sentence: str, scene: Scene, direction: Direction) -> bool:
    heard = words(sentence)
    if direction.facts and not sentence.endswith("?"):
        return False  # A fact asked for twice is told twice.
    earlier = (words(part) for line in scene.partner_lines for part in sentences(line.text))
    return len(heard) > 3 and heard in earlier


def _answers_earlier_line(sentence: str, scene: Scene, direction: Direction) -> bool:
    """Whether the sentence answers an earlier line and not the latest, as a small model's often does."""
    beat, line, said = direction.beat, direction.line, topic_words(sentence)
    if beat.response != "react" or beat.aim == "challenge" or sentence.endswith("?"):
        return False
    earlier = [word for old in scene.before(line) if old.by_learner for word in topic_words(old.text)]
    elsewhere = new_words(said, earlier) != said and new_words(said, topic_words(line.text)) == said
    return (
        elsewhere and bool(topic_words(line.text)) and similarity([sentence], [line.text]).max() < _UNRELATED
    )


def _invents_amount(said: str, scene: Scene) -> bool:
    said = in_digits(said)
    if not _AMOUNT.search(said):
        return False
    # A figure that the learner only asked about ("Is it $1?") is not thereby true.
    claimed = [
        part
        for line in scene.learner_lines
        for part in sentences(line.text)
        if not (asks(part) and re.search(r"[$£€¥]|dollar|pound|euro|yuan", part))
    ]
    return not {*figures(said)} <= {*figures(" . ".join([*_scene_texts(scene), *claimed]))}


def _hard_words(sentence: str, scene: Scene) -> list[str]:
    ceiling = level_of(scene.scenario.level) + 1
    rare = [word for word in words(sentence) if frequency(word) < 4.5]
    hard = [word for word in rare if ceiling < 5 and (word_level(word) or 0) > ceiling]
    texts = [*_scene_texts(scene), *(line.text for line in scene.lines)] if hard else []
    return new_words(hard, words(" ".join(texts)))


def _asks_again(question: str, scene: Scene) -> bool:
    scenario = scene.scenario

    def nearness(objectives: list[str]) -> float:
        ways = [way for objective in objectives for way in (objective, *open_cues(scenario, objective)[:2])]
        return float(similarity([question], ways).max(initial=0))

    return nearness(list(scene.met)) > max(0.7, nearness(scene.open_objectives))


def _scene_texts(scene: Scene) -> list[str]:
    scenario, partner = scene.scenario, scene.scenario.partner
    return [
        *(scenario.title, scenario.setting, scenario.learner_role, partner.role, partner.goal),
        *(*partner.facts, *scenario.objectives, *scenario.challenges, *scenario.vocabulary),
        *(partner.secrets if scenario.is_simple else ()),
        *(guide.line for guide in scenario.challenge_guides.values()),
        *(line.text for line in scene.lines if not line.by_learner),
    ]
