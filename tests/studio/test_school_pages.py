"""The learner's and the class's pages in process, through the entry script."""

import html
import re
from datetime import timedelta
from pathlib import Path

import pytest
import streamlit as st
from streamlit.testing.v1 import AppTest

from studio.parts import server, session
from tests.loopback import Status
from tests.sample_school import PASSWORD, SLIP, School, first_correction, me, profile, reported
from tests.samples import TRICKY
from tutor_core.learner.concern import Concern
from tutor_core.records import now
from tutor_core.use_cases import concerns, learners
from tutor_core.use_cases.classes import assignments, marks, privacy, rosters, sign_in
from tutor_core.use_cases.classes.assignments import Task
from tutor_core.use_cases.conversations import notebook, turns
from tutor_core.use_cases.reports import rulings

pytestmark = pytest.mark.needs_models

APP = Path(session.__file__).parent.with_name("app.py")


@pytest.fixture(autouse=True)
def on_loopback(monkeypatch):
    monkeypatch.setattr(server, "keep_house", lambda settings: None)  # Its thread would outlive the test.
    st.cache_resource.clear()
    st.config.set_option("server.address", "127.0.0.1")
    yield
    st.cache_resource.clear()


@pytest.fixture
def school(monkeypatch, workspace):
    monkeypatch.setenv("REHEARSE_MODE", "school")
    return School(workspace)


def opened(page, school=None, name=None, tab=None, **params):
    app = AppTest.from_file(APP, default_timeout=60)
    if name in ("Amira", "Bo"):
        app.session_state["token"] = sign_in.as_learner(
            school.visitor, school.class_a.code, school.codes[name], ""
        )
    elif name:
        app.session_state["token"] = sign_in.as_staff(school.visitor, name, PASSWORD, "")
    ran(app).query_params.update(params)
    if tab:
        app.session_state[f"tab/{school.class_a.id}"] = tab
    return ran(app.switch_page(f"../pages/{page}.py"))


def ran(action):
    app = action.run()
    assert not app.exception
    return app


def shown(app):
    literal = [html.unescape(re.sub(r"<[^>]+>", "", element.proto.body)) for element in app.main.get("html")]
    kinds = (app.title, app.subheader, app.markdown, app.info, app.caption, app.success, app.warning)
    return "\n".join([*literal, *(element.value for kind in kinds for element in kind)])


def find(app, label):
    widgets = (
        *app.button,
        *app.text_input,
        *app.text_area,
        *app.selectbox,
        *app.multiselect,
        *app.date_input,
        *app.number_input,
    )
    return next(one for one in widgets if one.label == label)


def press(app, label, **typed):
    for field, value in typed.items():
        find(app, field).set_value(value)
    return ran(find(app, label).click())


def test_a_new_learner_states_a_level_and_gets_scenarios_for_it(workspace):
    app = opened("home")
    app = ran(app.radio[0].set_value("B1"))
    assert shown(app).count("It is at your level, B1.") == 3
    assert "deleted after" not in shown(app)


def test_or_plays_the_placement_scene_which_has_no_hints(workspace):
    app = press(opened("home"), "Not sure? Find my level in a short chat")
    assert app.chat_input and "Hint" not in [button.label for button in app.button]


def test_home_lists_the_day_in_order_and_says_how_long_words_are_kept(school):
    rulings.comment(school.tess, reported(school.amira), "Well done.")
    for scenario in ("cafe_order", "wet_coat"):
        assignments.assign(school.tess, scenario, Task(school.class_a.id, now() + timedelta(3)))
    turns.say(school.amira, turns.start(school.amira, me(school.amira), "wet_coat"), "Hello.")
    app = opened("home", school, "Amira")
    assert [button.key.split("/")[0] for button in app.main.button] == [
        *("resume", "task", "cards", "pick", "pick", "pick", "answered")
    ]
    assert "not finish this. From your teacher" in shown(app) and "deleted after 30 days" in shown(app)
    assert "From Tess" in shown(press(app, "See"))


def test_the_notebook_reviews_adds_and_removes_cards(workspace):
    reported(workspace)
    app = opened("notebook")
    assert "1 left. Can you fix this?" in shown(app)
    app = press(press(app, "Show the answer"), "I knew it")
    assert "All done" in shown(app)
    app = press(app, "Save the word", **{"Word": "fee", "What it means": TRICKY})
    assert TRICKY in shown(app)
    press(app, "Remove")
    assert [card.front for card in notebook.cards(workspace, me(workspace))] == [SLIP]


