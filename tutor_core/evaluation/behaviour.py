"""Plays scenarios against simulated learners and measures the partner, beside one plain prompt."""

import random
import re
import time
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from tutor_core.evaluation.judge import broken_rules
from tutor_core.evaluation.players import COOPERATIVE, Player, Said, lines_of
from tutor_core.evaluation.repertoire import Repertoire
from tutor_core.llm.failures import ModelOutage
from tutor_core.llm.gateway import Gateway
from tutor_core.llm.prompt import Prompt
from tutor_core.llm.trace import Trace
from tutor_core.practice import engine
from tutor_core.practice.events import Attempt
from tutor_core.practice.scene import replay
from tutor_core.records import TRIALS, Frozen
from tutor_core.scenario.schema import Scenario

_PLAIN = """\
You are {name}, {role}, in a role-play with an English learner at level {level}. {setting} The learner is: \
{learner_role}. Facts: {facts} Stay in role, never correct the learner, and reply in at most three short sentences."""


class Exchange(Frozen):
    learner: str
    reply: str
    broken: tuple[str, ...]
    fact_right: bool | None
    """None when no fact was asked for."""
    fallback: bool
    by_model: bool
    """Whether any of the reply is the model's wording."""
    seconds: float
    tokens: int
    uncached_tokens: int


class Talk(Frozen):
    scenario: str
    player: str
    exchanges: tuple[Exchange, ...]
    completed: bool | None
    """None when the learner was not trying."""


class Figures(Frozen):
    turns: int
    rules_kept: float | None
    fact_questions: int
    facts_right: float | None
    completion: float | None
    fallbacks: float | None
    by_model: float | None
    tokens: int
    uncached_tokens: int
    mean_seconds: float | None
    p95_seconds: float | None


class _Reply(NamedTuple):
    text: str
    fallback: bool = False


class Table:
    """One conversation being played and scored. The partner is Rehearse's engine."""

    def __init__(self, gateway: Gateway, scenario: Scenario) -> None:
        self.scenario, self.attempt = scenario, Attempt.open(scenario, TRIALS)
        self.said: list[Said] = []
        self._exchanges: list[Exchange] = []
        self._traces: list[Trace] = []
        self._gateway = replace(gateway, record=self._traces.append)

    def play(self, player: str, lines: Iterable[Said]) -> Talk:
        """Plays the lines until they run out or the scene ends, and scores each reply."""
        for said in lines:
            self._exchanges.append(self._score(said))
            if replay(self.attempt).ended:
                break
        return Talk(
            scenario=self.scenario.id,
            player=player,
            exchanges=tuple(self._exchanges),
            completed=self._completed(player),
        )

    def _completed(self, player: str) -> bool | None:
        return not replay(self.attempt).open_objectives if player in COOPERATIVE else None

    def _reply(self, text: str) -> _Reply:
        self.attempt = engine.with_line(self.attempt, text)
        self.attempt = engine.with_answer(self.attempt, engine.answer(self._gateway, self.attempt))
        scene = replay(self.attempt)
        lines = [line for line in scene.partner_lines if line.reply_to == scene.learner_lines[-1].id]
        return _Reply(" ".join(line.text for line in lines), any(line.fallback for line in lines))

    def _score(self, said: Said) -> Exchange:
        (text, question), started = said, time.monotonic()
        self._traces.clear()
        reply = self._reply(text)
        seconds = time.monotonic() - started
        self.said.append(said)
        before = [self.scenario.opener, *(exchange.reply for exchange in self._exchanges)]
        tokens = [trace.tokens for trace in self._traces]
        openings = [" ".join(trace.reply.split()[:3]).strip('".') for trace in self._traces]
        return Exchange(
            learner=text,
            reply=reply.text,
            broken=tuple(broken_rules(reply.text, self.scenario, before, [line for line, _ in self.said])),
            fact_right=bool(re.search(question.answer, reply.text, re.IGNORECASE)) if question else None,
            fallback=reply.fallback,
            by_model=not reply.fallback and any(opening and opening in reply.text for opening in openings),
            seconds=round(seconds, 2),
            tokens=sum(count.prompt + count.reply for count in tokens),
            uncached_tokens=sum(count.prompt - count.cached + count.reply for count in tokens),
        )


class PlainTable(Table):
    """The baseline conversation: the same model with one role prompt, and no director or guard."""

    def _completed(self, player: str) -> None:
        return None

    def _reply(self, text: str) -> _Reply:
        history = [(exchange.learner, exchange.reply) for exchange in self._exchanges]
        try:
            return _Reply(self._gateway.ask("actor", plain_prompt(self.scenario, history, text)).text)
        except ModelOutage:
            return _Reply("…", fallback=True)


def plain_prompt(scenario: Scenario, history: Sequence[tuple[str, str]], text: str) -> Prompt:
    """The baseline's prompt: one description of the role, then the conversation so far."""
    partner = scenario.partner
    system = _PLAIN.format(**dict(scenario) | dict(partner) | {"facts": " ".join(partner.facts)})
    return Prompt(system=system, exchanges=(("Hello.", scenario.opener), *history), ask=text, max_tokens=90)


def play(
    gateway: Gateway, scenario: Scenario, repertoire: Repertoire, player: Player
) -> tuple[Talk, list[Said]]:
    """Plays a scenario with a simulated learner.

    Returns the scored talk, and the learner's lines so that the baseline can be given the same ones.
    """
    table = Table(gateway, scenario)
    chance = random.Random(f"{scenario.id}/{player}")
    return table.play(player, lines_of(player, repertoire, lambda: replay(table.attempt), chance)), table.said


def figures(talks: Sequence[Talk]) -> Figures:
    """Sums up the talks: rules kept, facts right, completion, tokens and speed."""
    exchanges = [exchange for talk in talks for exchange in talk.exchanges]
    facts = [exchange.fact_right for exchange in exchanges if exchange.fact_right is not None]
    seconds = sorted(exchange.seconds for exchange in exchanges)
    return Figures(
        turns=len(exchanges),
        rules_kept=mean([not exchange.broken for exchange in exchanges]),
        fact_questions=len(facts),
        facts_right=mean(facts),
        completion=mean([talk.completed for talk in talks if talk.completed is not None]),
        fallbacks=mean([exchange.fallback for exchange in exchanges]),
        by_model=mean([exchange.by_model for exchange in exchanges]),
        tokens=sum(exchange.tokens for exchange in exchanges),
        uncached_tokens=sum(exchange.uncached_tokens for exchange in exchanges),
        mean_seconds=mean(seconds),
        p95_seconds=seconds[int(0.95 * len(seconds))] if seconds else None,
    )


def mean(values: Sequence[float]) -> float | None:
    return round(sum(values) / len(values), 3) if values else None
