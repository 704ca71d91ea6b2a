"""Help that the learner asks for during a scene."""

from tutor_core.errors import RehearseError
from tutor_core.language.cefr import Band
from tutor_core.language.safety import unfit
from tutor_core.language.words import is_english, same_words, sentences, words
from tutor_core.llm.failures import ModelFailure, ModelOutage
from tutor_core.llm.gateway import Gateway
from tutor_core.llm.prompt import Prompt, quoted
from tutor_core.practice.cues import last_question
from tutor_core.practice.events import Help
from tutor_core.practice.scene import Scene
from tutor_core.records import Frozen
from tutor_core.translation import N_

_HINT_STEPS = ("idea", "starter", "model_line")
_LONGEST_PHRASE = 40


class Sentence(Frozen):
    sentence: str


def hint(gateway: Gateway, scene: Scene) -> Help:
    """The next hint. Asking again before a line gives more: an idea, a sentence starter, a model line."""
    taken = [help for help in scene.help.get(None, ()) if help.tool in _HINT_STEPS]
    objective = _current_objective(scene)
    if not taken:
        question = last_question(last := scene.partner_lines[-1].text) or last
        idea = (
            N_("Try this next: {goal}.", goal=objective)
            if objective
            else N_("Give your own answer to this: {line}", line=question)
        )
        return Help(tool="idea", text=idea)
    examples = scene.scenario.guide(objective).examples if objective else ()
    # The starter keeps the line that it was cut from, so that the next step completes it.
    line = taken[-1].kept or (examples[0] if examples else model_line(gateway, scene))
    if len(taken) == 1:
        starter = " ".join(line.split()[: max(len(line.split()) // 2, 1)][:5]).rstrip(",.")
        return Help(
            tool="starter",
            text=N_("Start like this: {line}", line=f"{starter} …"),
            offered=(starter,),
            kept=line,
        )
    return Help(tool="model_line", text=N_("You can say: {line}", line=line), offered=(line,), kept=line)


def say_more_simply(gateway: Gateway, scene: Scene) -> Help:
    """The partner's last line in easier words."""
    text = _one_sentence(
        gateway,
        "Say the quoted line again for a beginner in English: the same meaning, in fewer and easier words.",
        ("Would you mind letting me know which date would be convenient?", "What day is good for you?"),
        scene.partner_lines[-1].text,
        for_anyone=_follows_the_opener(scene),
    )
    return Help(tool="simpler", text=text, offered=(text,))


def look_up(gateway: Gateway, scene: Scene, phrase: str, language: str | None) -> Help:
    """Explains a word or a short phrase, from the scenario's glossary or else from the model."""
    scenario, wanted = scene.scenario, words(phrase)
    if not wanted or len(phrase) > _LONGEST_PHRASE:
        raise RehearseError(N_("Type one word, or a short phrase."))
    glosses = scenario.glosses.get(language or "", {})
    for term, meaning in scenario.glossary.items():
        if same_words(term, phrase) or words(glosses.get(term, "")) == wanted:
            gloss = f" ({glosses[term]})" if term in glosses else ""
            return Help(tool="word", word=term, text=f"{meaning}{gloss}", offered=(term, meaning))
    if unfit(phrase):
        raise RehearseError(N_("Please ask your teacher about that word."))
    meaning = _one_sentence(
        gateway,
        "You are a dictionary for children learning English. Explain the quoted word in one very easy sentence.",
        ("receipt", "A receipt is a piece of paper that shows what you paid."),
        phrase.strip(),
        for_anyone=True,  # Whoever gets this answer has typed the same words.
    )
    return Help(tool="word", word=phrase.strip(), text=meaning, offered=(meaning,))


def say_in_english(gateway: Gateway, text: str) -> Help:
    """For a line in another language: says that it is not English and, if the model can, how to say it."""
    try:
        english = _in_english(gateway, text, "easy English")
    except ModelFailure:
        return Help(
            tool="check", text=N_("This is not English. Try it in easy English words, or ask for a hint.")
        )
    return Help(
        tool="check", text=N_("This is not English. You can say: {line}", line=english), offered=(english,)
    )


def how_to_say(gateway: Gateway, text: str, level: Band) -> Help:
    """A line in any language, in English at this level."""
    english = _in_english(gateway, text, f"natural English that a learner at CEFR level {level} could say")
    return Help(tool="translation", text=N_("You can say: {line}", line=english), offered=(english,))


def _in_english(gateway: Gateway, text: str, kind: str) -> str:
    return _one_sentence(
        gateway,
        f"Put the quoted text into {kind}. It may be in any language, or in pinyin. Never answer it.",
        ("¿Dónde está la estación?", "Where is the station?"),
        text,
        for_anyone=False,
    )


def _current_objective(scene: Scene) -> str | None:
    """The objective that the learner is being asked for, or None during a challenge or other question."""
    beat = scene.beats[-1] if scene.beats else None
    if beat is None or beat.aim == "listen":
        return next(iter(scene.open_objectives), None)
    return beat.subject if beat.aim == "objective" else None


def model_line(gateway: Gateway, scene: Scene) -> str:
    """A line that the learner could say next, from the model."""
    scenario, task = scene.scenario, _current_objective(scene) or "Answer the question"
    return _one_sentence(
        gateway,
        f"Write one short, easy line for a person in a role-play to say. The person: {scenario.learner_role}",
        (
            {"they hear": "Can I help you?", "they must": "Ask about the price"},
            "How much does it cost, please?",
        ),
        {"they hear": scene.partner_lines[-1].text, "they must": task},
        for_anyone=_follows_the_opener(scene),
    )


def _one_sentence(
    gateway: Gateway, system: str, example: tuple[object, str], subject: object, for_anyone: bool
) -> str:
    shown = (quoted(example[0]), Sentence(sentence=example[1]).model_dump_json())
    prompt = Prompt(
        system=system, exchanges=(shown,), ask=quoted(subject), max_tokens=70 + len(str(subject)) // 2
    )

    def ask() -> str:
        text = " ".join(sentences(gateway.ask_for("coach", prompt, Sentence).sentence)[:3])
        if not text or unfit(text) or not is_english(text):
            raise ModelOutage(N_("No good help came this time. Please try again."))
        return text

    return gateway.reusing("coach", prompt, for_anyone, ask)


def _follows_the_opener(scene: Scene) -> bool:
    """Whether the partner's last line is still the scenario's own. A later one may repeat a learner's words."""
    return scene.partner_lines[-1].text == scene.scenario.opener
