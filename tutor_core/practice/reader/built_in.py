"""Fills a `Reading` by putting claims about the line to the small trained model."""

from tutor_core.language.numbers import in_digits
from tutor_core.language.reader import claims
from tutor_core.language.reader.judging import facts_asked_for, judge, objectives_met, points_covered
from tutor_core.language.topics import topic_words
from tutor_core.language.words import plain
from tutor_core.practice.events import Deed, Reading
from tutor_core.practice.reader.context import MOST_ACTIONS, MOST_FACTS, Context

_MOST_WORDS = 8


def read(context: Context, text: str) -> Reading:
    """Reads a line. Facts and words cost a second pass, so they are looked for only in a line that asks."""
    if context.is_a_talk:
        return _read_talk(context, text)
    objectives = {claims.meets(objective): objective for objective in context.objectives}
    deeds = _possible_deeds(context, text)
    # A claim gives its amount in digits, so the line must too.
    has_amount = any(deed.amount is not None for deed in deeds.values())
    said = in_digits(text) if has_amount and not any(map(str.isdigit, text)) else text
    judgement = judge(context.prompt, said, [*objectives, *deeds])
    traits, met, surest = judgement.traits, judgement.accepted(objectives), dict[str, Deed]()
    for deed in judgement.accepted(deeds):
        surest.setdefault(deed.action, deed)
    kind = "answer" if (met or surest) and traits.kind in ("stuck", "off_topic") else traits.kind
    asks = kind == "question" or (kind == "answer" and "?" in text)  # A line can both answer and ask.
    facts = facts_asked_for(context.prompt, text, context.facts) if asks else []
    return Reading(
        **traits.model_dump() | {"kind": kind},
        objectives=tuple(met),
        facts=tuple(facts[:MOST_FACTS]),
        actions=tuple(surest.values())[:MOST_ACTIONS],
        word=_word_asked_about(context, text) if kind == "word" else None,
    )


def _read_talk(context: Context, text: str) -> Reading:
    """The model knows short lines, so a talk is put to it a passage at a time."""
    traits = judge(context.prompt, text).traits
    counts = not (traits.is_withheld or traits.kind == "foreign")
    met = points_covered(context.objectives[0], text, context.objectives) if counts else []
    return Reading(**traits.model_dump(), objectives=tuple(met))


def _possible_deeds(context: Context, text: str) -> dict[str, Deed]:
    """A claim for each action or, if it takes an amount, for each number in the line."""
    deeds = {}
    for name, action in context.actions.items():
        for amount in context.amounts_for(action, text) if action.sets else [None]:
            deeds[claims.takes(action.label, context.example_of(action, amount))] = Deed(
                action=name, amount=amount
            )
    return deeds


def _word_asked_about(context: Context, text: str) -> str | None:
    terms = [term for term in context.terms if plain(term) in plain(text)]
    asking = {f'Ask what "{word}" means': word for word in [*terms, *topic_words(text)][:_MOST_WORDS]}
    found = [asking[one] for one in objectives_met(context.prompt, text, [*asking])]
    # A word of "partial refund" is asked about with the whole phrase, which the glossary explains.
    return next((word for word in found if word in terms), next(iter(found), None))
