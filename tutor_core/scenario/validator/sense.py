"""Whether the scenario's lines make sense together. The critic decides, and only what it is sure of is reported."""

from collections.abc import Iterator, Sequence

from tutor_core.language.embeddings import similarity
from tutor_core.language.skills import catalogue
from tutor_core.language.words import is_english
from tutor_core.scenario.draft import Finding
from tutor_core.scenario.schema import Scenario
from tutor_core.scenario.validator import critic
from tutor_core.scenario.validator.critic import Fault, Part, Question
from tutor_core.scenario.validator.passages import passages, quoted

SURE = 0.95
"""A scenario has some thirty lines, so a doubt about each would add up to a finding on most."""
_FIELDS: dict[Part, str] = {
    "learner": "learner_role",
    "fact": "facts",
    "goal": "objectives",
    "challenge": "challenges",
}
_MESSAGES: dict[Fault, tuple[str, str]] = {
    "same": ("is also the part of {name}", "Give the learner the other side of the conversation."),
    "learners": ("is the learner's line", "Write what {name} says first."),
    "narrated": ("is a narrator's or a teacher's line", "Write what {name} says first, and nothing else."),
    "clash": ("disagrees with {other}", "Decide which is true, and change the other."),
    "repeat": ("repeats {other}", "Replace one of them with something new."),
    "vague": (
        "is too vague to answer a question",
        "State one exact thing, such as a price, a time or a rule.",
    ),
    "unrelated": ("has nothing to do with this scene", "Replace it with one that fits the setting."),
    "nonsense": ("does not make sense here", "Say it more plainly, or take it out."),
    "unsayable": (
        "cannot be heard in what the learner says",
        "Name one thing to say, such as “Ask the price”.",
    ),
    "partners": ("is {name}'s job, not the learner's", "Write what the learner says to {name}."),
    "unanswered": ("has no fact to answer it", "Add the answer to what {name} knows."),
    "private": (
        "asks for the learner's real details",
        "Ask for something else, or say that they are made up.",
    ),
    "adult": ("is not fit for children", "Change it, or set the audience to adults."),
    "cut": ("stops mid-sentence", "Finish the sentence."),
}
_RELATED, _NEAREST = 0.35, 2


def findings(scenario: Scenario, sure: float = SURE) -> Iterator[Finding]:
    """Yields a finding for each fault of a line, of two lines together or of a target."""
    if not is_english(f"{scenario.setting} {scenario.learner_role}"):
        return
    for question in line_questions(scenario):
        for (part, text), chances in zip(question.lines, critic.judge(question), strict=True):
            if fault := _fault(_that_matter(scenario, chances), sure):
                field = "facts" if fault in ("unanswered", "clash") else _FIELDS.get(part, part)
                yield _finding(scenario, field, fault, text, "one of the facts")
    for field, lines in (
        ("objectives", scenario.objectives),
        *(("facts", one.facts) for one in scenario.cast),
    ):
        for question in pairs([*filter(is_english, lines)]):
            for (_, text), chances in zip(question.lines, critic.judge(question), strict=True):
                if fault := _fault(chances, sure):
                    yield _finding(scenario, field, fault, text, quoted(question.context))
    yield from _unneeded_targets(scenario, sure)


def line_questions(scenario: Scenario) -> tuple[Question, ...]:
    """Asks about each line that is judged by itself, against the parts of the scene that bear on it."""
    partner, setting, learner = _partners(scenario), scenario.setting, scenario.learner_role
    tasks = (*_lines("goal", scenario.objectives), *_lines("challenge", scenario.challenges))
    return (
        Question(critic.context(partner), (("setting", setting), ("learner", learner))),
        Question(
            critic.context(partner, setting, learner, goals=scenario.objectives),
            _lines("fact", passages(scenario)["facts"]),
        ),
        Question(_whole_scene(scenario), (("opener", scenario.opener), *tasks)),
    )


def pairs(lines: Sequence[str]) -> Iterator[Question]:
    """Sets each line against the later ones that are most like it. Unlike lines cannot clash or repeat."""
    for place, row in enumerate(similarity(lines, lines)):
        later = sorted(range(place + 1, len(lines)), key=lambda other: -row[other])[:_NEAREST]
        if near := [lines[other] for other in later if row[other] > _RELATED]:
            yield Question(lines[place], _lines("pair", near))


def _lines(part: Part, texts: Sequence[str]) -> tuple[tuple[Part, str], ...]:
    return tuple((part, text) for text in texts if is_english(text))


def _partners(scenario: Scenario) -> str:
    return "; ".join(f"{one.name}, {one.role}" for one in scenario.cast)


def _whole_scene(scenario: Scenario) -> str:
    return critic.context(
        _partners(scenario), scenario.setting, scenario.learner_role, passages(scenario)["facts"]
    )


def _that_matter(scenario: Scenario, chances: dict[Fault, float]) -> dict[Fault, float]:
    # The answer may be among the facts that did not fit, or be given by a rule of the world.
    knows_all = scenario.is_simple and critic.is_read_whole(_whole_scene(scenario))
    excused = {"adult": scenario.audience == "adult", "unanswered": not knows_all}
    return {fault: chance for fault, chance in chances.items() if not excused.get(fault)}


def _fault(chances: dict[Fault, float], sure: float) -> Fault | None:
    return max(chances, key=chances.__getitem__) if sum(chances.values()) > sure else None


def _finding(scenario: Scenario, field: str, fault: Fault, text: str, other: str) -> Finding:
    problem, fix = (message.format(name=scenario.partner.name, other=other) for message in _MESSAGES[fault])
    return Finding(field=field, problem=f"{quoted(text)} {problem}.", fix=fix)


def _unneeded_targets(scenario: Scenario, sure: float) -> Iterator[Finding]:
    for target in scenario.targets:
        skill = catalogue()[target]
        question = critic.skill_question(scenario.all_objectives, [target])
        if skill.situation and _fault(critic.judge(question)[0], sure):
            yield Finding(
                field="objectives",
                problem=f"No goal needs the target skill {quoted(skill.name)}.",
                fix=f"Make the learner {skill.situation}, as in {quoted(skill.objectives[0])}.",
            )
