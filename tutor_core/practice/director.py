"""Decides what the next reply is for. Pure code: the same scene always gets the same direction."""

from collections.abc import Sequence

from tutor_core.language.cefr import MAX_WORDS
from tutor_core.language.facts import asked_facts
from tutor_core.language.instructions import read
from tutor_core.language.intents import acts, asks, clauses, plain
from tutor_core.language.skills import catalogue
from tutor_core.language.words import same_words, words
from tutor_core.practice.events import Aim, Beat, Line, Response
from tutor_core.practice.reading import Kind, kind_of, word_asked_about
from tutor_core.practice.scene import Scene
from tutor_core.practice.wording import (
    CARE,
    SIMPLE_WORDS,
    UNSURE,
    cues_for,
    fitted,
    lead_for,
    restated,
    simpler_line,
    wants_more,
)
from tutor_core.records import Frozen

_ENOUGH_SAID = 50
_RESPONSES: dict[Kind, Response] = {
    "short": "choice",
    "confused": "simplify",
    "foreign": "offer_phrase",
    "off_topic": "return",
    "order": "return",
}


class Direction(Frozen):
    """A reply has two parts: a response to the learner's line, then a cue that moves the scene on."""

    line: Line
    kind: Kind
    beat: Beat
    facts: tuple[str, ...] = ()
    lead: str
    """An authored response."""
    cue: str
    """An authored cue. With the lead, it makes a whole reply that needs no model."""
    max_words: int

    @property
    def authored(self) -> str:
        return f"{self.lead} {self.cue}".strip()


def direct(scene: Scene, line: Line, challenges: bool = True, idle_cues: Sequence[str] = ()) -> Direction:
    """`idle_cues` are for when no objective is left to ask for."""
    kind, limit = kind_of(scene, line), MAX_WORDS[scene.scenario.level]
    if aside := _aside(scene, line, kind):
        return Direction(line=line, kind=kind, beat=aside[0], lead=aside[1], cue="", max_words=limit)
    facts = _facts(scene, line, kind)
    aim, subject = _aim(scene, line, kind, bool(facts), challenges)
    beat = Beat(response="answer" if facts else _RESPONSES.get(kind, "react"), aim=aim, subject=subject)
    if beat.response == "choice" and aim != "objective":
        beat = beat.model_copy(update={"response": "react"})
    elif beat.response == "choice" and scene.beats[-1:] == [beat]:
        # An either-or question was not enough, so they need the words.
        beat = beat.model_copy(update={"response": "offer_phrase"})
    if beat.response == "simplify" and aim != "close":
        limit = min(SIMPLE_WORDS, max(len(scene.prompt_for(line).split()), 8))
        lead, cue = "", simpler_line(scene, subject if aim == "objective" else None, limit)
    else:
        lead = " ".join(facts) or lead_for(scene, line, kind, beat)
        cues = [*idle_cues] if idle_cues and aim == "wrap_up" else cues_for(scene, line, beat)
        lead, cue = fitted(lead, cues, limit, keep_lead=bool(facts))
    return Direction(line=line, kind=kind, beat=beat, facts=facts, lead=lead, cue=cue, max_words=limit)


def _aside(scene: Scene, line: Line, kind: Kind) -> tuple[Beat, str] | None:
    """A reply that leaves the scene where it is, so that the learner can answer what was asked before."""
    last = scene.beats[-1] if scene.beats else None
    if kind == "worry":
        return Beat(response="care", aim="listen"), CARE
    if kind == "ordinary" and (word := word_asked_about(line.text)):
        known = [
            f'"{term.capitalize()}" means {meaning[0].lower()}{meaning[1:].rstrip(".")}.'
            for term, meaning in scene.scenario.glossary.items()
            if same_words(term, word)
        ]
        return Beat(response="answer" if known else "define", aim="listen", subject=word), next(
            iter(known), UNSURE[0]
        )
    if kind == "confused" and last and last.aim == "challenge" and last.response != "simplify":
        return last.model_copy(update={"response": "simplify"}), restated(scene)
    return None


def _facts(scene: Scene, line: Line, kind: Kind) -> tuple[str, ...]:
    modes = {read(objective).mode for objective, by in scene.met.items() if by == line}
    # "Can I have a tea?" and "How about Friday?" look like questions, but order and suggest.
    does_something = modes and "ask" not in modes and len(clauses(line.text)) == 1
    if kind in ("order", "foreign", "lost") or (does_something and acts(line.text) & {"request", "suggest"}):
        return ()
    facts = asked_facts(line.text, scene.scenario.partner.facts, scene.prompt_for(line))
    return tuple(facts if len(" ".join(facts).split()) <= MAX_WORDS[scene.scenario.level] else facts[:1])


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
    earlier = [own for own in scene.before(line) if own.by_learner][-1:]
    if kind == "goodbye" and not more_to_answer and any(kind_of(scene, own) == "goodbye" for own in earlier):
        return "close", None
    if scene.open_objectives:
        return "objective", _next_objective(scene, kind)
    if scene.scenario.world.endings:  # The world says when it is over.
        return "wrap_up", None
    finished = last == "wrap_up" and not asks(line.text) and not wants_more(scene, line)
    if not more_to_answer and (kind == "goodbye" or finished):
        return "close", None
    # One question of small talk: for a weak point, or else to hear enough for a level.
    quiet = sum(len(words(own.text)) for own in scene.learner_lines) < _ENOUGH_SAID
    skills = [skill for skill in scene.revisit if skill not in scene.scenario.targets]
    if (
        scene.turns_left > 1
        and scene.scenario.is_simple
        and not scene.aimed_at("wrap_up") + scene.aimed_at("draw_out")
    ):
        for skill in (*skills, *(scene.scenario.targets if quiet else ())):
            if catalogue()[skill].question:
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
