"""What a simulated learner has ready to say in one scenario."""

import json
import re
from functools import cache
from importlib.resources import files

from tutor_core.language.topics import topic_words
from tutor_core.llm.gateway import Gateway
from tutor_core.llm.prompt import Prompt, quoted
from tutor_core.records import Frozen
from tutor_core.scenario.schema import Scenario

_FACT_QUESTIONS = 2


class Question(Frozen):
    text: str
    answer: str
    """A pattern that a right answer matches."""


class Repertoire(Frozen):
    objectives: dict[str, tuple[str, ...]]
    """Ways to meet each objective. A second is tried if the first is not credited."""
    questions: tuple[Question, ...]
    challenges: dict[str, str] = {}


class SuiteEntry(Frozen):
    scenario: str | Scenario
    """A built-in scenario's id, or a scenario with only the required fields."""
    repertoire: Repertoire


@cache
def suite() -> list[SuiteEntry]:
    """Loads the built-in test scenarios and their learner lines.

    The lines are model-written, and none is an example phrase of its scenario.
    """
    entries = json.loads(files(__package__).joinpath("suite.json").read_bytes())
    return [SuiteEntry(**entry) for entry in entries]


def improvised(gateway: Gateway, scenario: Scenario) -> Repertoire:
    """Has the coach's model write a learner's lines for a scenario that is not in the suite."""

    def line(system: str, shown: tuple[tuple[str, str], ...], subject: str) -> str:
        exchanges = tuple((quoted(given), written) for given, written in shown)
        prompt = Prompt(system=system, exchanges=exchanges, ask=quoted(subject), max_tokens=40)
        return gateway.ask("coach", prompt, lambda text: "\n" in text).text.splitlines()[0].strip('" ')

    playing = f"You are: {scenario.learner_role}. {scenario.setting} Say one sentence that does the task."
    tasks = (
        ("Ask about the price", "How much does it cost?"),
        ("Say where you live", "I live in a flat near the park."),
    )
    asking = "Write the short question that this sentence answers."
    facts = (
        ("The shop closes at 6.", "When does the shop close?"),
        ("A ticket costs $3.", "How much is a ticket?"),
    )
    return Repertoire(
        objectives={objective: (line(playing, tasks, objective),) for objective in scenario.objectives},
        questions=tuple(
            Question(text=(text := line(asking, facts, fact)), answer=_answer_pattern(fact, text))
            for fact in scenario.partner.facts[:_FACT_QUESTIONS]
        ),
    )


def _answer_pattern(fact: str, question: str) -> str:
    """A pattern that a right answer matches.

    It is the fact's first number, or else any of its words that the question does not have.
    """
    new = [word for word in topic_words(fact) if word not in topic_words(question)] or topic_words(fact)
    return "|".join(rf"\b{re.escape(part)}\b" for part in re.findall(r"\d+", fact)[:1] or new)
