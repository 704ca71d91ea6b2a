"""Can-do statements and samples."""

from datetime import timedelta

import pytest

from tests.sample_school import files_with, me, profile
from tests.samples import ASKED, DESCRIBED, HAPPENED, LONG_LINES, shop
from tutor_core.errors import RehearseError
from tutor_core.llm.usage import Usage
from tutor_core.records import now
from tutor_core.use_cases import achievements
from tutor_core.use_cases.admin import outcomes
from tutor_core.use_cases.classes import privacy
from tutor_core.use_cases.conversations import turns
from tutor_core.use_cases.permissions import Forbidden
from tutor_core.use_cases.reports import building, rulings

pytestmark = pytest.mark.needs_models
DESCRIBE, WHOLE = "Can describe a coat", "Can sort out a mix-up"
SCENE = shop(can_do=[DESCRIBE, WHOLE], objective_guides={"Describe your coat": {"can_do": DESCRIBE}})


def play(seen, *lines, scenario=SCENE):
    attempt = turns.start_with(seen, me(seen), scenario)
    for line in lines:
        attempt = turns.answer(seen, turns.say(seen, attempt, line))
    return building.report_on(seen, turns.end(seen, attempt))


def can_do(seen):
    return {one.text: one.line for one in achievements.of(seen, profile(seen)).statements}


def test_a_statement_takes_its_own_goals_or_else_all_of_them(school, talkative):
    play(school.amira, DESCRIBED)
    assert can_do(school.amira) == {DESCRIBE: DESCRIBED}
    play(school.amira, HAPPENED, DESCRIBED, ASKED)
    assert can_do(school.amira).keys() == {DESCRIBE, WHOLE}


def test_a_copied_line_earns_nothing(school, talkative):
    report = play(school.amira, DESCRIBED, scenario=SCENE.edited(setting=f"A sign says: {DESCRIBED}"))
    assert report.assessment.evidence.objectives[1].met and can_do(school.amira) == {}


def test_her_teacher_grants_and_withdraws_and_it_can_be_earned_again(school, talkative):
    amira, report = me(school.amira), play(school.amira, DESCRIBED)
    for other in (school.amira, school.omar):
        with pytest.raises(Forbidden):
            achievements.rule_on(other, amira, WHOLE, True)
    with pytest.raises(RehearseError, match="does not have"):
        achievements.rule_on(school.tess, amira, WHOLE, False)
    achievements.rule_on(school.tess, amira, WHOLE, True)
    achievements.rule_on(school.tess, amira, DESCRIBE, False)
    rulings.comment(school.tess, report, "Try it again.")
    assert can_do(school.amira) == {WHOLE: None}
    play(school.amira, DESCRIBED)
    assert can_do(school.amira) == {WHOLE: None, DESCRIBE: DESCRIBED}


@pytest.mark.parametrize("keeps", [False, True])
def test_a_statement_outlasts_expiry_and_samples_do_only_where_the_school_asks(
    request, monkeypatch, talkative, home, keeps
):
    monkeypatch.setenv("REHEARSE_KEEP_SAMPLES", str(keeps))
    school = request.getfixturevalue("school")
    for colour in ("mauve", "khaki", "amber"):
        play(school.amira, LONG_LINES[2].replace("blue", colour))
    assert len(achievements.of(school.amira, profile(school.amira)).samples) == 2
    privacy.expire(school.ada, at=now() + timedelta(31))
    assert can_do(school.amira) == {DESCRIBE: None}
    assert [bool(files_with(home, colour)) for colour in ("mauve", "khaki", "amber")] == [keeps, False, keeps]
    assert len(achievements.of(school.amira, profile(school.amira)).samples) == 2 * keeps
    privacy.erase(school.tess, me(school.amira))
    assert files_with(home, "mauve", "amber") == []


def test_an_admin_sees_each_classs_practice_statements_and_cost(request, monkeypatch, talkative):
    monkeypatch.setenv("REHEARSE_OUTPUT_PRICE", "1000")
    school = request.getfixturevalue("school")
    play(school.amira, DESCRIBED)
    with pytest.raises(Forbidden):
        outcomes.by_class(school.tess)
    amira, bo = outcomes.by_class(school.ada)[0].learners
    assert (amira.conversations, amira.statements, bo.conversations, bo.cost) == (1, 1, 0, 0)
    assert amira.cost == pytest.approx(7 * 1000 / 1e6 * len(talkative.requests))

    play(school.bo, DESCRIBED)
    privacy.erase(school.tess, erased := me(school.bo))
    school.owner.meter.write()
    assert school.owner.store.find(Usage, erased.id) == []
