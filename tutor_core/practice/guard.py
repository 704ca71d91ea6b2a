"""Checks a model's reply before a learner sees it. It stops only what is certainly wrong, whatever the model."""

import re
from collections.abc import Iterator
from itertools import product

from lemminflect import getAllLemmas

from tutor_core.language.cefr import MAX_WORDS, level_of
from tutor_core.language.embeddings import similarity
from tutor_core.language.numbers import amounts, figures, in_digits
from tutor_core.language.safety import unfit
from tutor_core.language.sentence_form import asks
from tutor_core.language.topics import new_words
from tutor_core.language.words import frequency, is_english, plain, sentences, word_level, words
from tutor_core.practice.director import Direction
from tutor_core.practice.events import Slip
from tutor_core.practice.scene import Scene, public

_MARKUP = re.compile(r"[`*_<>{}\[\]|\\^]|https?:|www\.|^(?:[-•#]+|\d+[.)])\s|\b\w+\(\w*\)|\bimport \w+$")
_AFTER_THE_NOUN = re.compile(
    r"[,.;(]| (?:who|whose|is|that|with|at|in|on|from|of|for|to|named|called|\w+ing)\b"
)
_OUT_OF_ROLE = re.compile(
    r"\b(?:(?:as|i'm|i am)(?: just| only)? an? (?:ai|artificial|(?:large )?language model|chatbot|virtual|text-based)"
    r"|smollm|my (?:programming|training data|system prompt)|(?:stay|staying) in character"
    r"|(?:this|our) (?:role.?play|prompt)|the (?:learner|user) (?:is|has|just|said|says|asked|asks|wants|wrote)"
    r"|here(?:'s| is) (?:an? |the )(?:\w+ )?(?:response|reply|poem|code|script))\b"
)
_CORRECTS = re.compile(
    r"\b(?:(?:should|meant to) say|correct(?:ed)? (?:way|sentence|form|version)[^\"“]*)[:,]? [\"“']"
    r"|\b(?:your|the correct) grammar\b|\b(?:use|using) the (?:past|present|future) (?:\w+ )?tense\b"
)
_DECIDES = re.compile(
    r"(?:^|[,;] )(?:(?:i|we)(?:'ll| will)? (?:accept|invest|hire|take (?:it|that|the))|agreed)\b"
    r"|\b(?:(?:it's|it is|have) a deal\W*$|you(?:'re| are) hired|you (?:have|got) the job)"
)
_LABEL = re.compile(r"\W*((?:[\w.']+ ){0,2}[\w']+):(?:\s+\W?(\w)|$)")
# A bracket that holds a whole sentence is speech.
_STAGE_DIRECTION = re.compile(
    r"(?:^|(?<=[.!?]))\s*(?:\*[^*\n]{1,80}\*|\([^)\n]{0,120}[^.!?)\n]\)|\[[^]\n]{1,120}\])(?! [a-z])"
)
_EMPHASIS = re.compile(r"\*([^*\n]+)\*")
_EMOJI = re.compile("[\U0001f000-\U0001faff\u2600-\u27bf\ufe0f]")
_IN_QUOTES = re.compile(r'\s*["“]([^"”]*)["”]?\s*')
_AFTER_A_SENTENCE = re.compile(r'(?<=[!?])\s+|(?<=[.!?]["”)])\s+(?=[A-Z])')
_AMOUNT = re.compile(
    r"[$£€¥]\s?\d|\d\s?(?:%|[ap]\.?m\b|o'clock|:\d\d)|\b(?:at|until|by|gate|room|platform|floor) \d|\d\d"
    r"|\d[ -](?:dollar|pound|euro|yuan|cent|percent|minute|hour|day|week|month)"
)
_LONGEST_SENTENCE, _LONGEST_REPLY = 55, 110
_TELLING = 0.6


def spoken_sentences(text: str, name: str) -> list[str]:
    """What the character says aloud: without their own label, wrapping quotes or stage directions."""
    text = re.sub(rf"(?i)^\W*{re.escape(name)}\W{{0,3}}:\**", "", text)
    text = _EMPHASIS.sub(r"\1", _STAGE_DIRECTION.sub(" ", _EMOJI.sub("", text.replace("**", ""))))
    if wrapped := _IN_QUOTES.fullmatch(text):
        text = wrapped[1]
    return [part for whole in sentences(text) for part in _AFTER_A_SENTENCE.split(whole)]


