"""Four more scores for a scene with a cast or a world. One with no line to quote is left unscored."""

import re
from collections.abc import Sequence
from itertools import pairwise

from tutor_core.assessment.scoring import Part
from tutor_core.language.sentence_form import any_of
from tutor_core.language.topics import topic_words
from tutor_core.language.words import plain, words
from tutor_core.practice.events import Line
from tutor_core.practice.scene import Scene
from tutor_core.records import Frozen
from tutor_core.translation import N_

_REASON = re.compile(
    r"\b(?:because|therefore|that's why|that is why|(?:which|that|this) means|so that|as a result|given)\b"
    r"|\w,? (?:so|since) (?:i|we|you|it|the|our|they)\b"
    r"|\bif\b.*(?:'ll|\bwill|\bwould|\bcan|\bcould)\b|(?:'ll|\bwill|\bwould|\bcan|\bcould)\b.* if\b"
)
_GIVES_IN = re.compile(r"\b(?:(?:i|we)(?:'ll| will| can)? (?:accept|agree|take it)|it's a deal|you win)\b")
_OUTCOME = {"good": 30, "mixed": 15, "bad": 0}
_SUGGESTS = any_of(
    r"(?:how|what) about|let'?s|why (?:don'?t|not)|what if|suggest\w*|propos\w+|recommend|maybe|perhaps",
    r"instead|should|shall|could|(?:i|we|you) can|can (?:i|we)|offer|would you|if (?:you|we|i)|do you want",
)


class SceneSkill(Frozen):
    name: str
    observation: str
    quote: str | None = None
    score: int | None = None
    parts: tuple[Part, ...] = ()


def scene_skills(scene: Scene) -> tuple[SceneSkill, ...]:
    """Scores information gathering, reasoning, persuasion and adaptability. Empty for a simple scene."""
    if scene.scenario.is_simple:
        return ()
    # A button's words are the author's, and a confirming yes only repeats the line before.
    own = [line for line in scene.learner_lines if not (line.pressed or scene.confirms(line))]
    return _gathering(scene, own), _reasoning(scene, own), _persuasion(scene, own), _adaptability(scene, own)


def _gathering(scene: Scene, own: Sequence[Line]) -> SceneSkill:
    questions = [line for line in own if scene.reading(line).asks]
    telling = [
        line for line in own if any(reply.id in scene.told.values() for reply in _replies(scene, line))
    ]
    useful = [
        line
        for line in questions
        if line in telling
        or scene.actions.get(line.id)
        or any(one.beat and one.beat.response == "answer" for one in _replies(scene, line))
    ]
    parts = [
        _counted(N_("15 for each question, up to two"), questions, 15, 2),
        _counted(N_("20 for each that drew an answer, up to two"), useful, 20, 2),
    ]
    if hidden := {
        rule.reveal for rule in scene.scenario.world.rules if rule.reveal and rule.by != scene.seat
    }:
        parts.append(_share(N_("Secrets found out"), len(hidden & scene.told.keys()), len(hidden), 30))
    return _scored(
        N_("Information gathering"),
        [*telling, *useful, *questions],
        parts,
        N_("You tried to find out more."),
        N_("You asked no question in your own words."),
    )


def _reasoning(scene: Scene, own: Sequence[Line]) -> SceneSkill:
    reasons = [line for line in own if _REASON.search(plain(line.text))]
    grounded = [
        line
        for line in reasons
        if re.search(r"\d", line.text) or _shares_topic_word(line, scene.prompt_for(line))
    ]
    parts = [
        _counted(N_("20 for each line with a reason, up to three"), reasons, 20, 3),
        _counted(N_("20 for each that uses a figure or what was just said, up to two"), grounded, 20, 2),
    ]
    return _scored(
        N_("Reasoning"),
        [*grounded, *reasons],
        parts,
        N_("You gave a reason."),
        N_("We found no line that gives a reason, with a word such as because or so."),
    )


def _persuasion(scene: Scene, own: Sequence[Line]) -> SceneSkill:
    own = [line for line in own if not _GIVES_IN.search(plain(line.text))]
    moves = {line.id: {reply.move for reply in _replies(scene, line)} for line in own}
    tries = [
        line
        for line in own
        if _SUGGESTS.search(plain(line.text)) or moves[line.id] & {"accept", "refuse", "propose"}
    ]
    argued = [line for line in tries if _REASON.search(plain(line.text))]
    won = [line for line in own if "accept" in moves[line.id]]
    parts = [
        _counted(N_("20 for making a proposal"), tries, 20, 1),
        _counted(N_("20 for backing one with a reason"), argued, 20, 1),
        _counted(N_("30 for one that was accepted"), won, 30, 1),
    ]
    if scene.ended and scene.ended.ending:
        outcome = scene.scenario.world.endings[scene.ended.ending].outcome
        parts.append(
            Part(
                rule=N_("30 for a good ending, 15 for a mixed one"),
                found=outcome,
                points=_OUTCOME[outcome],
                out_of=30,
            )
        )
    said = N_("You won someone over.") if won else N_("You made a proposal.")
    return _scored(
        N_("Persuasion"), [*won, *argued, *tries], parts, said, N_("You made no proposal in your own words.")
    )


def _adaptability(scene: Scene, own: Sequence[Line]) -> SceneSkill:
    tested, adapted = [], []
    for earlier, line in pairwise(scene.learner_lines):
        turns = [
            reply.text
            for reply in scene.before(line)[scene.lines.index(earlier) + 1 :]
            if reply.move in ("refuse", "propose")
            or reply.channel in ("announcement", "board")
            or (reply.beat and reply.beat.aim == "challenge")
        ]
        if turns and line in own:
            tested.append(line)
            if words(line.text) != words(earlier.text) and (
                scene.actions.get(line.id) or _shares_topic_word(line, " ".join(turns))
            ):
                adapted.append(line)
    parts = [
        _share(
            N_("Refusals, problems and news that your next line took up or acted on"),
            len(adapted),
            len(tested),
            100,
        )
    ]
    said = (
        N_("When things changed, you responded.")
        if adapted
        else N_("Things changed, and your next line went on as before.")
    )
    return _scored(
        N_("Adaptability"),
        [*adapted, *tested],
        parts,
        said,
        N_("No line of your own followed a refusal, a problem or news."),
    )


def _replies(scene: Scene, line: Line) -> list[Line]:
    """The replies to a learner's line, and to the yes that confirmed it."""
    asked = {line.id, *(one.id for one in scene.learner_lines if scene.confirms(one) == line)}
    return [reply for reply in scene.lines if reply.reply_to in asked]


def _shares_topic_word(line: Line, heard: str) -> bool:
    return bool({*topic_words(line.text)} & {*topic_words(heard)})


def _counted(rule: str, lines: Sequence[Line], each: int, most: int) -> Part:
    return Part(rule=rule, found=str(len(lines)), points=each * min(len(lines), most), out_of=each * most)


def _share(rule: str, some: int, of: int, points: int) -> Part:
    return Part(
        rule=rule,
        found=N_("{count} of {total}", count=some, total=of),
        points=round(points * some / max(of, 1)),
        out_of=points,
    )


def _scored(name: str, evidence: Sequence[Line], parts: Sequence[Part], seen: str, unseen: str) -> SceneSkill:
    if not evidence:
        return SceneSkill(name=name, observation=unseen)
    score = round(100 * sum(part.points for part in parts) / sum(part.out_of for part in parts))
    return SceneSkill(name=name, observation=seen, quote=evidence[0].text, score=score, parts=tuple(parts))
