"""What users feel: the real server, with tabs open on it."""

import asyncio
import os
import random
import socket
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import AsyncExitStack, ExitStack, contextmanager
from itertools import cycle, islice
from typing import NamedTuple

from studio.bench.tab import Tab, signed_in
from tutor_core.errors import RehearseError
from tutor_core.evaluation.bench import school
from tutor_core.evaluation.bench.school import Player, Stocked
from tutor_core.evaluation.bench.script import LINES
from tutor_core.evaluation.bench.timed_server import fixed_endpoint

CROWDS = (50, 100, 150, 200)
LINE_EVERY, _WITHIN = 45, 1.5
_VISITS, _TURNS, _TALKS = 25, 42, 4


class Crowd(NamedTuple):
    p95: float
    lost: int


def learners_per_core(crowds: Sequence[int] = CROWDS, every: float = LINE_EVERY) -> dict[str, float]:
    """The largest crowd whose first words come in time, with the server held to one core."""

    async def grow(port: int, players: Sequence[Player]) -> dict[str, float]:
        figures: dict[str, float] = {"learners_per_core": 0, "turns_lost": 0}
        async with AsyncExitStack() as stack:
            tabs = [await _practising(stack, port, players[0])]
            await tabs[0].say(LINES[0])  # Loads what a running studio has loaded.
            for number, size in enumerate(crowds, 1):
                tabs += [await _practising(stack, port, one) for one in players[len(tabs) : size]]
                p95, lost = await _one_line_each(tabs, LINES[number], every)
                if lost or p95 > _WITHIN * school.ENDPOINT_SECONDS:
                    break
                figures |= {
                    "learners_per_core": size,
                    "first_words_p95_vs_endpoint": p95 / school.ENDPOINT_SECONDS,
                }
        return figures

    with fixed_endpoint(school.ENDPOINT_SECONDS) as url, school.stocked(url, max(crowds)) as made:
        with _serving(made, one_core=True) as port:
            figures = asyncio.run(grow(port, made.players))
            time.sleep(2 * school.ENDPOINT_SECONDS)
        return figures | {"turns_lost": made.unanswered()}


def page_at_10x_school(others: int = 100, visits: int = _VISITS) -> dict[str, float]:
    """How much slower one class's pages get when the rest of the school is ten times as large."""

    async def visit(ports: Sequence[int], schools: Sequence[Stocked]) -> dict[str, float]:
        ratios, slowest = [], 0.0
        for page in ("", "progress", "classes"):
            async with AsyncExitStack() as stack:
                tokens = [one.teacher if page == "classes" else one.players[0].token for one in schools]
                tabs = [
                    await stack.enter_async_context(signed_in(*pair))
                    for pair in zip(ports, tokens, strict=True)
                ]
                rounds = [[await _after_a_rest(tab, page) for tab in tabs] for _ in range(visits + 1)][1:]
            small, large = map(statistics.median, zip(*rounds, strict=True))
            ratios.append(large / small)
            slowest = max(slowest, large)
        return {"page_at_10x_school": max(ratios), "slowest_page_seconds": slowest}

    with fixed_endpoint(0) as url, ExitStack() as stack:
        schools = [
            stack.enter_context(school.stocked(url, school.CLASS_SIZE, count))
            for count in (others, 10 * others)
        ]
        return asyncio.run(visit([stack.enter_context(_serving(one)) for one in schools], schools))


def last_turn_vs_first(turns: int = _TURNS, talks: int = _TALKS) -> dict[str, float]:
    """The time from send to a settled page, with an endpoint that answers at once: late in a talk, against early."""

    async def talk(port: int, number: int, player: Player) -> list[float]:
        async with AsyncExitStack() as stack:
            tab, seconds = await _practising(stack, port, player), []
            for turn, line in enumerate(islice(cycle(LINES), turns if number else 3)):
                seconds.append((await tab.say(f"{line[:-1]}, for claim {number}-{turn}{line[-1]}"))[1])
                await asyncio.sleep(0.1)  # The coach's check belongs to the turn before.
        return seconds

    with fixed_endpoint(0) as url, school.stocked(url, talks + 1) as made, _serving(made) as port:
        _, *timed = (asyncio.run(talk(port, *pair)) for pair in enumerate(made.players))
    first, last = (
        statistics.median(one for talk in timed for one in talk[part]) for part in (slice(5), slice(-5, None))
    )
    return {"last_turn_vs_first": last / first, "page_seconds_a_turn": first}


async def _after_a_rest(tab: Tab, page: str) -> float:
    await asyncio.sleep(0.05)  # Or the other server would still be finishing its page.
    return await tab.open(page)


async def _practising(stack: AsyncExitStack, port: int, player: Player) -> Tab:
    tab = await stack.enter_async_context(signed_in(port, player.token))
    await tab.open("practice", f"attempt={player.attempt}")
    return tab


async def _one_line_each(tabs: Sequence[Tab], line: str, every: float) -> Crowd:
    chance = random.Random(len(tabs))

    async def one(number: int, tab: Tab) -> float:
        await asyncio.sleep(chance.uniform(0, every))
        return (await tab.say(f"{line[:-1]}, for claim {number}{line[-1]}"))[0]

    found = await asyncio.gather(*(one(*pair) for pair in enumerate(tabs)), return_exceptions=True)
    seconds = [one for one in found if isinstance(one, float)]
    return Crowd(
        statistics.quantiles(seconds, n=20)[-1] if len(seconds) > 1 else every, len(found) - len(seconds)
    )


@contextmanager
def _serving(made: Stocked, one_core: bool = False) -> Iterator[int]:
    """Runs `rehearse serve` on the school, and yields its port."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    own = {name: value for name, value in os.environ.items() if not name.startswith(("REHEARSE_", "OPENAI_"))}
    pin = "import os; os.sched_setaffinity(0, [max(os.sched_getaffinity(0))]); " * (
        one_core and sys.platform == "linux"
    )
    command = [
        sys.executable,
        "-c",
        f"{pin}from studio.cli import main; main()",
        "serve",
        "--no-browser",
        f"--port={port}",
    ]
    with subprocess.Popen(
        command, env=own | made.environment, cwd=made.home, stdout=subprocess.DEVNULL
    ) as server:
        try:
            while not _answers(port):
                if server.poll() is not None:
                    raise RehearseError("The benchmark's server did not start.")
                time.sleep(0.1)
            yield port
        finally:
            server.kill()


def _answers(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
