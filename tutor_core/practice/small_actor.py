"""Gets a reply from a small model in two steps: it responds to the line, and then it leads on.

Given both jobs at once it skips the response, and the learner waits while it reads the note.
"""

import re
from collections.abc import Iterator

from tutor_core.language.cefr import MAX_WORDS
from tutor_core.language.embeddings import similarity
from tutor_core.language.words import sentences
from tutor_core.llm.failures import ModelOutage
from tutor_core.llm.gateway import Gateway
from tutor_core.practice import actor_notes, small_model_checks
from tutor_core.practice.actor_prompt import prompt_for
from tutor_core.practice.cue_writer import question_for
from tutor_core.practice.director import Direction
from tutor_core.practice.help import model_line
from tutor_core.practice.reply_buffer import ReplyBuffer, Show
from tutor_core.practice.scene import Scene
from tutor_core.practice.small_model_checks import UNSUPPORTED
from tutor_core.practice.stock_lines import NOT_SURE_OF_MORE, TELL_ME_MORE, WHAT_NOW, YOUR_VIEW

PLAIN_END = re.compile(r"\s[a-z]{3,}[.!?]\s*$|\?\s*$")
"""Unlike "$3." or "Mrs.", this nearly always ends a sentence."""
_MOST_SENTENCES, _ENOUGH_WORDS, _ROOM_FOR_A_QUESTION, _ON_TOPIC = 3, 4, 10, 0.5
_LONGEST_FILLER = 9


def reply(gateway: Gateway, scene: Scene, direction: Direction, show: Show, faults: list[str]) -> str:
    """The reply, or nothing if the model gives none that can be used. What is stopped is added to `faults`."""
    response: ReplyBuffer = _Response(scene, direction, show)
    fault = None
    for _ in range(0 if direction.beat.response == "join" else 2):
        response = _Response(scene, direction, show)
        _fill(gateway, response, *actor_notes.to_respond(scene, direction, fault))
        fault = response.fault or (UNSUPPORTED if direction.must_answer and not response.kept else None)
        faults += [fault] if fault else []
        if response.kept or direction.facts or not fault:
            break
    buffer = _Lead(scene, direction, show, response.kept)
    answered = len(buffer.text.split()) > _LONGEST_FILLER or small_model_checks.answers(
        buffer.text, direction
    )
    if direction.facts and (fault or not answered):
        # The author's own words answer it, and sooner than a second try would.
        buffer.kept = sentences(buffer.with_cue(_facts_that_fit(scene, direction)))
        show(scene.scenario.partner.name, buffer.text)
    elif fault and not buffer.kept:
        return ""
    elif fault == UNSUPPORTED and not (answered or buffer.text.startswith(actor_notes.NOT_KNOWN)):
        buffer.kept.append(NOT_SURE_OF_MORE)  # What is left may be only "Good question."
    try:
        return _lead_on(gateway, buffer, faults)
    except ModelOutage:
        if not buffer.kept or direction.beat.aim == "challenge":
            raise
        return buffer.with_cue(direction.cue or TELL_ME_MORE)  # The response has been shown already.


def _facts_that_fit(scene: Scene, direction: Direction) -> str:
    """Both facts that were asked for if they leave room for the cue, and else the first."""
    both = " ".join(direction.facts[:2])
    whole = f"{both} {direction.cue or TELL_ME_MORE}"
    fits = len(whole.split()) <= MAX_WORDS[scene.scenario.level] and len(sentences(whole)) <= _MOST_SENTENCES
    return both if fits else direction.facts[0]


def _lead_on(gateway: Gateway, buffer: ReplyBuffer, faults: list[str]) -> str:
    """Adds the lead to the response that the buffer holds, and returns the whole reply."""
    scene, direction, response = buffer.scene, buffer.direction, buffer.text
    beat, cue = direction.beat, direction.cue
    if beat.aim == "challenge" and not cue:
        _fill(gateway, buffer, f"Next: tell them this problem: {beat.subject}", f"{response} I'm afraid")
        told = similarity([buffer.text.removeprefix(response)], [beat.subject or ""]).max() > _ON_TOPIC
        return buffer.with_cue("" if buffer.text.endswith("?") else WHAT_NOW) if told else ""
    if beat.aim == "draw_out" and beat.subject in scene.scenario.targets:
        # The skill's stock question fits no scene well. Here any question will do, to hear enough for a level.
        return _follow(gateway, buffer, YOUR_VIEW if direction.reading.asks else TELL_ME_MORE)
    if beat.aim != "objective":
        return buffer.with_cue(cue)
    if not cue and beat.response == "offer_phrase":
        return buffer.with_cue(
            f'You can say: "{model_line(gateway.using("coach", gateway.require("actor")), scene)}"'
        )
    question = cue or question_for(gateway, scene, beat.subject or "")
    if beat.response == "react" and small_model_checks.was_just_answered(question, direction):
        return _follow(gateway, buffer, TELL_ME_MORE)
    if _went_their_own_way(scene, direction):
        return _follow(gateway, buffer, question)
    if not cue:
        buffer.take(question)
    elif _may_reword(scene, direction):
        _fill(gateway, buffer, f'Next: ask "{cue}"', response)
    faults += [buffer.fault] if buffer.fault else []
    return buffer.text if buffer.text.endswith("?") else buffer.with_cue(cue or TELL_ME_MORE)