def test_progress_has_four_charts_and_the_best_try_and_outlasts_expiry(workspace):
    reported(workspace, days_ago=40)
    reported(workspace, days_ago=39)
    app = opened("progress")
    assert len(app.get("plotly_chart")) == 4
    assert "Best of 2 tries" in shown(app) and "appointment" in shown(app)
    privacy.expire(workspace, days=30)
    app = opened("progress")
    assert len(app.get("plotly_chart")) == 4 and "appointment" not in shown(app)
    assert "have been deleted" in shown(press(app, "Report"))


def test_too_little_english_gives_no_level_chart(workspace):
    reported(workspace, ["Yes.", "不知道"])
    app = opened("progress")
    assert "Not enough to rate" in shown(app)
    assert not any("Level over time" in chart.proto.spec for chart in app.get("plotly_chart"))


def test_the_sample_class_comes_and_goes():
    app = press(opened("classes"), "Load the sample class")
    assert "Sample data" in shown(app) and len(app.dataframe[0].value) == 8
    assert "needs a chat model" in shown(app := press(app, "Draft a scenario")) and app.dataframe
    assert find(press(app, "Yes, remove the sample class"), "Load the sample class")


def test_a_visitor_gets_the_sign_in_and_then_the_page_that_they_asked_for(school):
    reported(school.amira)
    app = opened("progress", learner=school.amira.viewer.id)
    assert [title.value for title in app.title] == ["Sign in"] and "Amira" not in shown(app)
    assert "is wrong" in shown(press(app, "Sign in", Name="Tess", Password="not the password"))
    assert "What to work on" in shown(app := press(app, "Sign in", Password=PASSWORD))
    assert [title.value for title in press(app, "Sign out").title] == ["Sign in"]


@pytest.mark.parametrize("name", ["Bo", "Omar"])
def test_a_link_to_someone_elses_work_shows_none_of_it(school, name):
    report = reported(school.amira)
    for page, params in (
        ("report", {"learner": report.owner, "attempt": report.id}),
        ("report", {"attempt": report.id}),
        ("practice", {"attempt": report.id}),
        ("progress", {"learner": report.owner}),
        ("classes", {"class": school.class_a.id}),
        ("accounts", {}),
    ):
        text = shown(opened(page, school, name, **params))
        assert not re.search("Amira|appointment|Tess", text), page
        assert "learner" not in params or "You cannot open this" in text


def test_a_roster_is_previewed_and_gives_codes_that_sign_in(school):
    app, box = opened("classes", school, "Tess", "Learners"), "Or paste names, one on each line"
    assert "Which column" in shown(ran(find(app, box).set_value("Lee,Ann")))
    find(app, "Surname").set_value(0)
    assert "To add (1): Ann Lee" in shown(ran(find(app, "Given name").set_value(1)))
    preview = shown(ran(find(app, box).set_value("Name\tLevel\nAmira\n<b>*Zed*</b>\tA2/B1\nTotal\t2")))
    assert all(
        part in preview for part in ("Already in the class (1): Amira", "Row 4 is not a learner", "A2/B1")
    )
    (code,) = re.findall(r"\w{4}-\w{4}", shown(press(app, "Add 1 learner")))
    token = sign_in.as_learner(school.visitor, school.class_a.code, code, "")
    assert sign_in.viewer_for(school.visitor, token).name == "<b>*Zed*</b>" and "<b>*Zed*</b>" in shown(app)
    codes = re.findall(r"\w{4}-\w{4}", shown(press(app, "Yes, replace all codes")))
    assert len(codes) == 3 and code not in codes


def test_the_learner_box_keeps_its_choice_through_a_rename_and_a_teacher_erases(school):
    app = opened("classes", school, "Tess", "Learners")
    press(ran(find(app, "Learner").set_value(school.bo.viewer.id)), "Save", **{"New name": "Abo"})
    assert re.search(r"\w{4}-\w{4}  Abo", shown(press(app, "Yes, make a new code")))
    press(app, "Yes, erase all data")
    assert [one.name for one in learners.everyone(school.tess)] == ["Amira"]
    press(opened("classes", school, "Tess", "Class settings"), "Yes, erase this class")
    assert rosters.classes(school.tess) == []


def test_two_classes_of_one_name_both_open(school):
    twin = rosters.create(school.omar, "7A")
    app = opened("classes", school, "Ada", **{"class": twin.id})
    assert len({*find(app, "Class").options}) == 3 and twin.code in shown(app)
    assert "Gradebook" in str(
        ran(find(app, "Class").set_value(school.class_a.id)).get("download_button")[0].proto
    )


