"""Decides which of a model's edits to accept, from their kind and from how much else it changed."""

from collections.abc import Iterator, Sequence

from tutor_core.assessment.corrections.align import Edit, align
from tutor_core.assessment.corrections.classify import classify
from tutor_core.assessment.corrections.fixes import Fix, kinds
from tutor_core.assessment.corrections.patterns import encode, occurs
from tutor_core.assessment.corrections.spelling import may_be_name
from tutor_core.assessment.corrections.tokens import Token, sentences, tokenise
from tutor_core.assessment.corrections.vocabulary import article_for, classes

_MOST_CHANGED = 0.6
"""Past this share of the words, the model has answered or obeyed the line instead of correcting it."""
_SURE = frozenset({"spelling", "use_a", "use_an", "uncountable", "missing_to"})
"""Kinds that are accepted even beside another edit."""
_LIKELY = frozenset(
    {
        "missing_a", "plural", "this_these", "quantity", "agreement", "missing_be", "extra_be",
        "participle", "passive", "ing_form", "base_form", "extra_to", "question_do", "missing_preposition",
        "wrong_preposition", "missing_object", "comparison",
    }
)  # fmt: skip
"""Kinds accepted if the words on both sides are unchanged. Other kinds also need a capable model."""
_PAST_TIME = "yesterday|ago|LAST"
_PAST_VERB = "was|were|did|didn't|PAST&!BASE&!PARTICIPLE"
_CLAUSE = "AUX|IAM|HAVE|MODAL|VERB&!COURTESY|SUBJECT"


def accepted_edits(
    tokens: Sequence[Token], span: range, rewrite: str, partner_line: str, capable: bool
) -> Iterator[Fix]:
    """The edits in a rewrite of tokens[span] that are likely to fix an error."""
    alignment = align(tokens, span, rewrite)
    if alignment.changed > _MOST_CHANGED:
        return
    asked_past = occurs(f"{_PAST_VERB} you", encode(tokenise(partner_line)))
    for edit in alignment.edits:
        around = next(found for found in reversed(sentences(tokens)) if found.start <= edit.first)
        sentence = encode(tokens[around.start : around.stop])
        kind = classify(edit)
        if kind is None or _is_no_error(edit, kind, tokens, sentence):
            continue
        # The model puts lines into the past and adds "the" freely, so these two need a reason in the line.
        settled = (kind == "past" and (asked_past or occurs(_PAST_TIME, sentence))) or (
            kind == "missing_the" and any("COUNT" in classes(word) for word in edit.after[:2])
        )
        alone = edit.run == 1 and not edit.moved
        if (kind in _SURE and edit.run <= 2) or (alone and (kind in _LIKELY or settled or capable)):
            yield Fix(edit.first, edit.last, _with_right_article(edit, tokens), kind)


def _is_no_error(edit: Edit, kind: str, tokens: Sequence[Token], sentence: str) -> bool:
    """Whether the edit changes a name, shorthand or a short answer, which are always left alone."""
    following = tokens[edit.last] if edit.last < len(tokens) else None
    if edit.old and edit.new:
        if kinds()[kind].skill == "spelling":
            return may_be_name(tokens, edit.first)
        return tokens[edit.first].is_name
    if following is None or following.is_mark:
        return kind not in ("missing_object", "extra_preposition")
    if following.word in ("gonna", "wanna", "gotta") or (
        kind in ("missing_the", "extra_article") and following.is_name
    ):
        return True
    opens = following.opens or tokens[edit.first - 1].is_mark
    if kind == "missing_subject":
        return opens and "BE" not in classes(following.word)
    return opens and not occurs(_CLAUSE, sentence)


def _with_right_article(edit: Edit, tokens: Sequence[Token]) -> tuple[str, ...]:
    """The edit's new words, with "a" or "an" chosen to suit the learner's next word.

    The model chose it for its own next word, which may be different.
    """
    if (
        edit.new in (("a",), ("an",))
        and edit.last < len(tokens)
        and edit.after[:1] != (tokens[edit.last].word,)
    ):
        return (article_for(tokens[edit.last].word),)
    return edit.new
