"""Drafting for a small model: a card written one line at a time, each line checked as it comes.

The card is one unfinished answer that keeps growing, so the server reads each part of it only once.
"""

import re
import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial

from tutor_core.language.embeddings import similarity
from tutor_core.language.facts import asked_facts
from tutor_core.language.instructions import read
from tutor_core.language.skills import catalogue
from tutor_core.language.topics import topic_words
from tutor_core.language.words import frequency, sentences, word_level
from tutor_core.llm.gateway import Gateway
from tutor_core.llm.prompt import Prompt, quoted
from tutor_core.scenario.drafter.job import Commission
from tutor_core.scenario.drafter.situations import stems
from tutor_core.scenario.schema import Scenario
from tutor_core.scenario.validator import draws_out, fact_problem, objective_problem, opener_problem

_SYSTEM = "You write role-play cards for English lessons. Every line is short, concrete and in simple words."
_NAMES = ("Maya", "Omar", "Lena", "Ravi", "Sofia", "Ken", "Ines", "Daniel", "Mei", "Jonas", "Aisha", "Leo")
_LABELS = {
    "learner_role": "Learner:",
    "role": "Partner:",
    "setting": "Place:",
    "objectives": "The learner must:",
    "facts": "The partner knows:",
    "challenges": "Surprise problem:",
    "opener": "The partner speaks first:",
    "title": "Title:",
}
_TRIES, _FACTS, _CHALLENGES, _TERMS = 3, 3, 2, 6
_SAME = 0.8

Check = Callable[[str], object]


def write(gateway: Gateway, job: Commission) -> Scenario:
    example = job.example()
    shown = ((_request(example.setting, example.level, ""), _card_of(example)),) if example else ()
    brief, changes = job.brief, " ".join(dict.fromkeys(job.orders.values()))
    request = _request(" ".join(filter(None, (brief.topic, brief.notes[:600]))), brief.level, changes)
    card = _Card(gateway, job, Prompt(system=_SYSTEM, exchanges=shown, ask=request, max_tokens=48))
    fields: dict[str, object] = {name: card.fill(name) for name in _LABELS}
    if job.start:
        fields = {name: value for name, value in fields.items() if name in job.orders}
    else:
        fields["name"] = _NAMES[zlib.crc32(card.text.encode()) % len(_NAMES)]
    if not job.start or "vocabulary" in job.orders:
        fields["vocabulary"] = card.vocabulary()
    return job.assemble(fields)


def _request(situation: str, level: str, changes: str) -> str:
    return f"Level {level}. Situation: {quoted(situation)}" + (
        f"\nTake care: {changes[:400]}" if changes else ""
    )


def _lines_of(scenario: Scenario) -> dict[str, list[str]]:
    values = dict(scenario) | dict(scenario.partner)
    return {name: [values[name]] if isinstance(values[name], str) else list(values[name]) for name in _LABELS}


def _card_of(example: Scenario) -> str:
    """Cut to the size of what is asked for, with the answers to its questions as its first facts."""
    lines, facts = _lines_of(example), example.partner.facts
    answers = [fact for goal in example.objectives for fact in asked_facts(_as_question(goal), facts)]
    lines["facts"] = list(dict.fromkeys([*answers, *facts]))[:_FACTS]
    lines["challenges"] = lines["challenges"][:_CHALLENGES]
    return "\n".join(f"{_LABELS[name]} {line}" for name, texts in lines.items() for line in texts)


def _as_question(objective: str) -> str:
    aim = read(objective)
    return f"{aim.gist}?" if aim.mode == "ask" else ""