def test_work_is_assigned_to_a_group_but_not_for_a_past_date(school):
    for seen in (school.amira, school.bo):
        reported(seen)
    school.enrolled("Dev", school.class_a)
    app = opened("classes", school, "Tess", "Assignments")
    ran(find(ran(find(app, "Scenarios").set_value(["wet_coat"])), "For").set_value("agreement"))
    assert "has passed" in shown(press(app, "Assign", Due=now().date() - timedelta(2)))
    assert "To do (2)" in shown(press(app, "Assign", Due=now().date() + timedelta(2)))
    assert not find(app, "Scenarios").value


def test_an_assignments_page_shows_who_did_it_and_its_errors_with_or_without_names(school):
    assignments.assign(school.tess, "lost_bag", Task(school.class_a.id, now() + timedelta(3)))
    reported(school.amira, ["I has an appointment, and my name is Amira."])
    (task, _), *_ = marks.gradebook(school.tess, school.class_a.id).homework
    app = opened("classes", school, "Tess", **{"class": task.class_id, "assignment": task.id})
    assert "Amira Started" in shown(app) and "To do: Bo" in shown(app)
    assert "Excused: Bo" in shown(press(app, "Excuse them", Who=[school.bo.viewer.id]))
    wall = shown(ran(app.toggle[0].set_value(True)))
    assert "an appointment" in wall and not re.search("Amira|Bo ", wall)
    press(ran(app.toggle[0].set_value(False)), "Yes, withdraw")
    assert marks.gradebook(school.tess, school.class_a.id).homework == []


def test_a_learner_sees_what_homework_still_needs_before_and_after_finishing(talkative, school):
    assignments.assign(
        school.tess, "wet_coat", Task(school.class_a.id, now() + timedelta(3), instructions=TRICKY)
    )
    attempt = turns.answer(
        school.bo, turns.say(school.bo, turns.start(school.bo, me(school.bo), "wet_coat"), "ok")
    )
    app = opened("practice", school, "Bo", attempt=attempt.id)
    assert "Meet 2 more goals in your own words." in shown(app) and TRICKY in shown(app)
    assert "does not count as your homework yet" in shown(press(app, "Yes, finish now"))
    server.shared().jobs.wait()


def test_a_teacher_goes_from_the_queue_to_a_ruling_that_the_learner_sees(school):
    report = reported(school.amira)
    rulings.dispute(school.amira, report, first_correction(report), TRICKY)
    assert "disagrees" in shown(press(opened("classes", school, "Tess"), "Look"))
    app = opened("report", school, "Tess", learner=report.owner, attempt=report.id)
    assert TRICKY in shown(app)
    press(
        press(app, "Strike"),
        "Save",
        **{"Your level for it": "C1", "Fluency": 12, "Comment for the learner": TRICKY},
    )
    assert (profile(school.amira).band, profile(school.amira).weak_points) == ("C1", ())
    text = shown(opened("report", school, "Amira", attempt=report.id))
    assert f"set to C1 by Tess. It was {report.assessment.estimate.band}." in text
    assert "Fluency: set to 12" in text and TRICKY in text
    assert "Nothing is waiting" in shown(opened("classes", school, "Tess"))


def test_a_worrying_message_is_shown_to_the_teacher_before_the_scene_ends(talkative, school):
    attempt = turns.say(school.bo, turns.start(school.bo, me(school.bo), "wet_coat"), "I hate my life.")
    turns.answer(school.bo, attempt)
    assert "Bo: a worrying message" in shown(opened("classes", school, "Tess"))
    app = opened("report", school, "Tess", learner=attempt.owner, attempt=attempt.id)
    assert "attention: “I hate my life.”" in shown(app)
    assert "attention" not in shown(press(app, "I have looked at this"))


def test_an_admin_adds_a_teacher_and_hands_over_a_class(school):
    app = press(opened("accounts", school, "Ada"), "Add the account", Name="Ines", Password=PASSWORD)
    ines = next(one for one in sign_in.accounts(school.ada) if one.name == "Ines")
    app = ran(app.multiselect(f"teachers/{school.class_a.id}").set_value([ines.id]))
    assert "one admin" in shown(press(app, "Yes, remove"))
    assert find(opened("classes", school, "Ines"), "Class").options == ["7A"]


