"""How the scenario's targets went: the learner's chances to use each one, and how many they got right."""

from collections import Counter

from tutor_core.assessment.corrections.tokens import tokenise
from tutor_core.assessment.corrections.vocabulary import classes
from tutor_core.assessment.evidence import Evidence, MarkedLine, is_own
from tutor_core.language.words import lemmas, sentences, words
from tutor_core.records import Frozen

_IN_ANY_SENTENCE = ("subjects", "word_class", "word_order", "word_choice", "spelling")
_QUOTED, _GAP = 2, 2


class TargetUse(Frozen):
    skill: str
    """A skill's id, or the name of a teacher's own target."""
    right: int
    chances: int
    right_lines: tuple[str, ...] = ()
    wrong_lines: tuple[str, ...] = ()


class PhraseUse(Frozen):
    phrase: str
    used: bool


def errors_in(line: MarkedLine) -> Counter[str]:
    """The line's corrections for each skill. A line that the coach has not checked has none."""
    return Counter(correction.skill for correction in line.corrections if line.checked)


def in_any_sentence(text: str) -> Counter[str]:
    """The chances that a text gives for the skills that every sentence needs."""
    return Counter(
        dict.fromkeys(_IN_ANY_SENTENCE, sum(len(words(sentence)) > 2 for sentence in sentences(text)))
    )


def chances_by_line(evidence: Evidence) -> list[Counter[str]]:
    """Each line's chances for each skill: one for each sentence that calls for it, and for each error.

    Nothing is right in a line that was copied, was not read by the coach, or has a wrong place with no fix.
    """

    def uses(line: MarkedLine) -> Counter[str]:
        if not (line.marker and line.responds and is_own(line.text, evidence.own)) or line.unfixed:
            return Counter()
        return in_any_sentence(line.text) | Counter(line.uses)

    return [uses(line) | errors_in(line) for line in evidence.lines]


def target_uses(evidence: Evidence) -> tuple[TargetUse, ...]:
    """For each target, the chances and the lines that show them."""
    lines = [*zip(evidence.lines, chances_by_line(evidence), strict=True)]
    return tuple(_target_use(skill, lines) for skill in evidence.targets)


def phrase_uses(evidence: Evidence) -> tuple[PhraseUse, ...]:
    """Whether the learner used each of the scenario's useful words and phrases, in any form."""
    said = [_lemmas(line.text) for line in evidence.lines if line.responds]
    return tuple(
        PhraseUse(phrase=phrase, used=any(_holds(line, _lemmas(phrase)) for line in said))
        for phrase in evidence.vocabulary
    )


def _lemmas(text: str) -> list[frozenset[str]]:
    """The base forms of each word, less the "your" or "my" that changes with the speaker."""
    found = (word for token in tokenise(text) for word in token.spelt_out())
    return [lemmas(word) for word in found if "OWNER" not in classes(word)]


def _holds(line: list[frozenset[str]], phrase: list[frozenset[str]]) -> bool:
    """Whether the phrase's words come in order, with few between them, as in "pick it up"."""
    windows = (iter(line[at : at + len(phrase) + _GAP]) for at in range(len(line)))
    return bool(phrase) and any(
        all(any(map(word.intersection, window)) for word in phrase) for window in windows
    )


def _is_a_model(line: MarkedLine) -> bool:
    """Whether the line can be shown with a tick, which would seem to vouch for all of it."""
    return not (line.corrections or line.partial)


def _target_use(skill: str, lines: list[tuple[MarkedLine, Counter[str]]]) -> TargetUse:
    counted = [(line, chances[skill], errors_in(line)[skill]) for line, chances in lines]
    return TargetUse(
        skill=skill,
        right=sum(chances - errors for _, chances, errors in counted),
        chances=sum(chances for _, chances, _ in counted),
        right_lines=tuple(line.text for line, chances, _ in counted if chances and _is_a_model(line))[
            :_QUOTED
        ],
        wrong_lines=tuple(line.text for line, _, errors in counted if errors)[:_QUOTED],
    )
