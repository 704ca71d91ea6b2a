"""Drafting for a small model, which writes a fair dialogue but poor instructions. Code makes the card from it.

The partner's questions become objectives and their cues, the learner's answers become hints, and the answers to
the learner's questions become facts.
"""

import re
import zlib
from collections.abc import Sequence
from typing import Any

from tutor_core.language.embeddings import similarity
from tutor_core.language.reader.judging import facts_asked_for, judge
from tutor_core.language.skills import catalogue
from tutor_core.language.topics import new_words, topic_words
from tutor_core.language.words import WORD, frequency, lemmas, word_level
from tutor_core.llm.gateway import Gateway
from tutor_core.scenario import details
from tutor_core.scenario.drafter.dialogue import Dialogue, labels
from tutor_core.scenario.drafter.job import NAMES, Commission
from tutor_core.scenario.drafter.people import people_for
from tutor_core.scenario.drafter.reported_speech import reported
from tutor_core.scenario.drafter.situations import setbacks, situation_for, stems
from tutor_core.scenario.schema import Scenario, seeks_a_fact
from tutor_core.scenario.validator import draws_out, fact_problem, hard_words, objective_problem

_TOLD, _PROBLEMS, _TERMS, _MOST_TERMS, _SAME = 3, 2, 5, 10, 0.75
_TO_LEARNER = {"i am": "you are", "i was": "you were", "i": "you", "me": "you", "my": "your", "mine": "yours"}
_OF_PARTNER = {"you": "they", "your": "their"}
_PERSONAL = re.compile(
    r"\b(?:name|address|e-?mail|(?:phone|card) number|live|located|password|wife|husband)\b"
)
_EMPTY = re.compile(r"\b(?:you (?:ask|think (?:that|so)|say that)|in terms of.*)$")
_PEOPLE = {"setting": "Place", "role": "Partner", "learner_role": "Learner"}


def write(gateway: Gateway, job: Commission) -> Scenario:
    """Drafts a scenario step by step, from a dialogue that the model writes one line at a time."""
    card = _Card(Dialogue.begin(gateway, job), job)
    steps = {
        "people": card.people,
        "objectives": card.questions,
        "facts": card.answers,
        "challenges": card.twists,
    }
    for done, (name, step) in enumerate(steps.items()):
        job.on_step(f"Writing the {name}", done / len(steps))
        step()
    card.finish()
    return job.assemble(card.changed())


