"""The catalogue of skills can be shown to a child as it stands."""

import re

import pytest
from pydantic import TypeAdapter, ValidationError

from tutor_core.language.skills import SkillId, catalogue
from tutor_core.language.words import sentences, words
from tutor_core.translation.catalogues import retold

every_skill = pytest.mark.parametrize("skill", catalogue().values(), ids=catalogue())


def test_ids_that_stored_records_use_are_kept():
    assert set(catalogue()) >= {
        "articles", "plurals", "countability", "agreement", "be_verb", "present_tenses", "past_simple",
        "present_perfect", "future", "modals", "conditionals", "passive", "verb_patterns", "questions",
        "negatives", "prepositions", "time_expressions", "pronouns", "comparatives", "word_forms",
        "word_order", "relative_clauses", "linking", "polite_requests", "word_choice", "spelling",
        "word_class", "subjects", "purpose", "reported_speech", "phrasal_verbs", "apologising", "suggesting",
        "disagreeing", "interrupting", "hedging",
    }  # fmt: skip


def test_an_unknown_id_is_refused_with_the_choices():
    with pytest.raises(ValidationError, match="past_simple"):
        TypeAdapter(SkillId).validate_python("past_tense")


def test_names_are_distinct():
    assert len({skill.name for skill in catalogue().values()}) == len(catalogue())


@every_skill
def test_explanation_is_one_plain_sentence_in_each_language(skill):
    assert len(sentences(skill.explanation)) == 1
    assert len(words(skill.explanation)) <= 30
    assert re.fullmatch(r"[^。]*[\u4e00-\u9fff][^。]*。", retold(skill.explanation, "zh"))
    assert not re.search(r"[*_`#\[\]]", skill.name + skill.explanation)


@every_skill
def test_examples_show_a_change(skill):
    assert 2 <= len(skill.examples) <= 3
    assert all(words(example.wrong) != words(example.right) for example in skill.examples)


def test_only_skills_that_every_line_needs_have_no_situation():
    without = {skill_id for skill_id, skill in catalogue().items() if not skill.situation}
    assert without == {"spelling", "word_choice", "word_order"}


@every_skill
def test_a_situation_comes_with_ways_to_draw_the_skill_out(skill):
    if skill.situation:
        assert len(set(skill.objectives)) == 3
        assert skill.question.endswith("?")
    else:
        assert not skill.objectives and not skill.question


@every_skill
def test_objectives_are_not_grammar_talk(skill):
    said = set(words(" ".join([*skill.objectives, skill.question])))
    assert not said & {"grammar", "tense", "verb", "noun", "plural", "sentence", "clause"}
