"""What a small model still gets wrong, beyond the guard. No check here is run on a capable model."""

from collections.abc import Iterator

from tutor_core.language.reader.judging import facts_asked_for, may_answer
from tutor_core.language.words import sentences, words
from tutor_core.practice import guard
from tutor_core.practice.director import Direction
from tutor_core.practice.scene import Scene, public

UNSUPPORTED = "says what your facts do not"


def faults(sentence: str, before: str, scene: Scene, direction: Direction) -> Iterator[str]:
    """What is probably wrong with a sentence. `before` is the reply up to it. The slow checks come last."""
    said, is_question, response = words(sentence), sentence.endswith("?"), direction.beat.response
    if any(sentence in text for text in (*direction.facts, direction.cue)):
        return  # The author wrote it.
    if response == "translate" and not before:
        return  # These are the learner's words.
    if len(said) > 2 and said in map(words, sentences(direction.line.text)):
        yield "says their line back"
    goals = [" ".join(words(goal)) for goal in scene.open_objectives if len(words(goal)) > 2]
    if not is_question and any(goal in " ".join(said) for goal in goals):
        yield "reads out their task"
    earlier = (words(part) for line in scene.partner_lines for part in sentences(line.text))
    if len(said) > 3 and not (is_question or direction.facts) and said in earlier:
        yield "repeats an earlier line"
    if guard.has_hard_words(sentence, scene):
        yield "has words above the level"
    if guard.has_unlisted_amount(sentence, scene):
        yield UNSUPPORTED
    if not is_question and (direction.must_answer or response == "translate"):
        question = sentences(before)[0] if response == "translate" else direction.line.text
        if not may_answer(_known(scene, direction), question, sentence):
            yield UNSUPPORTED


def answers(response: str, direction: Direction) -> bool:
    """Whether the response answers the learner's question, and is more than "I'm glad you asked"."""
    if not (response and direction.must_answer):
        return bool(response)
    return bool(facts_asked_for("", direction.line.text, [response]))


def was_just_answered(question: str, direction: Direction) -> bool:
    """Whether the learner's line already answers the question, though it met no objective."""
    told = direction.reading.kind == "answer" and not direction.reading.objectives
    return told and bool(facts_asked_for("", question, [direction.line.text]))


def _known(scene: Scene, direction: Direction) -> str:
    """What the character knows, with the likeliest facts first, since a long text is cut short."""
    scenario, partner = scene.scenario, scene.scenario.partner
    problems = [line.text for line in scene.partner_lines if line.beat and line.beat.aim == "challenge"]
    state = [f"{label}: {value}." for label, value in public(scenario, scene.state).items()]
    facts = dict.fromkeys((*direction.facts, *problems, *partner.facts, *state, *scene.told))
    return " ".join([f"I am {partner.role.rstrip('.')}.", scenario.setting, *facts])
