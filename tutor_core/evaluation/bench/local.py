"""Speed on the local model: the first sentence, the tokens that miss the cache, and a cast of four."""

import re
import time
from collections.abc import Sequence
from statistics import fmean

from tutor_core.evaluation.behaviour import plain_prompt
from tutor_core.evaluation.bench.script import LINES, Timed, scene, turn
from tutor_core.llm.gateway import Gateway
from tutor_core.llm.prompt import Prompt
from tutor_core.llm.trace import Trace
from tutor_core.practice.events import Attempt
from tutor_core.practice.scene import replay
from tutor_core.practice.small_actor import PLAIN_END
from tutor_core.scenario.schema import Scenario
from tutor_core.use_cases import attempts, learners
from tutor_core.use_cases.conversations import turns
from tutor_core.use_cases.workspace import Workspace

TYPING_SECONDS = 5
SECONDS_BETWEEN_LINES = 45
# With the ten lines of `LINES`, these make 30 turns: a first sentence is anything from three words to twenty.
_MORE_TALKS = {
    "hotel_check_in": (
        "Good evening, I have a booking for tonight.",
        "My train was very late, so I am really tired.",
        "I will stay for three night.",
        "Is my room near the lift?",
        "That is fine, my bag is not heavy.",
        "What time is breakfast in the morning?",
        "I always drink two cups of coffee before work.",
        "Can I leave my bag here on the last day?",
        "I want visit the lake tomorrow with my colleague.",
        "Thank you, the room sounds very nice.",
    ),
    "doctor_visit": (
        "Good morning, I have a bad cough and my head hurts.",
        "It start on Monday after football.",
        "I drank some tea and stayed in bed.",
        "My little brother was ill last week too.",
        "Is it something serious?",
        "I don't sleep good because of the cough.",
        "I have an important test at school soon.",
        "Do I need to take some medicine?",
        "My mother will make soup for me.",
        "I feel less worried now.",
    ),
}
_COLLEAGUES = {"Ada": "The station manager", "Ben": "A train guard", "Cleo": "A trainee clerk"}
_SENTENCE = re.compile(rf"[.!?]\s|{PLAIN_END.pattern}")  # The bare side stops as early as the actor.


def measure(workspace: Workspace) -> dict[str, float]:
    """Plays a scripted attempt on the local model and returns its speed and token figures."""
    scenario = scene(workspace)
    # Loads the models.
    _talk(workspace, workspace.library.get("cafe_order"), ["I would like a tea with lemon."])
    attempt, timings = _talk(workspace, scenario, LINES)
    traces = workspace.store.find(Trace, attempt.owner, attempt.id)
    actor = [trace.tokens for trace in traces if trace.role in ("actor", "warm_up")]
    first_sentences, bare = [one.first_sentence for one in timings], _bare(workspace, attempt)
    for name, lines in _MORE_TALKS.items():
        other, more = _talk(workspace, scene(workspace, name), lines)
        first_sentences += [one.first_sentence for one in more]
        bare += _bare(workspace, other)
    _, cast_turns = _talk(workspace, _cast_of_four(scenario), LINES)
    busy = _busy_seconds(traces) / len(timings)
    return {
        "first_sentence_vs_bare": sum(first_sentences) / sum(bare),
        "first_sentence_seconds": fmean(first_sentences),
        "new_tokens_per_10_turns": sum(one.prompt - one.cached + one.reply for one in actor),
        "all_tokens_per_10_turns": sum(one.prompt + one.reply for one in actor),
        "cast_of_four_vs_one": sum(one.whole for one in cast_turns) / sum(one.whole for one in timings),
        "model_seconds_a_turn": busy,
        "learners_served": SECONDS_BETWEEN_LINES // busy,
        "turns_lost": sum(one.lost for one in (*timings, *cast_turns)),
    }


def _busy_seconds(traces: Sequence[Trace]) -> float:
    """How long the model was busy in all.

    A call's time includes its wait for the one before, which must not count twice.
    """
    busy = free_since = 0.0
    for ended, seconds in sorted((trace.at.timestamp(), trace.seconds) for trace in traces):
        busy, free_since = busy + min(seconds, ended - free_since), ended
    return busy


def _talk(workspace: Workspace, scenario: Scenario, lines: Sequence[str]) -> tuple[Attempt, list[Timed]]:
    """Plays the lines, and returns the attempt and the timings.

    As in real use, the coach may still be working when a line comes.
    """
    attempt = turns.start_with(workspace, learners.first(workspace), scenario)
    turns.warm_up(workspace, attempt)
    workspace.jobs.wait()  # The learner reads the brief.
    timings = []
    for line in lines:
        timings.append(turn(workspace, attempt, line))
        time.sleep(TYPING_SECONDS)
    workspace.jobs.wait()
    return attempts.latest(workspace, attempt), timings


def _bare(workspace: Workspace, attempt: Attempt) -> list[float]:
    """Times each reply's first sentence with one plain prompt, all but the new line already cached."""
    played, history, seconds = replay(attempt), list[tuple[str, str]](), []
    for line in played.learner_lines:
        prompt = plain_prompt(attempt.scenario, history, line.text)
        seconds.append(_first_sentence(workspace.gateway, prompt))
        history.append((line.text, next(one.text for one in played.lines if one.reply_to == line.id)))
    return seconds


def _first_sentence(gateway: Gateway, prompt: Prompt) -> float:
    gateway.ask("actor", prompt.model_copy(update={"ask": "", "max_tokens": 1}))
    started = time.perf_counter()
    gateway.ask("actor", prompt, lambda text: bool(_SENTENCE.search(text)))
    return time.perf_counter() - started


def _cast_of_four(scenario: Scenario) -> Scenario:
    """The same scene, with its facts and questions dealt out among four people."""
    roles = {scenario.partner.name: scenario.partner.role} | _COLLEAGUES
    names = [*roles]
    return scenario.edited(
        cast=[
            {"name": name, "role": roles[name], "facts": scenario.partner.facts[n::4]}
            for n, name in enumerate(names)
        ],
        objective_guides={
            objective: scenario.guide(objective).model_dump() | {"by": names[n % 4]}
            for n, objective in enumerate(scenario.objectives)
        },
    )
