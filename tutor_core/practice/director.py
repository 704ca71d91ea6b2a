"""Decides what the next reply is for. Pure code: the same scene always gets the same direction."""

from collections.abc import Iterable

from tutor_core.language.cefr import Band
from tutor_core.language.facts import asked_facts
from tutor_core.language.instructions import read
from tutor_core.language.intents import acts, asks, clauses, plain
from tutor_core.language.skills import catalogue
from tutor_core.language.words import sentences, words
from tutor_core.practice.cues import choice_cues, last_question, open_cues
from tutor_core.practice.events import Aim, Beat, Line, Response
from tutor_core.practice.reading import Kind, kind_of
from tutor_core.practice.scene import Scene
from tutor_core.records import Frozen

MAX_SENTENCES = 3
MAX_WORDS: dict[Band, int] = {"A1": 25, "A2": 35, "B1": 45, "B2": 55, "C1": 55}
_SIMPLE_WORDS = 12
_ENOUGH_SAID = 60
_RESPONSES: dict[Kind, Response] = {
    "short": "choice",
    "confused": "simplify",
    "foreign": "offer_phrase",
    "off_topic": "return",
    "order": "return",
}
# Authored ways into a reply. They fit any scene, and the least used one is taken.
_LEADS: dict[Response, tuple[str, ...]] = {
    "react": ("I see.", "All right.", "Okay.", "Thank you."),
    "choice": ("Okay.", "All right.", "I see."),
    "simplify": ("", "No problem.", "That's okay.", "Okay.", "Don't worry."),
    "offer_phrase": ("Let me help you.", "Here is some help.", "Let's try it together."),
    "return": (
        "Let's leave that for another time.",
        "Sorry, that is not for now.",
        "Let's get back to why we are here.",
        "We can talk about that another day.",
    ),
}
_UNSURE = ("Sorry, I'm not sure about that.", "I'm afraid I don't know.", "I can't say for sure.")
_WRAP_UPS = ("Is there anything else?", "Do you have any other questions?", "Anything more before we finish?")
_OUT_OF_TIME = "I'm afraid we have to stop here. Goodbye!"
_CLOSING = "It was good to talk to you. Goodbye!"


class Direction(Frozen):
    """A reply has two parts: a response to the learner's line, then a cue that moves the scene on."""

    line: Line
    kind: Kind
    beat: Beat
    facts: tuple[str, ...]
    lead: str
    """An authored response."""
    cue: str
    """An authored cue. With the lead, it makes a whole reply that needs no model."""
    max_words: int

    @property
    def authored(self) -> str:
        return f"{self.lead} {self.cue}".strip()


def direct(scene: Scene, line: Line, challenges: bool = True) -> Direction:
    kind = kind_of(scene, line)
    facts = _facts(scene, line, kind)
    aim, subject = _aim(scene, line, kind, bool(facts), challenges)
    beat = Beat(response="answer" if facts else _RESPONSES.get(kind, "react"), aim=aim, subject=subject)
    if beat.response == "choice" and aim != "objective":
        beat = beat.model_copy(update={"response": "react"})
    elif beat.response == "choice" and scene.beats[-1:] == [beat] and read(subject or "").mode == "ask":
        # They have chosen what to ask about, and still lack the question.
        beat = beat.model_copy(update={"response": "offer_phrase"})
    limit = MAX_WORDS[scene.scenario.level]
    if beat.response == "simplify" and aim != "close":
        limit = min(_SIMPLE_WORDS, max(len(scene.prompt_for(line).split()), 8))
        lead, cue = "", simpler_line(scene, subject if aim == "objective" else None, limit)
    else:
        lead = " ".join(facts) or _lead(scene, line, kind, beat)
        lead, cue = _fit(lead, _cues(scene, beat), limit, keep_lead=bool(facts))
    return Direction(line=line, kind=kind, beat=beat, facts=facts, lead=lead, cue=cue, max_words=limit)


def _facts(scene: Scene, line: Line, kind: Kind) -> tuple[str, ...]:
    modes = {read(objective).mode for objective, by in scene.met.items() if by == line}
    # "Can I have a tea?" and "How about Friday?" look like questions, but order and suggest.
    does_something = modes and "ask" not in modes and len(clauses(line.text)) == 1
    if kind in ("order", "foreign", "confused", "lost") or (
        does_something and acts(line.text) & {"request", "suggest"}
    ):
        return ()
    facts = asked_facts(line.text, scene.scenario.partner.facts, scene.prompt_for(line))
    return tuple(facts if len(" ".join(facts).split()) <= MAX_WORDS[scene.scenario.level] else facts[:1])


def _lead(scene: Scene, line: Line, kind: Kind, beat: Beat) -> str:
    if beat.response != "react":
        return _freshest(scene, _LEADS[beat.response])
    if beat.aim == "close" and kind != "ordinary":
        return ""
    if kind == "ordinary" and asks(line.text) and "request" not in acts(line.text):
        return _freshest(scene, _UNSURE)
    return "Okay." if kind == "lost" or "request" in acts(line.text) else _freshest(scene, _LEADS["react"])


