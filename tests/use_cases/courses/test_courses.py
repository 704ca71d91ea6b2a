"""Making, moving, setting and following courses."""

import json
from datetime import UTC, timedelta

import pytest
from click.testing import CliRunner

from studio.cli import main
from tests.sample_school import me, profile
from tests.samples import DESCRIBED, HAPPENED, shop
from tutor_core.errors import RehearseError
from tutor_core.records import now
from tutor_core.scenario import files
from tutor_core.settings import Settings
from tutor_core.use_cases import homework
from tutor_core.use_cases.authoring import review
from tutor_core.use_cases.classes import marks
from tutor_core.use_cases.conversations import turns
from tutor_core.use_cases.courses import keeping, taking
from tutor_core.use_cases.permissions import Forbidden
from tutor_core.use_cases.workspace import Workspace

UNITS = [
    {"scenario": "wet_coat", "aim": "Describe a thing."},
    {"scenario": "lost_bag", "aim": "Do it again."},
]
OWN = {"title": "Lost things", "level": "A2", "units": UNITS}
TODAY = now().date()


def test_the_command_lists_three_courses_of_approved_scenarios():
    listed = [*map(json.loads, CliRunner().invoke(main, ["course", "list", "--json"]).stdout.splitlines())]
    assert [(one["level"], one["ready"], len(one["scenarios"]) >= 10) for one in listed] == [
        (level, True, True) for level in ("A2", "B1", "B2")
    ]
    assert all(one["id"] and one["title"] for one in listed)


def test_a_course_is_set_in_one_step_a_unit_a_week_and_only_once(url, school):
    def assign(seen=school.tess, course="teen_everyday"):
        return taking.assign(seen, course, school.class_a.id, TODAY, UTC)

    assert assign() == 11
    tasks = [one.assignment for one in marks.gradebook(school.tess, school.class_a.id).homework]
    assert [one.scenario for one in tasks] == keeping.get(school.tess, "teen_everyday").course.scenario_ids
    assert [one.due.date() for one in tasks] == [TODAY + timedelta(6 + 7 * week) for week in range(11)]
    (now_open,) = homework.waiting(school.amira, profile(school.amira))
    assert now_open.assignment.instructions.startswith("Talk about your routine")
    with pytest.raises(RehearseError, match="already"):
        assign()
    with pytest.raises(RehearseError, match="for adults"):
        assign(course="business_english")
    for other in (school.omar, school.amira):
        with pytest.raises(Forbidden):
            assign(other)


def test_a_double_click_makes_one_course_and_a_stale_form_changes_nothing(school):
    made = keeping.save(school.tess, OWN)
    assert keeping.save(school.tess, OWN) == made
    assert keeping.save(school.omar, OWN | {"title": "Lost and found"}, made).id == made.id
    with pytest.raises(RehearseError, match="Someone changed"):
        keeping.save(school.tess, OWN | {"level": "B1"}, made)
    with pytest.raises(RehearseError, match="“Scenarios” needs at least one"):
        keeping.save(school.tess, OWN | {"units": []})
    with pytest.raises(Forbidden):
        keeping.save(school.amira, OWN)


@pytest.mark.needs_models
def test_an_imported_course_waits_for_its_drafts_and_replaces_nothing(workspace, tmp_path):
    file = keeping.export(workspace, keeping.save(workspace, OWN).id).encode("utf-8-sig")
    (theirs := tmp_path / "other/scenarios").mkdir(parents=True)
    (theirs / "wet_coat.json").write_text(files.export([own := shop(title="Our own coat")]))
    with Workspace(Settings(home=theirs.parent)) as other:
        course, (draft,) = keeping.import_file(other, file, "course.json", "Ms Li")
        assert keeping.import_file(other, file, "course.json", "Ms Li") == (course, [])
        assert course.scenario_ids == [draft.id, "lost_bag"] and course not in [
            one.course for one in taking.offered(other, me(other))
        ]
        review.approve_together(
            other, keeping.waiting(other, keeping.get(other, course.id)), "Ms Li", "Read.", None
        )
        assert keeping.get(other, course.id).is_ready and other.library.get("wet_coat") == own


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (shop().as_file(), "not a course"),
        (OWN | {"id": "x", "format": 9}, "newer Rehearse"),
        (OWN | {"id": "x", "units": UNITS[:1] * 2}, "twice"),
        (OWN | {"id": "x", "units": [{"scenario": "nowhere", "aim": "None."}]}, "needs the scenario nowhere"),
        (OWN | {"id": "x", "scenarios": [shop(id="stray").as_file()]}, "none of its units"),
    ],
)
def test_a_bad_file_is_named_and_imports_nothing(workspace, content, cause):
    with pytest.raises(RehearseError, match=cause):
        keeping.import_file(workspace, json.dumps(content).encode(), "c.json", "Ms Li")
    assert (len(keeping.everything(workspace)), review.queue(workspace)) == (3, [])


@pytest.mark.needs_models
def test_a_learner_alone_moves_on_once_a_unit_is_really_done(workspace, talkative):
    taking.follow(workspace, me(workspace), keeping.save(workspace, OWN).id)
    for lines, next_unit in (([HAPPENED], "wet_coat"), ([HAPPENED, DESCRIBED], "lost_bag")):
        attempt = turns.start(workspace, me(workspace), "wet_coat")
        for line in lines:
            attempt = turns.answer(workspace, turns.say(workspace, attempt, line))
        turns.end(workspace, attempt)
        assert taking.following(workspace, profile(workspace)).left[0].scenario == next_unit
