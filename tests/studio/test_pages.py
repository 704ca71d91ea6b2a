"""Pages in process, always through the entry script."""

import html
import json
import re
from pathlib import Path

import pytest
import streamlit as st
from streamlit.testing.v1 import AppTest

from studio.parts import session, solo_access
from tests.conftest import KEY, settle
from tests.loopback import Status
from tests.samples import HAPPENED, LONG_LINES, SHOP, TRICKY, shop, sketch
from tutor_core.use_cases import learners
from tutor_core.use_cases.authoring import drafting, review

pytestmark = pytest.mark.needs_models

APP = Path(session.__file__).parent.with_name("app.py")
PAGES = sorted(path.stem for path in session.PAGES.glob("*.py") if path.stem not in ("accounts", "tour"))


@pytest.fixture(autouse=True)
def on_loopback():
    st.cache_resource.clear()
    st.config.set_option("server.address", "127.0.0.1")
    yield
    st.cache_resource.clear()


def opened(page="practice", **params):
    app = AppTest.from_file(APP, default_timeout=60).run()
    app.query_params.update(params)
    return ran(app.switch_page(f"../pages/{page}.py"))


def ran(action):
    app = action.run()
    assert not app.exception
    return app


def settled(app):
    settle(session.workspace())
    return ran(app)


def shown(app):
    literal = [html.unescape(re.sub(r"<[^>]+>", "", element.proto.body)) for element in app.get("html")]
    return "\n".join(
        [*literal, *(e.value for kind in (app.markdown, app.info, app.caption, app.success) for e in kind)]
    )


def press(app, label):
    return ran(next(button for button in app.button if button.label == label).click())


def field(app, label):
    return next(one for one in (*app.text_input, *app.text_area) if one.label.startswith(label))


def chat(*lines):
    app = ran(opened().button("open/wet_coat").click())
    for line in lines:
        app = settled(ran(app.chat_input[0].set_value(line)))
    return app


@pytest.mark.parametrize("page", PAGES)
def test_every_page_opens_with_no_data_and_no_model(page):
    app = opened(page)
    assert app.title[0].value == page.capitalize()


def test_nothing_opens_when_the_server_listens_to_the_network(home):
    st.config.set_option("server.address", None)
    app = ran(AppTest.from_file(APP, default_timeout=60))
    assert "REHEARSE_MODE" in shown(app)
    assert not app.button
    assert not (home / "data").exists()


@pytest.mark.parametrize(
    ("address", "headers", "opens"),
    [
        ("127.0.0.1", {"Host": "localhost:8501"}, True),
        ("::1", {"Host": "[::1]:8501"}, True),
        ("0.0.0.0", {"Host": "localhost"}, False),
        ("127.0.0.1", {"Host": "localhost.example.org"}, False),
        ("127.0.0.1", {"Origin": "http://localhost"}, False),
        ("127.0.0.1", {"Host": "localhost", "X-Forwarded-For": "127.0.0.1"}, False),
        ("127.0.0.1", {"Host": "localhost", "Forwarded": "for=x"}, False),
    ],
)
def test_solo_mode_fails_closed(address, headers, opens):
    assert (solo_access.refusal(address, headers) is None) == opens


def test_the_picker_searches_and_filters():
    app = ran(field(opened(), "Search").set_value("hotel"))
    assert app.button("open/hotel_check_in")
    assert "open/cafe_order" not in [button.key for button in app.button]
    assert "No scenario matches" in shown(ran(app.selectbox[0].set_value("Health")))


def test_a_conversation_leads_to_a_report_and_a_point_on_the_chart(talkative, shop_file):
    app = chat(LONG_LINES[0])
    assert "more words to get a level" in app.get("progress")[0].proto.text
    for line in LONG_LINES[1:]:
        app = settled(ran(app.chat_input[0].set_value(line)))
    assert "enough for a level" in app.get("progress")[0].proto.text
    report = press(app, "Finish and see my report")
    assert "not an exam result" in shown(report)
    assert any("<del>has</del> <ins>have</ins>" in element.proto.body for element in report.get("html"))
    progress = opened("progress")
    assert len(json.loads(progress.get("plotly_chart")[0].proto.spec)["data"][-1]["y"]) == 1
    assert "Matching the verb" in shown(progress)


def test_an_unrated_attempt_has_no_point_on_the_chart(talkative, shop_file):
    assert "Not enough to rate" in shown(
        press(chat("Hello there.", "Yes, thank you."), "Finish and see my report")
    )
    assert not any("Level over time" in chart.proto.spec for chart in opened("progress").get("plotly_chart"))


def test_a_refused_line_says_why_and_goes_back_into_the_box(talkative, shop_file):
    app = ran(chat().chat_input[0].set_value("a" * 2001))
    assert "2,000" in shown(app)
    assert app.chat_input[0].proto.value == "a" * 2001


def test_a_wrong_key_is_named_and_the_line_can_be_retried(talkative, shop_file):
    talkative.script("actor", Status(401, KEY), "I am sorry.")
    app = chat(HAPPENED)
    assert "refused the API key" in shown(app)
    assert KEY not in shown(app)
    assert "I am sorry." in shown(settled(press(app, "Try again")))


