"""Makes the character's next line from a direction, showing only sentences that passed the guard.

A strong model improvises the whole reply. A small one cannot both respond and steer, so it gives the response
and the scenario gives the cue.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass, field

from tutor_core.language.embeddings import similarity
from tutor_core.llm.failures import ModelOutage
from tutor_core.llm.gateway import Gateway
from tutor_core.practice.actor_prompt import prompt_for
from tutor_core.practice.director import Direction
from tutor_core.practice.events import Line
from tutor_core.practice.fact_check import states_fact
from tutor_core.practice.guard import fault_in, spoken_sentences
from tutor_core.practice.scene import Scene
from tutor_core.practice.wording import MAX_SENTENCES

Show = Callable[[str, str], None]
"""Takes the speaker, and the checked sentences so far."""
_ROOM_TO_RESPOND, _LONGEST_RESPONSE = 5, 30
_OPEN_QUESTION = re.compile(r"\b(?:what|when|where|which|who|why|how)\b", re.IGNORECASE)
PLAIN_END = re.compile(r"\s[a-z]{3,}[.!?]\s*$")
"""Unlike "$3." or "Mrs.", this nearly always ends a sentence."""


def show_nothing(speaker: str, text: str) -> None:
    pass


def act(gateway: Gateway, scene: Scene, direction: Direction, show: Show = show_nothing) -> Line:
    """Makes the character's reply, using the authored words if the model fails. `scene` is their own view."""
    gateway, heard = gateway.playing(scene.scenario.partner.model), direction.line
    improvises = gateway.routes["actor"].has_stage("improvise")
    tries: list[ReplyBuffer] = []

    def line(text: str, fallback: bool = False, trouble: str | None = None) -> Line:
        return Line(
            speaker=scene.scenario.partner.name,
            text=text,
            reply_to=heard.id,
            channel=heard.channel,
            audience=heard.audience,
            beat=direction.beat,
            fallback=fallback,
            trouble=trouble,
            rejections=sum(bool(buffer.fault) for buffer in tries),
        )

    if not (improvises or _needs_a_model(scene, direction)):
        return line(direction.authored)
    fault = None
    for _ in range(2):
        tries.append(buffer := ReplyBuffer(scene, direction, improvises, show))
        try:
            answer = gateway.ask("actor", prompt_for(scene, direction, improvises, fault), buffer.add)
        except ModelOutage as outage:
            return line(direction.authored, fallback=True, trouble=str(outage))
        buffer.add(answer.text, whole=answer.whole)
        if buffer.usable:
            return line(buffer.reply())
        if direction.facts:  # The author's own words answer it, and sooner than a second try would.
            return line(direction.authored)
        fault = buffer.fault or "does not follow the note"
    return line(direction.authored, fallback=True)


def _needs_a_model(scene: Scene, direction: Direction) -> bool:
    beat = direction.beat
    if beat.response == "define":
        return True
    if beat.aim == "challenge":
        return beat.subject not in scene.scenario.challenge_guides
    words, count = _space_left(direction)
    if words < _ROOM_TO_RESPOND or count < 1:
        return False
    if beat.response == "answer":
        # A fact answers "When?" as it stands, but "Is it free?" wants a yes or a no.
        return bool(direction.facts) and not _OPEN_QUESTION.search(direction.line.text)
    return beat.response == "react" and direction.reading.kind in ("answer", "question")


def _space_left(direction: Direction) -> tuple[int, int]:
    """How many words and sentences are left for the response, once the cue is counted."""
    cue = spoken_sentences(direction.cue, "")
    return min(direction.max_words - len(direction.cue.split()), _LONGEST_RESPONSE), MAX_SENTENCES - len(cue)


@dataclass
class ReplyBuffer:
    """One try at a reply. It is given the text as it grows, and keeps the sentences that pass the guard."""

    scene: Scene
    direction: Direction
    improvises: bool
    show: Show
    kept: list[str] = field(default_factory=list)
    fault: str | None = None
    over: bool = False

    def add(self, text: str, whole: bool = False) -> bool:
        """Checks the new sentences in the text so far. Returns True once no more text is needed."""
        found = spoken_sentences(text, self.scene.scenario.partner.name)
        # A small model is slow, so take a sentence that looks finished without waiting for the next word.
        ready = found if whole or (not self.improvises and PLAIN_END.search(text)) else found[:-1]
        if ready[: len(self.kept)] != self.kept:  # The fallback model has started afresh.
            self.kept, self.fault, self.over = [], None, False
        for sentence in ready[len(self.kept) :]:
            if not self.over:
                self._check_sentence(sentence)
        return self.over

    @property
    def usable(self) -> bool:
        text, beat = " ".join(self.kept), self.direction.beat
        if beat.aim == "challenge" and not self.improvises and text:
            return bool(similarity([text], [beat.subject or ""]).max() > 0.5)
        return bool(text) and all(states_fact(text, fact) for fact in self.direction.facts)

    def reply(self) -> str:
        """The sentences that were kept, followed by the authored cue if it is needed and fits."""
        text = " ".join(self.kept)
        words, count = _space_left(self.direction)
        # An improviser's reply is left as it is, unless it had to stop short of its question.
        cut_short = self.fault is not None or self.direction.beat.aim == "listen"
        needs_cue = not self.improvises or (cut_short and not text.endswith("?"))
        if needs_cue and len(text.split()) <= words and len(self.kept) <= count:
            return f"{text} {self.direction.cue}".strip()
        return text

    def _check_sentence(self, sentence: str) -> None:
        words, count = (
            (self.direction.max_words, MAX_SENTENCES) if self.improvises else _space_left(self.direction)
        )
        if len(" ".join([*self.kept, sentence]).split()) > words:
            self.fault = "is too long"
        elif sentence.endswith("?") and (
            not self.improvises or self.direction.beat.aim in ("close", "listen")
        ):
            self.fault = "is a question"
        elif sentence in self.kept:
            self.fault = "repeats itself"
        else:
            self.fault = fault_in(sentence, self.scene, self.direction)
        if not self.fault:
            self.kept.append(sentence)
            if self.usable:
                self.show(self.scene.scenario.partner.name, " ".join(self.kept))
        said_enough = not self.improvises and self.usable and len(" ".join(self.kept).split()) > 3
        self.over = bool(self.fault) or len(self.kept) >= count or said_enough
