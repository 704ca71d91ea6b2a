"""A day's counters. They hold no text, so they outlast the traces that they count."""

import math
from collections import Counter
from typing import ClassVar

from tutor_core.llm.trace import Trace
from tutor_core.records import Record

Counts = dict[str, float]
PAID_TOKENS = "paid_tokens"
# Each step of the time histogram is a fifth longer than the last, which bounds a percentile's error.
_FIRST_STEP, _GROWTH = 0.1, 1.2


class Usage(Record):
    """One day's counters, with the day in UTC as its id. A learner's own record has their tokens, cost and calls."""

    collection: ClassVar[str] = "usage"

    counts: Counts = {}


def key(name: str, *labels: object) -> str:
    return "|".join(map(str, (name, *labels)))


def added(*tables: Counts) -> Counts:
    total = Counter[str]()
    for table in tables:
        total.update(table)
    return dict(total)


def total(counts: Counts, name: str, *labels: str) -> float:
    """The sum of every counter whose key starts with this name and these labels."""
    wanted = [name, *labels]
    return sum(count for found, count in counts.items() if found.split("|")[: len(wanted)] == wanted)


def counts_of(trace: Trace) -> Counts:
    """What one model call adds to the day's counters: calls, tokens, cost and time."""
    role, tokens = trace.role, trace.tokens.prompt + trace.tokens.reply
    counts = {
        key("calls", role, trace.outcome): 1,
        key("tokens", role): tokens,
        key("cost", role): trace.cost,
    }
    if not trace.local:
        counts[PAID_TOKENS] = tokens
    if trace.structured and trace.outcome in ("ok", "invalid"):
        counts[key("structured", role, trace.outcome)] = 1
    if trace.outcome != "gave_way":
        step = math.ceil(math.log(max(trace.seconds / _FIRST_STEP, 1), _GROWTH))
        counts |= {
            key("seconds", role): trace.seconds,
            key("took", role, f"{_FIRST_STEP * _GROWTH**step:.3g}"): 1,
        }
    return counts