def test_coach_notes_wait_for_the_report_unless_asked_for(talkative, shop_file):
    app = chat(LONG_LINES[1])
    assert "has have" not in shown(app)
    learners.update(
        session.workspace(), learners.first(session.workspace()), coach_notes="panel", first_language="zh"
    )
    assert "has have" in shown(ran(app))
    assert re.search("[一-鿿]", shown(app))


def test_peoples_text_never_reaches_markdown(talkative, shop_file):
    shop_file.write_text(json.dumps(SHOP | {"title": TRICKY}))
    ran(field(settings := opened("settings"), "Name").set_value(TRICKY))
    press(settings, "Save")
    drafting.duplicate(session.workspace(), "wet_coat", TRICKY)
    apps = [
        opened(),
        press(chat(TRICKY), "Finish and see my report"),
        opened("progress"),
        opened("review", draft="wet_coat_2"),
    ]
    for app in apps:
        assert TRICKY in shown(app)
        assert not any(
            "breakfast*" in str(e.proto) for e in (*app.markdown, *app.button, *app.title, *app.caption)
        )


def goal_boxes(app):
    return [one for one in app.text_input if one.label == "Goal"]


def stored(draft_id):
    return session.workspace().library.draft(draft_id).scenario


def test_a_draft_is_written_tried_edited_as_it_is_checked_and_approved(talkative):
    talkative.always("drafter", sketch())
    press(opened("author"), "Write the draft")
    settle(session.workspace())
    app = opened("review", draft="the_wrong_coat")
    assert "No findings" in shown(app) and "four big buttons" in shown(app)
    assert "Goals: “Practise" in shown(ran(goal_boxes(app)[0].set_value("Practise the past tense")))
    assert "write a note" in shown(press(app, "Approve"))
    press(app, "Remove")
    press(app, "Approve")
    assert [*session.workspace().library.get("the_wrong_coat").objectives] == SHOP["objectives"][1:]


def test_edits_are_saved_as_they_are_made_and_a_goal_keeps_what_belongs_to_it():
    before = drafting.new_version(session.workspace(), "hotel_check_in", "Kim").scenario
    app = ran(opened("review", draft=before.id))
    assert stored(before.id) == before and "Approval replaces" in shown(app)
    was, now = "Say how long you are staying", "Say how many nights you are staying"
    ran(next(box for box in goal_boxes(app) if box.value == was).set_value(now))
    ran(goal_boxes(press(app, "Add a goal"))[-1].set_value("Thank the receptionist"))
    saved = stored(before.id)
    assert (saved.guide(now), saved.gloss(now, "zh")) == (before.guide(was), before.gloss(was, "zh"))
    assert now in [guide.after for guide in saved.challenge_guides.values()]
    ran(
        next(box for box in goal_boxes(app) if box.value == "Ask about breakfast").set_value(
            "Ask about parking"
        )
    )
    assert "Ask about parking" not in {*stored(before.id).objective_guides, *stored(before.id).glosses["zh"]}
    assert "Fill in “Title”" in shown(ran(field(app, "Title").set_value("")))

    app = opened("review", draft=before.id)
    assert goal_boxes(app)[-1].value == "Thank the receptionist"
    app.session_state["review_tab"] = "History"
    oldest = [button for button in ran(app).button if button.label == "Go back to before this"][-1]
    app.session_state["review_tab"] = "History"
    ran(oldest.click())
    assert stored(before.id) == before


@pytest.mark.parametrize("scenario", ["team_meeting", "town_errand"])
def test_the_form_keeps_a_cast_and_a_world_and_edits_them(scenario):
    draft = drafting.new_version(session.workspace(), scenario, "Kim")
    ran(field(opened("review", draft=scenario), "Their role").set_value("A quiet visitor"))
    cast = [one.model_dump() for one in draft.scenario.cast]
    cast[1]["role"] = "A quiet visitor"
    assert stored(scenario) == draft.scenario.edited(cast=cast)


def test_a_reviewer_never_approves_an_edit_that_they_have_not_seen():
    (draft,) = drafting.import_scenarios(session.workspace(), [shop()], "Kim")
    app = opened("review", draft=draft.id)
    review.edit(session.workspace(), draft, draft.scenario.edited(title="Theirs"))
    assert "just changed" in press(app, "Approve").toast[0].value
    assert field(app, "Title").value == stored(draft.id).title == "Theirs"
    press(app, "Yes, delete")
    assert review.queue(session.workspace()) == []


def test_settings_says_what_leaves_the_machine_and_tests_the_connection(endpoint, monkeypatch):
    for model in ("actor", "assessor", "drafter"):
        endpoint.always(model, "Hello.")
    endpoint.always("coach", Status(401, KEY))
    text = shown(press(opened("settings"), "Test the connection"))
    assert "actor: It answers." in text
    assert "refused the API key" in text
    assert "Nothing that you write leaves" in text
    assert KEY not in text

    st.cache_resource.clear()
    monkeypatch.setenv("OPENAI_BASE_URL", "https://user:pass@models.invalid/v1")
    text = shown(opened("settings"))
    assert "Text goes to models.invalid" in text
    assert "pass@" not in text


def test_a_damaged_file_and_a_bad_link_are_explained(talkative, shop_file, home):
    attempt = chat().query_params["attempt"]
    next((home / "data/attempts").rglob("*.json")).write_text("")
    assert "was damaged" in shown(opened(attempt=attempt))
    assert "set aside" in shown(opened("progress"))
    assert "not found" in shown(opened("report", attempt="../x"))
