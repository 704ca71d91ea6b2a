"""A dialogue that a small model writes one line at a time, each line checked as it comes.

It is one unfinished answer that keeps growing, so the server reads each part of it only once.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from tutor_core.language.reader.judging import facts_asked_for
from tutor_core.language.words import sentences
from tutor_core.llm.failures import EmptyAnswer
from tutor_core.llm.gateway import Gateway
from tutor_core.llm.prompt import Prompt, quoted
from tutor_core.scenario.drafter.job import Commission
from tutor_core.scenario.schema import Scenario, seeks_a_fact
from tutor_core.scenario.validator import head

_SYSTEM = (
    "You write dialogues for English lessons. Every line is one short, concrete sentence in simple words."
)
_SENTENCE_END = re.compile(r"\n|(?<!\bMr)(?<!\bMs)(?<!\bDr)(?<!\bMrs)(?<![ap]\.m)[.?] ")


@dataclass
class Dialogue:
    gateway: Gateway
    prompt: Prompt
    text: str = ""

    @classmethod
    def begin(cls, gateway: Gateway, job: Commission) -> "Dialogue":
        """Starts an empty dialogue for the brief, with a library scenario as the model's example."""
        brief, example = job.brief, job.example()
        shown = ((_request(example.setting, example.level), _written_out(example)),) if example else ()
        situation = " ".join(filter(None, (brief.topic, brief.notes[:600])))
        request = _request(situation, brief.level, " ".join(dict.fromkeys(job.orders.values())))
        return cls(gateway, Prompt(system=_SYSTEM, exchanges=shown, ask=request, max_tokens=32))

    def add(self, label: str, line: str) -> None:
        self.text += f"{label}: {line}\n"

    def propose(self, label: str, starts: Sequence[str], good: Callable[[str], object]) -> str | None:
        """Asks the model for a sentence from each start in turn, and returns the first good one or None.

        The sentence is not added to the dialogue.
        """
        for start in starts:
            before = f"{self.text}{label}: {start}".rstrip()
            try:
                answer = self.gateway.ask(
                    "drafter",
                    self.prompt.model_copy(update={"start": before}),
                    partial(_has_sentence, len(before)),
                )
            except EmptyAnswer:
                continue
            rest = re.sub(r'["“”*]', "", answer.text[len(before) :].partition("\n")[0])
            line = " ".join(sentences(start + rest)[: len(sentences(start)) or 1])
            if line and good(line):
                return line
        return None


def labels(learner_role: str, partner_role: str) -> tuple[str, str]:
    """The speaker labels for the learner and the partner.

    A model keeps two voices apart better as Customer and Baker than as Learner and Partner.
    """
    learner, partner = head(learner_role).capitalize(), head(partner_role).capitalize()
    return (learner, partner) if learner != partner else ("Learner", "Partner")


def _has_sentence(start: int, text: str) -> bool:
    return bool(_SENTENCE_END.search(text, start))


def _request(situation: str, level: str, changes: str = "") -> str:
    return f"Level {level}. Situation: {quoted(situation)}" + (
        f"\nTake care: {changes[:300]}" if changes else ""
    )


def _written_out(example: Scenario) -> str:
    """A library scenario as a dialogue, to show the model the form."""
    learner, partner = labels(example.learner_role, example.partner.role)
    lines = [("Place", example.setting), ("Partner", example.partner.role), ("Learner", example.learner_role)]
    for objective in example.objectives[:4]:
        guide = example.guide(objective)
        for said in guide.examples[:1]:
            if not seeks_a_fact(objective) and guide.cue:
                lines += [(partner, sentences(guide.cue)[-1]), (learner, said)]
            elif answer := facts_asked_for("", said, example.partner.facts):
                lines += [(learner, said), (partner, answer[0])]
    return "\n".join(f"{label}: {line}" for label, line in [*lines, ("Title", example.title)])