def _aim(scene: Scene, line: Line, kind: Kind, answering: bool, challenges: bool) -> tuple[Aim, str | None]:
    last = scene.beats[-1].aim if scene.beats else None
    more_to_answer = len(scene.unanswered) > 1
    if scene.turns_left <= 0 and not more_to_answer:
        return "close", None
    flowing = kind == "ordinary" and (line in scene.met.values() or not asks(line.text))
    if (
        challenges
        and flowing
        and last != "challenge"
        and (challenge := _due_challenge(scene, line, answering))
    ):
        return "challenge", challenge
    if scene.open_objectives:
        return "objective", _next_objective(scene, kind)
    if not more_to_answer and (kind == "goodbye" or (last == "wrap_up" and not asks(line.text))):
        return "close", None
    said = sum(len(words(own.text)) for own in scene.learner_lines)
    if said < _ENOUGH_SAID and scene.turns_left > 1 and not scene.aimed_at("wrap_up"):
        for skill in scene.scenario.targets:
            if catalogue()[skill].question and skill not in scene.aimed_at("draw_out"):
                return "draw_out", skill
    return "wrap_up", None


def _next_objective(scene: Scene, kind: Kind) -> str:
    asked = [
        beat for beat in scene.beats if beat.aim == "objective" and beat.subject in scene.open_objectives
    ]
    if kind == "confused" and asked and asked[-1].subject:
        return asked[-1].subject

    def rounds(objective: str) -> float:
        # Two real tries, then the next objective, so that nobody is stuck on a line that we fail to credit.
        return (
            sum(1 if beat.response == "react" else 0.35 for beat in asked if beat.subject == objective) // 2
        )

    return min(scene.open_objectives, key=rounds)


def _due_challenge(scene: Scene, line: Line, answering: bool) -> str | None:
    scenario, used = scene.scenario, scene.aimed_at("challenge")
    if scene.turns_left <= len(scene.open_objectives) + 1 or scene.aimed_at("wrap_up"):
        return None
    recent = scene.learner_lines[-3:]
    repeated = any(plain(line.text) == plain(other.text) for other in recent if other != line)
    circling = repeated or (len(recent) == 3 and not any(own in scene.met.values() for own in recent))
    if not circling and len(used) >= (3 if scene.branch == "advanced" else 1):
        return None
    for challenge in scenario.challenges:
        guide = scenario.challenge_guides.get(challenge)
        if challenge in used or (guide and guide.branch == "advanced" and scene.branch == "basic"):
            continue
        if guide and guide.after:
            # Right after its objective it follows on; later it would come from nowhere.
            due = scene.met.get(guide.after) == line or (guide.after in scene.met and (circling or not used))
        else:
            due = circling or len(scene.met) * 2 >= len(scenario.objectives)
        if due and (guide or not answering):
            return challenge
    return None


def _cues(scene: Scene, beat: Beat) -> list[str]:
    """Best first."""
    scenario, subject = scene.scenario, beat.subject or ""
    if beat.aim == "close":
        return [_OUT_OF_TIME if scene.open_objectives else scenario.closing or _CLOSING, "Goodbye!"]
    if beat.aim == "challenge":
        guide = scenario.challenge_guides.get(subject)
        return [guide.line] if guide else ["What would you like to do?"]
    if beat.aim == "draw_out":
        question = catalogue()[subject].question
        return [f"By the way, {question[0].lower()}{question[1:]}"]
    if beat.aim == "wrap_up":
        return _by_freshness(scene, _WRAP_UPS)
    asking, choices = open_cues(scenario, subject), choice_cues(scenario, subject, scene.open_objectives)
    if beat.response == "choice":
        return _by_freshness(scene, choices)
    if beat.response == "offer_phrase":
        phrases = [*scenario.guide(subject).examples, "Can you help me, please?"]
        return _by_freshness(scene, [f'You can say: "{phrase}"' for phrase in phrases])
    authored_choice = choices[:1] if scenario.guide(subject).choice else []
    return _by_freshness(scene, [asking[0], *authored_choice, *asking[1:]])


def simpler_line(scene: Scene, objective: str | None, limit: int = _SIMPLE_WORDS) -> str:
    """A short way to ask for an objective, or failing that a phrase to copy."""
    scenario, ways = scene.scenario, ["Do you need anything?", "Is that all?"]
    if objective:
        guide = scenario.guide(objective)
        ways = [last_question(way) for way in (guide.choice, *open_cues(scenario, objective)[:1]) if way]
        ways += [f'Say: "{example}"' for example in sorted(guide.examples, key=len)]
        ways += open_cues(scenario, objective)[1:]
    options = [f"{lead} {way}".strip() for way in _by_freshness(scene, ways) for lead in _LEADS["simplify"]]
    fitting = [
        text for text in options if len(text.split()) <= limit and len(sentences(text)) <= MAX_SENTENCES
    ]
    return _freshest(scene, [*fitting, 'You can say: "Help me, please."'])


def _fit(lead: str, cues: list[str], limit: int, keep_lead: bool) -> tuple[str, str]:
    """The best pair within the limits. A fact is never dropped for a cue, but a mere "I see" is."""

    def fits(first: str, second: str) -> bool:
        text = f"{first} {second}"
        return len(text.split()) <= limit and len(sentences(text)) <= MAX_SENTENCES

    pairs = [(lead, cues[0]), *([] if keep_lead else [("", cues[0])])]
    pairs += [(lead, cue) for cue in cues[1:]] + [(lead, last_question(cue)) for cue in cues]
    return next((pair for pair in pairs if fits(*pair)), (lead, ""))


def _by_freshness(scene: Scene, options: Iterable[str]) -> list[str]:
    return sorted(options, key=lambda text: sum(text in line.text for line in scene.partner_lines))


def _freshest(scene: Scene, options: Iterable[str]) -> str:
    return _by_freshness(scene, options)[0]
