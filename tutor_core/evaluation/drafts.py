"""Measures the drafter's yield over varied briefs. The drafts are not saved."""

import statistics
import time
from collections.abc import Iterator, Sequence

from tutor_core.evaluation.behaviour import mean
from tutor_core.llm.failures import ModelOutage
from tutor_core.llm.gateway import Gateway
from tutor_core.records import Frozen
from tutor_core.scenario import drafter
from tutor_core.scenario.draft import Brief
from tutor_core.scenario.schema import Scenario
from tutor_core.scenario.validator import near_duplicate

# Half name a topic, as an author would. The rest name only skills, as weak points do.
BRIEFS = (
    Brief(level="A2", targets=("past_simple",)),
    Brief(level="A1", targets=("plurals",), topic="Buying flowers"),
    Brief(level="B1", targets=("present_perfect", "prepositions")),
    Brief(level="B2", targets=("conditionals",), topic="Renting a car"),
    Brief(level="A1", targets=("articles",)),
    Brief(level="A2", targets=("future",), topic="Booking a table at a restaurant by phone"),
    Brief(level="C1", targets=("linking",)),
    Brief(level="B1", targets=("comparatives",), topic="Choosing a new laptop"),
    Brief(level="A2", targets=("agreement", "articles")),
    Brief(level="B1", targets=("past_simple",), topic="A missing parcel"),
    Brief(level="B1", targets=("passive",)),
    Brief(level="A1", targets=("questions",), topic="At the cinema"),
    Brief(level="A2", targets=("verb_patterns",)),
    Brief(level="B2", targets=("modals",), topic="Getting advice on studying abroad"),
    Brief(level="A1", targets=("prepositions",)),
    Brief(level="A2", targets=("time_expressions",), topic="Joining a gym"),
    Brief(level="B2", targets=("past_simple", "relative_clauses")),
    Brief(
        level="A2",
        targets=("polite_requests",),
        notes="Unit 6: taxis. Addresses, fares, luggage, being in a hurry.",
    ),
    Brief(level="A2", targets=("countability",)),
    Brief(level="C1", targets=("conditionals",), topic="Negotiating a pay rise"),
)


class Outcome(Frozen):
    brief: Brief
    written: drafter.Written | None
    """None when the model gave nothing usable."""
    seconds: float


class Yield(Frozen):
    drafts: int
    passed: float | None
    near_duplicates: int
    median_seconds: float


def run(gateway: Gateway, library: Sequence[Scenario], count: int) -> Iterator[Outcome]:
    """Drafts a scenario for each of the first `count` briefs, and yields each outcome with its time."""
    known = list(library)
    for brief in BRIEFS[:count]:
        started, written = time.monotonic(), None
        try:
            written = drafter.write(gateway, drafter.Commission(brief, known))
            known.append(written.scenario.edited(id=f"draft_{len(known)}"))
        except ModelOutage:
            pass
        yield Outcome(brief=brief, written=written, seconds=round(time.monotonic() - started, 1))


def summary(outcomes: Sequence[Outcome]) -> Yield:
    """Sums up the drafts: the share that passed, the near duplicates and the median time."""
    made = [
        outcome.written.scenario.edited(id=f"draft_{n}")
        for n, outcome in enumerate(outcomes)
        if outcome.written
    ]
    return Yield(
        drafts=len(outcomes),
        passed=mean([bool(outcome.written and not outcome.written.findings) for outcome in outcomes]),
        near_duplicates=sum(bool(near_duplicate(scenario, made[:n])) for n, scenario in enumerate(made)),
        median_seconds=round(statistics.median(outcome.seconds for outcome in outcomes), 1),
    )