class _Card:
    """The fields of a draft, filled in as the dialogue grows."""

    def __init__(self, dialogue: Dialogue, job: Commission) -> None:
        self._talk, self._job = dialogue, job
        start = job.start.model_dump() | job.start.partner.model_dump() if job.start else {}
        self._fields: dict[str, Any] = {"objectives": [], "facts": [], "objective_guides": {}} | start
        self._learner = self._partner = ""
        self._situation = None if job.start else situation_for(job.brief.topic)
        self._fields |= self._situation.card if self._situation else {}

    def people(self) -> None:
        """Writes the setting and the two roles."""
        if wanted := [field for field in _PEOPLE if self._needs_writing(field)]:
            brief, orders = self._job.brief, [self._job.orders.get(field, "") for field in wanted]
            found = people_for(
                self._talk.gateway,
                " ".join(filter(None, (brief.topic, brief.notes[:400], *dict.fromkeys(orders)))),
            )
            self._fields |= {field: found[field] for field in wanted}
        for field, label in _PEOPLE.items():
            self._talk.add(label, self._fields[field])
        self._learner, self._partner = labels(self._fields["learner_role"], self._fields["role"])

    def questions(self) -> None:
        """Writes the partner's questions and makes objectives of them, starting with the target skills."""
        fields, targets = self._fields, self._job.brief.targets
        if not self._needs_writing("objectives"):
            if self._needs_writing("opener"):
                opener = self._talk.propose(
                    self._partner, ["Hello! What", "Hello! How"], lambda line: "?" in line
                )
                fields["opener"] = opener or "Hello! How can I help you?"
            self._talk.add(self._partner, fields["opener"])
            return
        asks = [objective for objective in fields["objectives"] if seeks_a_fact(objective)]
        fields["objectives"] = []
        if "past_simple" not in targets:
            self._reason_for_coming()
        for skill in targets:
            self._question([*stems(skill), *stems(skill)][:3], skill)
        spare = [stem for skill in targets for stem in stems(skill)[1:]] + ["Why do you", "When do you"]
        for stem in spare:
            if len(fields["objectives"]) < _TOLD:
                self._question([stem])
        if self._needs_writing("opener"):
            cues = [fields["objective_guides"][objective]["cue"] for objective in fields["objectives"]]
            fields["opener"] = f"Hello! {next(iter(cues), 'How can I help you?')}"
        fields["objectives"] += asks

    def answers(self) -> None:
        """Writes the learner's questions, and the facts that answer them."""
        fields = self._fields
        if self._job.start and self._needs_writing("facts"):
            fields["facts"] = []
            for objective in filter(seeks_a_fact, fields["objectives"]):
                subject = objective.removeprefix("Ask ").removeprefix("Find out ")
                self._fact(next(iter(self._job.start.guide(objective).examples), f"Tell me {subject}?"))
        elif not self._job.start:
            own = [stem for skill in self._job.brief.targets for stem in stems(skill, by_learner=True)][:1]
            starts = [
                [*own, "How much does", "How much is"],
                ["When can I", "What time does", "How long does"],
            ]
            for question in self._situation.asks if self._situation else ():
                self._own_question(question)
            for tries in () if self._situation else starts:
                self._own_question(self._talk.propose(self._learner, tries, self._is_askable))
        if self._needs_writing("facts") and len(fields["facts"]) < 3:
            self._talk.add(self._learner, "Is there anything else that I should know?")
            if fact := self._talk.propose(
                self._partner, ["You can", "We"], lambda line: self._is_fact(line) and " ask " not in line
            ):
                self._keep_fact(fact)
        for skill in self._job.brief.targets if self._needs_writing("objectives") else ():
            if not any(draws_out(skill, objective) for objective in fields["objectives"]):
                general = catalogue()[skill].objectives
                fields["objectives"].insert(1, general[similarity([self._talk.text], general).argmax()])

    def twists(self) -> None:
        """Chooses the challenges, each to follow a different objective."""
        fields = self._fields
        if not (self._needs_writing("challenges") and fields["objectives"]):
            return
        found = [(*self._situation.problem, fields["objectives"][:2][-1])] if self._situation else []
        guides: dict[str, dict[str, str]] = {}
        for problem, line, after in [*found, *setbacks(fields["objectives"])]:
            if len(guides) < _PROBLEMS and all(after != guide["after"] for guide in guides.values()):
                guides[problem] = {"line": line, "after": after, "branch": "advanced" if guides else "basic"}
        fields |= {"challenges": [*guides], "challenge_guides": guides}

    def finish(self) -> None:
        """Fills in the title, the partner's name and the vocabulary."""
        fields, brief = self._fields, self._job.brief
        if self._needs_writing("title"):
            title = self._talk.propose("Title", [""], lambda line: 1 < len(line.split()) < 7)
            fields["title"] = (title or brief.topic or fields["setting"]).rstrip(".")
        fields.setdefault("name", NAMES[zlib.crc32(self._talk.text.encode()) % len(NAMES)])
        if self._needs_writing("vocabulary"):
            # Words above the level are taught rather than hidden; then come the least common ones.
            text = re.sub(r"(?m)^\w+: ", "", self._talk.text) + fields["title"]
            common = {
                word for word in WORD.findall(text) if word.islower() and len(word) > 3 and word_level(word)
            }
            rare = sorted(common.intersection(topic_words(text)), key=lambda word: (frequency(word), word))
            hard, terms = hard_words(text, brief.level), list[str]()
            for word in [*hard, *rare]:
                if new_words([word], terms) and len(terms) < (_MOST_TERMS if word in hard else _TERMS):
                    # The commoner form: "ticket", but "clothes".
                    terms.append(
                        max(sorted({word, *lemmas(word)}), key=frequency) if word.endswith("s") else word
                    )
            fields["vocabulary"] = terms

    def changed(self) -> dict[str, Any]:
        """The fields to save: all of them for a new draft, or only those that were to be rewritten."""
        tables = {"objectives": "objective_guides", "challenges": "challenge_guides"}
        ordered = {*self._job.orders, *(tables[field] for field in tables if field in self._job.orders)}
        return {key: value for key, value in self._fields.items() if not self._job.start or key in ordered}

    def _needs_writing(self, field: str) -> bool:
        if self._situation:
            return field not in self._situation.card
        return not self._job.start or field in self._job.orders

    def _question(self, starts: Sequence[str], skill: str | None = None) -> None:
        """Writes one question from the partner and the learner's answer, and keeps it as an objective."""

        def good(line: str) -> bool:
            objective = _objective("Say", line)
            # About the partner, or the learner's to ask.
            mine = re.search(r"\b(?:I|me|my|we|us|our)\b|\bcost|[Hh]ow much is", line)
            return (
                not mine
                and self._is_usable_objective(objective)
                and (not skill or draws_out(skill, objective))
            )

        if question := self._talk.propose(self._partner, starts, good):
            self._talk.add(self._partner, question)
            answer = self._talk.propose(
                self._learner,
                ["I", ""],
                lambda line: (
                    len(line.split()) > 2
                    and "?" not in line
                    and judge(question, line).traits.kind == "answer"
                ),
            )
            self._talk.add(self._learner, answer or "I am not sure.")
            self._keep_objective(_objective("Say", question), question, answer)

    def _reason_for_coming(self) -> None:
        """Has the learner say what they came for, as the first objective.

        It sets the subject for the rest of the dialogue, which otherwise wanders.
        """
        cue = "How can I help you?"
        self._talk.add(self._partner, f"Hello! {cue}")
        line = self._talk.propose(
            self._learner,
            ["I would like to", "I need to"],
            lambda line: self._is_usable_objective(_wish(line)),
        )
        self._talk.add(self._learner, line or "I need some help.")
        if line:
            self._keep_objective(_wish(line), cue, line)

    def _is_askable(self, question: str) -> bool:
        return self._is_usable_objective(_objective("Ask", question)) and bool(
            details.wanted(question) or "if" in question
        )

    def _own_question(self, question: str | None) -> None:
        if question and len(self._fields["objectives"]) < 5 and self._fact(question):
            self._keep_objective(_objective("Ask", question), None, question)

    def _fact(self, question: str) -> bool:
        """Has the partner answer a question, keeps the answer as a fact, and returns whether that worked.

        The answer starts with the question's own words, so that it makes sense alone.
        """
        before, clause, kinds = self._talk.text, reported(question), details.wanted(question)
        self._talk.add(self._learner, question)
        start = _swap(clause.words, _TO_LEARNER | {"you": "we", "your": "our"}) if clause else ""
        start = re.sub(r"^(it (?:costs|takes)) (?:to|for) .*", r"\1", start)
        start = "" if re.match(r"(?:is|are|was|were|has|will|can)\b", start) else start
        start = (
            start[:1].upper()
            + start[1:]
            + (" $" if start and "price" in kinds and re.search(r"(?:costs?|is|pay|offer)$", start) else "")
        )

        def answers(line: str) -> bool:
            return (
                self._is_fact(line)
                and len(line) > len(start) + 1
                and bool(facts_asked_for("", question, [line]))
            )

        if fact := self._talk.propose(self._partner, [start, ""], answers):
            self._keep_fact(fact)
        else:
            self._talk.text = before
        return bool(fact)

    def _is_usable_objective(self, objective: str) -> bool:
        if (
            not objective
            or objective_problem(objective)
            or _PERSONAL.search(objective)
            or _EMPTY.search(objective)
        ):
            return False
        return self._fits(objective) and not _repeats(objective, self._fields["objectives"])

    def _is_fact(self, line: str) -> bool:
        sound = line.endswith(".") and not fact_problem(line) and self._fits(line)
        return sound and not _repeats(line, self._fields["facts"])

    def _fits(self, line: str) -> bool:
        return len(line.split()) < 19 and len(hard_words(line, self._job.brief.level)) < 3

    def _keep_objective(self, objective: str, cue: str | None, example: str | None) -> None:
        self._fields["objectives"].append(objective)
        self._fields["objective_guides"][objective] = {"cue": cue, "examples": [example] if example else []}

    def _keep_fact(self, fact: str) -> None:
        self._talk.add(self._partner, fact)
        self._fields["facts"] = [*self._fields["facts"], fact]


def _objective(verb: str, question: str) -> str:
    """Turns a question into an objective that starts with `verb`. Empty if that cannot be done."""
    clause = reported(question) if question.endswith("?") else None
    if clause is None:
        return ""
    return f"{verb} {_swap(str(clause), _TO_LEARNER | _OF_PARTNER) if verb == 'Ask' else clause}"


def _wish(line: str) -> str:
    """Turns a learner's request into an objective.

    "I would like to rent a car, please." gives "Say that you would like to rent a car".
    """
    wish = re.sub(r",? please\b|[.!]$", "", line)
    return "" if "?" in line else f"Say that {_swap(wish, _TO_LEARNER | _OF_PARTNER)}"


def _swap(text: str, table: dict[str, str]) -> str:
    return re.sub(rf"(?i)\b(?:{'|'.join(table)})\b", lambda found: table[found[0].lower()], text)


def _repeats(line: str, others: Sequence[str] | dict[str, Any]) -> bool:
    return bool(similarity([line], [*others]).max(initial=0) > _SAME)