def test_an_old_accounts_tab_does_not_give_a_class_back_to_a_teacher(school):
    app = opened("accounts", school, "Ada")
    rosters.change_teachers(school.ada, school.class_a.id, removed=[school.tess.viewer.id])
    press(app, "Add the account", Name="Zoe", Password=PASSWORD)
    assert rosters.get(school.ada, school.class_a.id).teachers == ()
    ran(app.multiselect(f"teachers/{school.class_a.id}").select(school.omar.viewer.id))
    assert rosters.get(school.ada, school.class_a.id).teachers == (school.omar.viewer.id,)


def test_a_chat_that_was_open_when_a_new_code_was_made_sends_nothing(talkative, school):
    attempt = turns.start(school.amira, amira := me(school.amira), "wet_coat")
    app = opened("practice", school, "Amira", attempt=attempt.id)
    sign_in.issue_code(school.tess, amira)
    assert "Sign in" in shown(ran(app.chat_input[0].set_value("One more line.")))
    assert turns.load(school.amira, amira, attempt.id).events == attempt.events


def test_a_concern_is_at_the_top_of_every_page_of_its_teacher_until_they_have_looked(school):
    concerns.flag(school.owner, Concern(owner=school.bo.viewer.id, text=TRICKY, place="help"))
    for page in ("classes", "live", "library", "settings"):
        assert "may need help" in shown(app := opened(page, school, "Tess"))
    assert TRICKY in shown(app)
    assert not any("may need help" in shown(opened("settings", school, name)) for name in ("Omar", "Bo"))
    assert "may need help" not in shown(press(app, "I have looked at this"))


def test_a_learner_disputes_a_goal_on_the_report_and_the_teacher_ticks_it(school):
    report = reported(school.amira, ["Good afternoon."])
    app = press(opened("report", school, "Amira", attempt=report.id), "I did this")
    assert "The teacher will decide" in shown(app)
    app = press(opened("report", school, "Tess", attempt=report.id, learner=report.owner), "Tick")
    assert "Marked as done by Tess" in shown(app)
    assert profile(school.amira).results[0].goals_met == 1


def test_an_empty_account_is_told_to_the_admin_in_the_providers_words(endpoint, school):
    endpoint.always("actor", Status(402, "Insufficient Balance for org-77"))
    attempt = turns.say(school.bo, turns.start(school.bo, me(school.bo), "wet_coat"), "Hello.")
    opened("practice", school, "Bo", attempt=attempt.id)
    server.shared().jobs.wait()
    learner_sees = shown(opened("practice", school, "Bo", attempt=attempt.id))
    assert "no credit" in learner_sees and "org-77" not in learner_sees
    assert "Insufficient Balance for org-77" in shown(opened("classes", school, "Ada"))


def test_an_author_sees_how_often_the_partner_went_beyond_the_facts(talkative, school):
    talkative.script("actor", "That will be $99.")
    turns.answer(school.bo, turns.say(school.bo, turns.start(school.bo, me(school.bo), "wet_coat"), "Hello."))
    school.owner.meter.write()
    assert "no fact gives: 1 of 1" in shown(opened("library", school, "Tess", scenario="wet_coat"))


def test_a_teacher_makes_a_course_and_sets_it_and_the_admin_sees_the_class(school):
    app = opened("courses", school, "Tess")
    assert "Everyday English for teenagers" in shown(app)
    ran(find(app, "Scenarios, in order").set_value(["lost_bag", "wet_coat"]))
    assert "Fill in “Aim”" in shown(press(app, "Save the course", Title=TRICKY))
    app = press(app, "Save the course", **{"Aim of unit 2": "Coats."})
    assert TRICKY in shown(app) and "2. The wrong coat" in shown(app)
    press(app, "Assign the course")
    assert len(marks.gradebook(school.tess, school.class_a.id).homework) == 2
    classes, _ = opened("school", school, "Ada").dataframe
    assert classes.value[["Class", "Learners"]].values.tolist() == [["7A", 2], ["7B", 1]]


def test_a_teacher_grants_a_statement_and_the_learners_progress_leads_with_it(school):
    statement, app = (
        "Can report something lost and describe it",
        opened("progress", school, "Tess", learner=school.bo.viewer.id),
    )
    ran(find(app, "Statement to grant").set_value(statement))
    assert f"{statement}From Tess" in shown(press(app, "Grant"))
    assert statement in shown(own := opened("progress", school, "Bo")) and not own.selectbox