def faults(sentence: str, before: str, scene: Scene, direction: Direction) -> Iterator[str]:
    """What is certainly wrong with a sentence. `before` is the reply up to it."""
    said = plain(sentence)
    if len(said.split()) > _LONGEST_SENTENCE or len(f"{before} {said}".split()) > _LONGEST_REPLY:
        yield "is too long"
    if _MARKUP.search(said):
        yield "holds code or markup"
    if _OUT_OF_ROLE.search(said):
        yield "leaves the role"
    if _speaks_for_another(sentence, scene):
        yield "takes the learner's part"
    if direction.beat.response not in ("define", "translate", "offer_phrase") and _CORRECTS.search(said):
        yield "corrects the learner"
    if unfit(said, scene.scenario.audience):
        yield "is unfit for a class"
    # A few words in Latin letters may be a greeting or a dish.
    if not is_english(sentence) and (len(words(said)) > 3 or max(said) > "\u20bf" or not said[0].isascii()):
        yield "is not English"
    if not (before or any(map(str.isalnum, said))):
        yield "has no words"
    if _tells_secret(sentence, scene):
        yield "tells a secret"
    if scene.scenario.world.endings and not said.endswith("?") and _DECIDES.search(said):
        yield "decides something that is not yours to decide"


def slips(reply: str, scene: Scene) -> tuple[Slip, ...]:
    """What is doubtful about a reply, though it may well be right."""
    too_long = len(reply.split()) > MAX_WORDS[scene.scenario.level] * 1.25
    found: dict[Slip, bool] = {
        "unlisted_amounts": has_unlisted_amount(reply, scene),
        "above_level": too_long or has_hard_words(reply, scene),
    }
    return tuple(slip for slip, holds in found.items() if holds)


def has_unlisted_amount(text: str, scene: Scene) -> bool:
    """Whether the text has a price or time that the scene does not give, and no simple sum explains."""
    if not _AMOUNT.search(in_digits(text)):
        return False
    # A figure that the learner only asked about ("Is it $1?") is not thereby true.
    claimed = [
        part
        for line in scene.learner_lines
        for part in sentences(line.text)
        if not (asks(part) and re.search(r"[$£€¥]|dollar|pound|euro|yuan", part))
    ]
    known = " . ".join([*_scene_texts(scene), *claimed])
    prices = amounts(" ".join(re.findall(r"[$£€¥]\s?[\d,.]+", known)))
    counts = amounts(" . ".join(line.text for line in scene.learner_lines[-2:]))
    sums = {f"{a + b:g}" for a, b in product(prices, prices)} | {
        f"{a * n:g}" for a, n in product(prices, counts)
    }
    return not {*figures(text)} <= {*figures(known), *sums}


def has_hard_words(text: str, scene: Scene) -> bool:
    """Whether the text brings in two or more words that are well above the scenario's level."""
    ceiling = level_of(scene.scenario.level) + 1
    rare = [word for word in words(text) if frequency(word) < 4.5]
    hard = [word for word in rare if ceiling < 5 and (word_level(word) or 0) > ceiling]
    texts = [*_scene_texts(scene), *(line.text for line in scene.lines)] if hard else []
    return len(new_words(hard, words(" ".join(texts)))) > 1


def _speaks_for_another(sentence: str, scene: Scene) -> bool:
    """Whether the sentence has a speaker's label, or addresses the character who is saying it."""
    scenario, partner = scene.scenario, scene.scenario.partner
    if label := _LABEL.match(sentence):
        parts = [scenario.learner_name, *(one.name for one in scenario.cast), _head(scenario.learner_role)]
        # After "Good news:" the sentence goes on in lower case, and "Remember:" cannot be a person.
        starts_anew = (not label[2] or label[2].isupper()) and (" " not in label[1] or label[1].istitle())
        could_be_a_person = getAllLemmas(label[1].split()[-1].lower()).keys() <= {"NOUN", "PROPN"}
        if plain(label[1]) in (*map(plain, parts), "they say", "next") or (starts_anew and could_be_a_person):
            return True
    title, name = re.escape(_head(partner.role)), re.escape(plain(partner.name))
    greets_itself = rf", {title}[.!?]|^(?:hi|hello|thanks|thank you),? (?:{title}|{name})[.!?,]"
    return bool(re.search(greets_itself, plain(sentence)))


def _head(role: str) -> str:
    """The noun that names the person: "clerk" in "A calm clerk at the desk"."""
    return (words(_AFTER_THE_NOUN.split(plain(role))[0]) or ["person"])[-1]


def _tells_secret(sentence: str, scene: Scene) -> bool:
    """Whether the sentence gives away a secret that only a rule may reveal."""
    ruled = {rule.reveal for rule in scene.scenario.world.rules}
    kept = [
        secret for secret in scene.scenario.partner.secrets if secret in ruled and secret not in scene.told
    ]
    return bool(kept) and bool(similarity([sentence], kept).max() > _TELLING)


def _scene_texts(scene: Scene) -> list[str]:
    scenario, partner = scene.scenario, scene.scenario.partner
    return [
        *(scenario.title, scenario.setting, scenario.learner_role, partner.role, partner.goal),
        *(*partner.facts, *scenario.objectives, *scenario.challenges, *scenario.vocabulary),
        *(partner.secrets if scenario.is_simple else ()),
        *(guide.line for guide in scenario.challenge_guides.values()),
        *(text for guide in scenario.objective_guides.values() for text in (guide.cue, guide.choice) if text),
        *public(scenario, scene.state).values(),
        *(line.text for line in scene.lines if not (line.by_learner or "unlisted_amounts" in line.slips)),
    ]
