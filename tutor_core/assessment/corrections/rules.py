"""Applies the grammar rules in the grammar/ folder, which need no model.

A rule has a `kind`, a `match` (see patterns.py) and a `fix` for the bracketed words. The fix is a table
from word to word, or a list of words in which `2` is the second bracketed word, `2:PAST` is that word in
another form, and `a/an` is the article that suits the word after it. `needs` and `unless` are patterns for
anywhere in the sentence, and `partner` is one for the last sentence of the partner's line. Each rule's
`example` is a wrong line and its correction, which the tests check. `$name` stands for a piece
of pattern in shorthand.toml.
"""

import re
import tomllib
from collections.abc import Iterator, Sequence
from functools import cache
from importlib.resources import files

from tutor_core.assessment.corrections.fixes import Fix, kinds
from tutor_core.assessment.corrections.patterns import encode, may_occur, occurs, spans
from tutor_core.assessment.corrections.tokens import Token, sentences, tokenise
from tutor_core.assessment.corrections.vocabulary import article_for, inflect
from tutor_core.records import Frozen

_TOPICS = ("phrases", "questions", "tenses", "verbs", "nouns")
"""Where two rules claim the same words, the earlier one wins."""


class Rule(Frozen):
    kind: str
    match: str
    fix: str | dict[str, str]
    needs: str = ""
    unless: str = ""
    partner: str = ""
    example: tuple[str, str]


@cache
def rules() -> tuple[Rule, ...]:
    """Loads every grammar rule, in order of priority."""
    folder = files(__package__).joinpath("grammar")
    shorthand = tomllib.loads(folder.joinpath("shorthand.toml").read_text("utf-8"))

    def read(topic: str) -> list[dict[str, object]]:
        text = folder.joinpath(f"{topic}.toml").read_text("utf-8")
        entries: list[dict[str, object]] = tomllib.loads(
            re.sub(r"\$(\w+)", lambda name: shorthand[name[1]], text)
        )["rule"]
        return entries

    return tuple(Rule.model_validate(entry) for topic in _TOPICS for entry in read(topic))


def rule_fixes(tokens: Sequence[Token], partner_line: str) -> Iterator[Fix]:
    """Yields a fix for each place where a grammar rule matches the line."""
    partner = tokenise(partner_line)
    asked = "".join(encode(partner[span.start : span.stop]) for span in sentences(partner)[-1:])
    for place, span in enumerate(sentences(tokens)):
        sentence = tokens[span.start : span.stop]
        encoded = encode(sentence)
        labels = frozenset(encoded.split())
        for rule in rules():
            if not may_occur(rule.match, labels):
                continue
            # Only the first sentences of a reply are sure to answer the question.
            if rule.partner and (place > 1 or not occurs(rule.partner, asked)):
                continue
            for first, last in spans(rule.match, encoded):
                if not occurs(rule.needs, encoded) or (rule.unless and occurs(rule.unless, encoded)):
                    continue
                old = tuple(token.word for token in sentence[first:last])
                new = _fixed(rule, old, sentence[last].word if last < len(sentence) else "")
                if new != old:
                    yield Fix(span.start + first, span.start + last, new, kinds()[rule.kind])


def _fixed(rule: Rule, old: tuple[str, ...], following: str) -> tuple[str, ...]:
    """The words that the rule puts in place of `old`."""
    if isinstance(rule.fix, dict):
        return tuple(part for word in old for part in rule.fix.get(word, word).split())
    new: list[str] = []
    for word in reversed(rule.fix.split()):
        place, _, form = word.partition(":")
        if place.isdigit():
            taken = old[int(place) - 1]
            word = inflect(taken, form) if form else taken
        elif word == "a/an":
            word = article_for(new[0] if new else following)
        new.insert(0, word)
    return tuple(new)
