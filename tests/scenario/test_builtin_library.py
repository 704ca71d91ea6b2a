"""The built-in scenarios keep the promises that teachers and the engine rely on."""

import json
import re
from collections import Counter

import pytest

from tests.samples import BUILT_IN_FILES as FILES
from tutor_core.language.cefr import BANDS
from tutor_core.language.skills import catalogue
from tutor_core.language.words import sentences, words
from tutor_core.scenario.course import built_in
from tutor_core.scenario.drafter.glosses import to_gloss
from tutor_core.scenario.schema import Scenario

LIBRARY = [Scenario.model_validate_json(path.read_bytes()) for path in FILES]
TOPICS = {"Travel", "Daily life", "Health", "Study", "Work", "Speaking exams"}
VERBS = {"Say", "Ask", "Order", "Describe", "Explain", "Tell", "Choose", "Suggest", "Apologise", "Give"}
MOST_WORDS = {"A1": 18, "A2": 24, "B1": 32, "B2": 40, "C1": 40}

every_scenario = pytest.mark.parametrize("scenario", LIBRARY, ids=lambda scenario: scenario.id)
every_simple_scenario = pytest.mark.parametrize(
    "scenario", [one for one in LIBRARY if one.is_simple], ids=lambda scenario: scenario.id
)


def questions(scenario):
    guides = scenario.objective_guides.values()
    return [
        scenario.opener,
        *(guide.cue for guide in guides),
        *(guide.choice for guide in guides),
        *(guide.line for guide in scenario.challenge_guides.values()),
    ]


def test_every_level_and_topic_has_a_choice():
    levels = Counter(scenario.level for scenario in LIBRARY)
    topics = Counter(scenario.topic for scenario in LIBRARY)
    assert len(LIBRARY) >= 32
    assert all(levels[band] >= 5 for band in BANDS)
    assert set(topics) == TOPICS
    assert min(topics.values()) >= 4


def test_every_skill_that_a_scene_can_draw_out_is_targeted():
    targeted = {skill_id for scenario in LIBRARY for skill_id in scenario.targets}
    assert targeted == {skill_id for skill_id, skill in catalogue().items() if skill.situation}


def test_titles_are_distinct():
    assert len({scenario.title for scenario in LIBRARY}) == len(LIBRARY)


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_file_is_named_by_its_id_and_easy_to_edit(path):
    text = path.read_text("utf-8")
    fields = json.loads(text)
    assert (fields["id"], fields["format"]) == (path.stem, 1)
    assert text == json.dumps(fields, ensure_ascii=False, indent=2) + "\n"


@every_simple_scenario
def test_scene_fits_one_short_practice(scenario):
    assert 3 <= len(scenario.objectives) <= 5
    assert 3 <= len(scenario.challenges) <= 5
    assert 2 <= len(scenario.targets) <= 3
    assert 10 <= scenario.max_turns <= 14


@every_scenario
def test_brief_addresses_nobody(scenario):
    # The model reads the brief too, and would take "you" to mean itself.
    assert not {"you", "your"} & set(words(f"{scenario.setting} {scenario.learner_role}"))


@every_scenario
def test_facts_can_be_said_as_they_stand(scenario):
    assert 4 <= len(scenario.partner.facts) <= 6
    assert not (scenario.is_simple and scenario.partner.secrets)
    for fact in (fact for character in scenario.cast for fact in character.facts):
        assert len(sentences(fact)) == 1 and fact.endswith("."), fact
        assert len(fact.split()) <= 14, fact


@every_scenario
def test_every_objective_has_help_for_a_stuck_learner(scenario):
    for objective in scenario.objectives:
        guide = scenario.guide(objective)
        assert objective.split()[0] in VERBS or not scenario.is_simple, objective
        assert "or" in words(guide.choice), objective
        assert len(set(guide.examples)) == 4, objective
        assert len(words(guide.examples[0])) >= 5, objective


@every_simple_scenario
def test_challenges_come_before_the_end_on_both_branches(scenario):
    guides = [scenario.challenge_guides[challenge] for challenge in scenario.challenges]
    assert guides[0].branch == "basic"
    assert any(guide.branch == "advanced" for guide in guides)
    for guide in guides:
        assert guide.after in scenario.objectives[:-1], guide.line
        assert len(sentences(guide.line)) <= 2, guide.line


@every_scenario
def test_only_the_closing_does_not_ask(scenario):
    assert [line for line in questions(scenario) if not line.endswith("?")] == []
    assert "?" not in scenario.closing


@every_scenario
def test_spoken_lines_are_short_distinct_and_can_follow_anything(scenario):
    lines = [*questions(scenario), scenario.closing]
    assert len(set(lines)) == len(lines)
    for line in lines:
        assert len(sentences(line)) <= 3, line
        assert len(line.split()) <= MOST_WORDS[scenario.level], line
        assert not re.match(r"(Yes|No|Great|Good|OK|Okay|Sure|Right|Perfect)[,.!]", line), line


@every_scenario
def test_vocabulary_is_explained(scenario):
    assert 5 <= len(scenario.vocabulary) <= 8
    assert set(scenario.glossary) == set(scenario.vocabulary)


@every_scenario
def test_brief_and_vocabulary_are_translated(scenario):
    glosses = scenario.glosses["zh"]
    assert set(glosses) == set(scenario.glosses["es"]) == set(to_gloss(scenario))
    assert all(re.search(r"[\u4e00-\u9fff]", gloss) for gloss in glosses.values())


@every_scenario
def test_it_says_what_a_learner_can_then_do(scenario):
    assert 1 <= len(scenario.can_do) <= 3
    assert all(text.startswith("Can ") and scenario.goals_for(text) for text in scenario.can_do)


@pytest.mark.parametrize("course", built_in(), ids=lambda course: course.id)
def test_a_course_is_a_term_long_and_brings_earlier_targets_back(course):
    units = [next(one for one in LIBRARY if one.id == key) for key in course.scenario_ids]
    assert len(units) >= 10 and "Model-written" in course.about
    assert [one.level for one in units] == sorted(one.level for one in units)
    for place, unit in enumerate(units[4:], 4):
        assert {*unit.targets} & {skill for earlier in units[:place] for skill in earlier.targets}, unit.id
