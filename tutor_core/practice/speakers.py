"""Chooses who replies to a line: two characters at most, and whoever was addressed first."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from tutor_core.errors import RehearseError
from tutor_core.language.transcript import LEARNER
from tutor_core.language.words import plain
from tutor_core.practice.director import Direction, direct
from tutor_core.practice.events import Beat, Line
from tutor_core.practice.scene import Scene, name_of
from tutor_core.practice.world_rules import MOST_SPEAKERS, audience
from tutor_core.scenario.logic import filled
from tutor_core.scenario.schema import BOARD, Character

_NEEDS_THE_ASKER = ("choice", "simplify", "offer_phrase")
_ENOUGH_ASKING = 2


class Part(NamedTuple):
    view: Scene
    """The scene as the speaker knows it."""
    direction: Direction


def addressed_line(scene: Scene, text: str, to: str = "") -> Line:
    """Makes the learner's line, private to whoever `to` or a typed @name names. "board" is unsigned."""
    people = scene.people
    names = {short: who for name, who in people.items() for short in (*name.split(), name)} | {BOARD: BOARD}
    for name in sorted(names, key=len, reverse=True):
        if typed := re.match(rf"[@＠] ?{re.escape(name)}(?![A-Za-z])[\s,:，：]*", text, re.IGNORECASE):
            to, text = name, text[typed.end() :]
            break
    else:
        # A line for an unknown name is refused, so that it is not said to everyone by mistake.
        if (to and to not in names) or (re.match(r"[@＠] ?\w", text) and not scene.scenario.is_simple):
            here = ", ".join(f"@{name}" for name in people)
            raise RehearseError(f"That person is not here. You can write to {here}.")
    line = Line(speaker=LEARNER, seat=None if scene.seat == LEARNER else scene.seat, text=text)
    if to == BOARD:
        return line.model_copy(update={"channel": "board"})
    if to:
        return line.model_copy(update={"channel": "private", "audience": (scene.seat, names[to])})
    return line.model_copy(update={"audience": audience(scene)})


def parts(
    scene: Scene, line: Line, spoken: Sequence[Line] = (), challenges: bool = True, heeded: bool = True
) -> list[Part]:
    """Chooses who replies to the line, and gives each their view of the scene and their direction.

    `spoken` is what rules have had characters say in this turn, and `heeded` whether that answers the line.
    """
    listeners = [one for one in scene.on_stage if line.reaches(one.name)]
    named, private = addressee(scene, line), line.channel == "private"
    if not listeners or line.channel == "board" or named in scene.classmates:
        return []
    called = next((one for one in listeners if one.name == named), None)
    first = called or _default_speaker(scene, line, listeners)
    whole = _part(scene, first, line, challenges)
    if len(spoken) >= MOST_SPEAKERS:
        return []
    asker = _asker(scene, whole.direction.beat, first)
    alone = private or bool(called and scene.reading(line).asks)
    steers = (
        asker in listeners
        and not (alone and asker != first)
        and not any(one.text.endswith("?") for one in spoken)
    )
    if spoken:
        owed = not heeded and whole.direction.beat.response in ("answer", "define")
        if owed or (called and all(one.speaker != called.name for one in spoken)):
            return [_response_only(whole)]
        return [_cue_only(scene, asker, whole)] if steers and not private else []
    if asker == first or whole.direction.beat.aim in ("close", "listen"):
        return [whole]
    if steers and not called and whole.direction.beat.response in _NEEDS_THE_ASKER:
        return [_part(scene, asker, line, challenges)]
    return [_response_only(whole), _cue_only(scene, asker, whole)] if steers else [_response_only(whole)]


def addressee(scene: Scene, line: Line) -> str | None:
    """Who the line is spoken to, if anyone: Anna in "Anna, is it free?", but not in "I agree with Anna"."""
    if line.channel == "private":
        return (line.audience or ("",))[-1]
    said, found = plain(line.text), []
    for who in (*(one.name for one in scene.on_stage), *scene.classmates):
        name = plain(name_of(scene.scenario, who))
        names = "|".join(
            re.escape(part) for part in {name, *name.split()} if len(part.rstrip(".")) > 2 or part == name
        )
        before = (
            r"(?:^|[.!?,] |\b(?:hi|hello|hey|thanks|thank you|sorry|excuse me|and|so|ok|okay|to ask|for) )"
        )
        after = r"(?:[,:.!?]|$| (?:what|how|why|when|where|do|can|could|would|are|have|please|i|we|you)\b)"
        if hit := re.search(rf"{before}(?:(?:mr|mrs|ms|dr)\.? )?(?:{names}){after}", said):
            found.append((hit.start(), who))
    return min(found)[1] if found else None


def _default_speaker(scene: Scene, line: Line, listeners: Sequence[Character]) -> Character:
    """The listener who has the fact that is asked for, or else the one who spoke last."""
    for fact in scene.reading(line).facts:
        for one in listeners:
            if fact in one.facts:
                return one
    speakers = (earlier.speaker for earlier in reversed(scene.before(line)) if earlier.channel == "room")
    return next((one for name in speakers for one in listeners if one.name == name), listeners[0])


def _asker(scene: Scene, beat: Beat, speaking: Character) -> Character:
    scenario, subject = scene.scenario, beat.subject or ""
    if beat.aim == "objective":
        return scenario.character(scenario.guide(subject).by)
    if beat.aim == "challenge":
        guide = scenario.challenge_guides.get(subject)
        return scenario.character(guide.by if guide else None)
    return next((one for one in scene.on_stage if (stance := scene.stance(one)) and stance.cue), speaking)


def _part(scene: Scene, speaker: Character, line: Line, challenges: bool) -> Part:
    view = scene.heard_by(speaker, line.channel == "private")
    stances = [stance for one in scene.on_stage if (stance := scene.stance(one))]
    cue = next((filled(stance.cue, scene.state) for stance in stances if stance.cue), "")
    if scene.scenario.world.endings:
        lets_go = bool(cue) and scene.reading(line).kind in ("answer", "question", "stuck", "leaving")
        timely = tuple(goal for goal in scene.scenario.objectives if _is_timely(scene, goal, lets_go))
        view = view.model_copy(update={"scenario": view.scenario.model_copy(update={"objectives": timely})})
    return Part(view, direct(view, line, challenges, cue))


def _is_timely(scene: Scene, objective: str, lets_go: bool) -> bool:
    """Whether to keep an objective in view: it is met, or can be done now and was not asked for too often."""
    guide = scene.scenario.guide(objective)
    asked = sum(
        beat.subject == objective and beat.response not in ("simplify", "offer_phrase", "translate")
        for beat in scene.beats
    )
    return objective in scene.met or (
        scene.scenario.character(guide.by) in scene.on_stage
        and guide.action in (None, *scene.available_actions)
        and not (lets_go and asked >= _ENOUGH_ASKING)
    )


def _response_only(whole: Part) -> Part:
    direction = whole.direction
    if direction.beat.response == "simplify":
        return whole
    beat = Beat(response=direction.beat.response, aim="listen")
    return Part(whole.view, direction.model_copy(update={"beat": beat, "cue": ""}))


def _cue_only(scene: Scene, asker: Character, whole: Part) -> Part:
    beat = whole.direction.beat.model_copy(update={"response": "join"})
    direction = whole.direction.model_copy(update={"beat": beat, "facts": ()})
    return Part(scene.heard_by(asker, direction.line.channel == "private"), direction)
