"""Decides what the next reply is for. Pure code: the same scene always gets the same direction."""

from tutor_core.language.reader.traits import Kind
from tutor_core.language.skills import catalogue
from tutor_core.language.words import plain, same_words, words
from tutor_core.practice.cues import cue_for, wants_more
from tutor_core.practice.events import Aim, Beat, Line, Reading, Response
from tutor_core.practice.scene import Scene
from tutor_core.records import Frozen

_ENOUGH_SAID = 50
_RESPONSES: dict[Kind, Response] = {
    "stuck": "choice",
    "repeat": "simplify",
    "foreign": "translate",
    "off_topic": "return",
    "order": "return",
}


class Direction(Frozen):
    """The plan for one reply: a response to the learner's line, then a lead to the beat's aim."""

    line: Line
    reading: Reading
    beat: Beat
    facts: tuple[str, ...] = ()
    """The author's words that answer the line: facts, or a word's meaning."""
    cue: str = ""
    """The author's words that lead to the aim, if there are any."""
    is_after_a_talk: bool = False
    asked: str = ""
    if_done: "Direction | None" = None
    """Before the line has been read: the direction to follow instead if it did what was `asked`."""

    @property
    def must_answer(self) -> bool:
        """Whether the line asks about the scene. A question mark counts, whatever else the line does."""
        about_a_word = self.beat.response == "define" and self.beat.subject
        asks = self.reading.asks or ("?" in self.line.text and not self.is_after_a_talk)
        return asks and not about_a_word and self.beat.response in ("react", "answer", "define", "choice")


def direct(scene: Scene, line: Line, challenges: bool = True, idle_cue: str = "") -> Direction:
    """Chooses how to respond to the line and where to lead next. `idle_cue` is for when no objective is left."""
    reading, last = scene.reading(line), scene.beats[-1] if scene.beats else None
    facts = tuple(fact for fact in reading.facts if fact in scene.scenario.partner.facts)
    goes_on = scene.turns_left > 0 and not reading.is_withheld
    if reading.kind == "word" and goes_on:
        beat = Beat(response="define", aim="listen", subject=reading.word)
        facts = _meanings(scene, reading.word or "")
    elif (
        reading.kind == "repeat"
        and goes_on
        and last
        and last.aim == "challenge"
        and last.response != "simplify"
    ):
        beat = last.model_copy(update={"response": "simplify"})
    else:
        aim, subject = _aim(scene, line, bool(facts), challenges)
        beat = Beat(response="answer" if facts else _response(scene, line), aim=aim, subject=subject)
    if beat.response == "choice" and beat.aim != "objective":
        beat = beat.model_copy(update={"response": "react"})
    elif beat.response == "choice" and last == beat:
        # An either-or question was not enough, so they need the words.
        beat = beat.model_copy(update={"response": "offer_phrase"})
    cue = idle_cue if idle_cue and beat.aim == "wrap_up" else cue_for(scene, line, beat)
    return Direction(
        line=line, reading=reading, beat=beat, facts=facts, cue=cue, is_after_a_talk=line == scene.talk
    )


def _aim(scene: Scene, line: Line, answering: bool, challenges: bool) -> tuple[Aim, str | None]:
    last = scene.beats[-1].aim if scene.beats else None
    reading = scene.reading(line)
    more_to_answer = len(scene.unanswered) > 1
    if scene.turns_left <= 0 and not more_to_answer:
        return "close", None
    if scene.awaits_talk and reading.kind != "leaving":
        return "objective", scene.scenario.objectives[0]
    if not (more_to_answer or scene.scenario.world.endings) and (aim := _way_out(scene, line)):
        return aim, None
    in_the_scene = reading.kind == "answer" or (reading.kind == "question" and line in scene.met.values())
    flowing = in_the_scene and _response(scene, line) == "react"
    if (
        challenges
        and flowing
        and last != "challenge"
        and (challenge := _due_challenge(scene, line, answering))
    ):
        return "challenge", challenge
    if scene.open_objectives:
        follow_ups = [one for one in scene.open_objectives if one != scene.scenario.objectives[0]]
        if line == scene.talk and follow_ups:  # Nobody is asked to give a talk twice.
            return "objective", follow_ups[0]
        return "objective", _next_objective(scene, reading.kind)
    if scene.scenario.world.endings:  # The world says when it is over.
        return "wrap_up", None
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
    if kind == "repeat" and asked and asked[-1].subject:
        return asked[-1].subject

    def rounds(objective: str) -> float:
        # Move on after two real tries, so that a learner whose line was misread does not get stuck.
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


def _response(scene: Scene, line: Line) -> Response:
    reading = scene.reading(line)
    if reading.rude:
        return "return"
    achieved = reading.objectives or reading.actions
    said_little = reading.kind == "answer" and len(line.text.split()) <= 1 and not achieved
    return _RESPONSES.get(reading.kind, "choice" if said_little or reading.mood != "fine" else "react")


def _way_out(scene: Scene, line: Line) -> Aim | None:
    """Whether to close the scene, or to ask first. It closes only in answer to the character's own question."""
    reading, last = scene.reading(line), scene.beats[-1].aim if scene.beats else None
    leaving = reading.kind == "leaving"
    stays = reading.says == "no" and scene.open_objectives
    if last == "leave" and (reading.says == "yes" or (leaving and not stays)):
        return "close"
    if last == "wrap_up" and not scene.open_objectives:
        wants_to_go_on = reading.asks or reading.kind == "repeat" or wants_more(scene, line)
        return "close" if leaving or not wants_to_go_on else None
    # With objectives open, the first goodbye gets "One thing before you go".
    said_before = any(scene.reading(one).kind == "leaving" for one in scene.before(line) if one.by_learner)
    return "leave" if leaving and (said_before or not scene.open_objectives) else None


def _meanings(scene: Scene, word: str) -> tuple[str, ...]:
    """What the glossary says that the word means, as a sentence."""
    return tuple(
        f'"{term.capitalize()}" means {meaning[0].lower()}{meaning[1:].rstrip(".")}.'
        for term, meaning in scene.scenario.glossary.items()
        if same_words(term, word)
    )[:1]
