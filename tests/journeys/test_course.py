"""A course from its assignment to the term report, with a long turn by voice."""

import json

import pytest
from playwright.sync_api import expect

from tests.journeys.steps import box, download, go, press, replies, see
from tests.sample_school import School
from tutor_core.use_cases.classes import sign_in
from tutor_core.use_cases.courses import keeping

SPOKEN = "On my best day I was at a lake with my brother. We swam and cooked fish. It was good because it was sunny."


@pytest.mark.parametrize("microphone", [SPOKEN], indirect=True, ids=["talk"])
def test_a_course_is_assigned_a_talk_is_spoken_and_the_term_report_says_what_was_shown(
    microphone, studio, workspace, monkeypatch
):
    monkeypatch.setenv("REHEARSE_MODE", "school")
    school, units = School(workspace), keeping.get(workspace, "teen_everyday").course.units[::-1]
    course = keeping.save(school.tess, {"title": "The talk first", "level": "A2", "units": units})
    studio.start()
    teacher, learner = microphone, microphone.context.new_page()
    for page, who in ((teacher, school.tess), (learner, school.amira)):
        page.add_init_script(
            f"sessionStorage.setItem('rehearse', {json.dumps(sign_in.new_token(workspace, who.viewer.id))})"
        )
    teacher.goto(f"{studio.url}/courses?course={course.id}")
    press(teacher, "Assign the course")
    see(teacher, "7A now has 11 more assignments")

    learner.goto(studio.url)
    learner.locator("[class*=st-key-row_task]").get_by_role("button").click()
    see(learner, "Time to prepare")
    expect(learner.locator(".st-key-cue_card li")).to_have_count(4)
    expect(box(learner)).to_have_count(0)
    learner.get_by_role("button", name="Record", exact=True).click()
    see(learner, "Time for your talk")
    expect(learner.get_by_role("button", name="Stop recording")).to_be_visible()
    learner.wait_for_timeout(9500)  # The file plays in real time.
    press(learner, "Stop recording")
    learner.get_by_test_id("stForm").get_by_role("button", name="Send", exact=False).filter(
        has_not_text="my talk"
    ).click()
    expect(replies(learner)).to_have_count(2)
    expect(box(learner)).to_be_visible()
    press(learner, "Finish now")
    press(learner, "Yes, finish now")
    see(learner, "You showed:")
    see(learner, "points on the card")
    learner.close()

    go(teacher, "Classes")
    report = download(teacher, "Term reports").read_text("utf-8")
    assert report.index("Can give a short talk about a past event") < report.index("conversation in English")
    teacher.set_content(report)
    assert "cooked fish" in report