@dataclass
class _Card:
    gateway: Gateway
    job: Commission
    prompt: Prompt
    lines: dict[str, list[str]] = field(default_factory=dict)

    @property
    def text(self) -> str:
        return "".join(f"{_LABELS[name]} {line}\n" for name, lines in self.lines.items() for line in lines)

    def fill(self, name: str) -> str | list[str]:
        job, written = self.job, self.lines.setdefault(name, [])
        if job.start and name not in job.orders:
            written += _lines_of(job.start)[name]
        else:
            job.on_step(f"Writing the {name.replace('_', ' ')}", len(self.lines) / (len(_LABELS) + 1))
            self._write(name)
        return written if name in ("objectives", "facts", "challenges") else "".join(written)

    def vocabulary(self) -> list[str]:
        """The card's least common words, which the learner will meet and may not know."""
        spoken = [
            line for name in ("objectives", "facts", "challenges", "opener") for line in self.lines[name]
        ]
        found = [word for word in topic_words(" ".join(spoken)) if word_level(word)]
        return sorted((word for word in found if len(word) > 3), key=frequency)[:_TERMS]

    def _write(self, name: str) -> None:
        if name == "objectives":
            self._objectives()
        elif name == "facts":
            self._facts()
        elif name == "challenges":
            for _ in range(_CHALLENGES):
                self._line(name, lambda line: len(line.split()) < 3 or line.endswith("?"))
        elif name == "opener":
            roles = self.lines["learner_role"][0], self.lines["role"][0]
            self._line(
                name, lambda line: opener_problem(line, *roles, "") or "?" not in line, "Hello", keep=True
            )
        else:
            start = "A" if name in ("learner_role", "role") else ""
            self._line(name, lambda line: len(line.split()) < 2, start, keep=True)

    def _objectives(self) -> None:
        self._line("objectives", objective_problem, "Say")
        targets = [skill for skill in self.job.brief.targets if stems(skill)]
        for skill in targets:
            for stem in stems(skill)[: 2 if len(targets) == 1 else 1]:
                if not any(objective.startswith(stem) for objective in self.lines["objectives"]):
                    self._line("objectives", objective_problem, stem)
            if not any(draws_out(skill, objective) for objective in self.lines["objectives"]):
                general = catalogue()[skill].objectives
                self.lines["objectives"].append(general[similarity([self.text], general).argmax()])
        if not targets:
            self._line("objectives", objective_problem)
        if not any(map(_as_question, self.lines["objectives"])):
            self._line("objectives", objective_problem, "Ask")

    def _facts(self) -> None:
        for question in filter(None, map(_as_question, self.lines["objectives"])):
            self._line("facts", partial(_fails_to_answer, question))
        for _ in range(_FACTS - len(self.lines["facts"])):
            self._line("facts", fact_problem)

    def _line(self, name: str, problem: Check, start: str = "", keep: bool = False) -> None:
        """Adds the first try that has no problem. With `keep`, the last is added anyway, for the validator."""
        before, line = f"{self.text}{_LABELS[name]}", ""
        prompt = self.prompt.model_copy(update={"start": f"{before} {start}".rstrip()})
        for _ in range(_TRIES):
            answer = self.gateway.ask("drafter", prompt, lambda text: "\n" in text[len(before) :].lstrip())
            line = _tidied(answer.text[len(before) :], name)
            if line and not problem(line) and not _repeats(line, self.lines[name]):
                break
        else:
            if not keep:
                return
        self.lines[name].append(line)


def _fails_to_answer(question: str, fact: str) -> bool:
    return bool(fact_problem(fact)) or not asked_facts(question, [fact])


def _tidied(text: str, name: str) -> str:
    line = re.sub(r'^[-\s]+|["“”*]', "", text.strip().partition("\n")[0])
    parts = sentences(line)
    if name == "opener":
        asked = next((place for place, part in enumerate(parts, 1) if part.endswith("?")), len(parts))
        return " ".join(parts[:asked])
    first = "".join(parts[:1]).rstrip(".")
    if name == "objectives" and first.startswith("Say"):  # An objective speaks to the learner.
        first = re.sub(r"\btheir\b", "your", re.sub(r"\bthey\b(?! (?:are|were)\b)", "you", first))
    if name == "facts":  # A fact is said by the partner.
        first = re.sub(r"^They (?=have|sell|offer|open|close|accept)", "We ", first)
    return f"{first}." if first and name in ("setting", "facts") else first


def _repeats(line: str, others: Sequence[str]) -> bool:
    return bool(similarity([line], others).max(initial=0) > _SAME)
