"""Use cases for whoever runs the studio: its counters, and an attempt's traces."""

import re
from collections.abc import Iterator
from datetime import timedelta
from itertools import accumulate
from typing import Literal

from prometheus_client.core import CounterMetricFamily, HistogramMetricFamily, Metric
from prometheus_client.registry import Collector

from tutor_core.llm.trace import Trace
from tutor_core.llm.usage import Counts, Usage, added, total
from tutor_core.records import NOBODY, now
from tutor_core.use_cases.permissions import require_admin
from tutor_core.use_cases.workspace import Workspace

Row = dict[str, str | float | None]
_BY_SCENARIO = ("scenario", "level")
_COUNTERS = {
    "calls": ("Calls to a model", ("role", "outcome")),
    "structured": ("Answers that had to be JSON", ("role", "outcome")),
    "tokens": ("Tokens read and written", ("role",)),
    "cost": ("Money spent, at the prices that are set", ("role",)),
    "reply_cache": ("Requests looked for in the reply cache", ("outcome",)),
    "replies": ("Characters' lines", _BY_SCENARIO),
    "fallbacks": ("Stock lines that stood in for a reply", _BY_SCENARIO),
    "rejections": ("Sentences that the guard stopped", _BY_SCENARIO),
    "unlisted_amounts": ("Replies with a price or time that no fact gives", _BY_SCENARIO),
    "above_level": ("Replies above the scenario's level", _BY_SCENARIO),
    "checked": ("Learners' lines that were checked", _BY_SCENARIO),
    "corrected": ("Learners' lines with a correction", _BY_SCENARIO),
    "finished": ("Attempts that ended", _BY_SCENARIO),
    "completed": ("Attempts that met every objective", _BY_SCENARIO),
}


def counts(workspace: Workspace, days: int | None = None) -> Counts:
    """The counters of all servers on this store, summed over the last `days` days or over all time."""
    require_admin(workspace)
    workspace.meter.write()
    first = (now() - timedelta(days - 1)).date().isoformat() if days else ""
    return added(*(day.counts for day in workspace.store.find(Usage, NOBODY) if day.id >= first))


def by_role(found: Counts) -> list[Row]:
    """A table row for each model role, with its calls, speed, tokens, cost and failures."""
    return [
        {
            "Role": role,
            "Calls": total(found, "calls", role),
            "p50 seconds": _percentile(found, role, 0.5),
            "p95 seconds": _percentile(found, role, 0.95),
            "Tokens": total(found, "tokens", role),
            "Cost": round(total(found, "cost", role), 4),
            "Timeouts": total(found, "calls", role, "timed_out"),
            "Failures": total(found, "calls", role, "failed"),
            "Valid output %": _share(
                total(found, "structured", role, "ok"), total(found, "structured", role)
            ),
        }
        for role in sorted({labels[0] for labels in _labelled(found, "calls")})
    ]


def by_scenario(found: Counts, label: Literal["scenario", "level"]) -> list[Row]:
    """A table row for each scenario or level, with its attempts, replies and corrections."""
    sums: dict[str, Counts] = {}
    for name in (name for name, (_, labels) in _COUNTERS.items() if labels == _BY_SCENARIO):
        for labels, count in _labelled(found, name).items():
            row = labels[_BY_SCENARIO.index(label)]
            sums[row] = added(sums.get(row, {}), {name: count})
    return [
        {
            label.capitalize(): row,
            "Attempts": total(one, "finished"),
            "Completed %": _share(total(one, "completed"), total(one, "finished")),
            "Replies": total(one, "replies"),
            "Fallbacks": total(one, "fallbacks"),
            "Guard rejections": total(one, "rejections"),
            "Prices not in the facts": total(one, "unlisted_amounts"),
            "Above the level": total(one, "above_level"),
            "Lines corrected %": _share(total(one, "corrected"), total(one, "checked")),
        }
        for row, one in sorted(sums.items())
    ]


def traces(workspace: Workspace, attempt: str) -> list[Trace]:
    """An attempt's model calls, oldest first. `attempt` is an id, or a link that holds one."""
    require_admin(workspace)
    linked = re.search(r"attempt=(\w+)", attempt)
    found = (
        workspace.store.find(Trace, None, linked[1] if linked else attempt.strip()) if attempt.strip() else []
    )
    return sorted(found, key=lambda trace: trace.at)


class Metrics(Collector):
    """The same counters, for Prometheus."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def collect(self) -> Iterator[Metric]:
        """Yields each counter, then a histogram of how long calls took."""
        found = counts(self._workspace)
        for name, (meaning, names) in _COUNTERS.items():
            counter = CounterMetricFamily(f"rehearse_{name}", meaning, labels=names)
            for labels, count in _labelled(found, name).items():
                counter.add_metric(labels, count)
            yield counter
        times = HistogramMetricFamily("rehearse_call_seconds", "How long calls took", labels=["role"])
        for (role,), seconds in _labelled(found, "seconds").items():
            steps = [(str(edge), count) for edge, count in _histogram(found, role)]
            times.add_metric([role], [*steps, ("+Inf", steps[-1][1])], seconds)
        yield times


def budget_spent(workspace: Workspace) -> float | None:
    """The share of today's budget that is spent, or None if there is no budget."""
    require_admin(workspace)
    has_budget = workspace.settings.token_budget or workspace.settings.daily_cost
    return workspace.meter.share_spent() if has_budget else None


def cache_hit_rate(found: Counts) -> float | None:
    """The percentage of requests that the reply cache answered, or None if it was not asked."""
    return _share(total(found, "reply_cache", "hit"), total(found, "reply_cache"))


def _labelled(found: Counts, name: str) -> dict[tuple[str, ...], float]:
    return {tuple(key.split("|")[1:]): count for key, count in found.items() if key.startswith(f"{name}|")}


def _histogram(found: Counts, role: str) -> list[tuple[float, float]]:
    """Each step's upper edge, with the calls that took at most that long."""
    steps = sorted(
        (float(labels[1]), n) for labels, n in _labelled(found, "took").items() if labels[0] == role
    )
    return [*zip((edge for edge, _ in steps), accumulate(n for _, n in steps), strict=True)]


def _percentile(found: Counts, role: str, share: float) -> float | None:
    steps = _histogram(found, role)
    return next((edge for edge, count in steps if count >= share * steps[-1][1]), None)


def _share(some: float, of: float) -> float | None:
    return round(100 * some / of, 1) if of else None