def _follow(gateway: Gateway, buffer: ReplyBuffer, otherwise: str) -> str:
    """Lets the model ask a question of its own."""
    _fill(gateway, buffer, "Next: ask a new question about what they just said", buffer.text)
    return buffer.text if buffer.text.endswith("?") else buffer.with_cue(otherwise)


def _went_their_own_way(scene: Scene, direction: Direction) -> bool:
    """Whether the learner answered a cue with something else. The same cue at once would seem deaf."""
    beat, reading = direction.beat, direction.reading
    asked = [one for one in scene.beats if one.subject == beat.subject]
    told = beat.response == "react" and reading.kind == "answer" and not reading.objectives
    return told and len(asked) == 1 and scene.beats[-1] == asked[0] and scene.scenario.is_simple


def _may_reword(scene: Scene, direction: Direction) -> bool:
    """Whether the cue is an open question. Others are made easy on purpose, or carry the scene's state."""
    beat = direction.beat
    is_open = (
        beat.response in ("react", "answer", "translate", "return") and len(sentences(direction.cue)) == 1
    )
    return is_open and direction.cue.endswith("?") and not scene.scenario.world.endings


def _fill(gateway: Gateway, buffer: ReplyBuffer, note: str, start: str) -> None:
    prompt = prompt_for(buffer.scene, buffer.direction, capable=False, note=note, start=start)
    # A server that cannot go on from given words starts afresh, so the response is put back in front.
    lost = "" if gateway.require("actor").endpoint.preset.continues else buffer.text

    def add(text: str, whole: bool = False) -> bool:
        return buffer.add(f"{lost} {text.removeprefix(f'{buffer.scene.scenario.partner.name}:')}", whole)

    answer = gateway.ask("actor", prompt, add)
    add(answer.text, answer.whole)


class _Checked(ReplyBuffer):
    def has_ended(self, text: str) -> bool:
        return bool(PLAIN_END.search(text))

    def faults(self, sentence: str) -> Iterator[str]:
        if len(f"{self.text} {sentence}".split()) > MAX_WORDS[self.scene.scenario.level]:
            yield "is too long"
        yield from super().faults(sentence)
        yield from small_model_checks.faults(sentence, self.text, self.scene, self.direction)


class _Response(_Checked):
    """Keeps statements, and stops as soon as they say something or leave just enough room for the lead."""

    def take(self, sentence: str) -> None:
        cue = self.direction.cue
        words_left = MAX_WORDS[self.scene.scenario.level] - (len(cue.split()) or _ROOM_FOR_A_QUESTION)
        too_long = self.kept and len(f"{self.text} {sentence}".split()) > words_left
        room = _MOST_SENTENCES - (len(sentences(cue)) or 1)
        says_nothing = len(sentence.split()) < _ENOUGH_WORDS and (room < 2 or sentence.endswith("?"))
        if says_nothing and not (self.kept or self.passed):
            self.passed.append(sentence)  # "I see." or "Your bag?" would be the whole response.
            return
        if sentence.endswith("?") or sentence in cue or too_long:
            self.over = True
            return
        super().take(sentence)
        own = self.kept[self.direction.beat.response == "translate" :]
        is_full = len(self.kept) >= room
        # More than an answer could be false. More than a reaction is only warmer.
        is_plain = self.direction.beat.response == "react" and not self.direction.must_answer
        has_answered = not is_plain and len(" ".join(own).split()) >= _ENOUGH_WORDS and self._answers()
        self.over = self.over or is_full or has_answered

    def _answers(self) -> bool:
        return self.text.startswith(actor_notes.NOT_KNOWN) or small_model_checks.answers(
            self.text, self.direction
        )


class _Lead(_Checked):
    """Keeps one more sentence: a question, or the problem of a challenge."""

    def take(self, sentence: str) -> None:
        if sentence.endswith("?") or self.direction.beat.aim == "challenge":
            super().take(sentence)
        self.over = True
