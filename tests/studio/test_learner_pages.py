"""The learner's pages: their language, their help, and ways back."""

import json
import re

import pytest

from studio.parts import session
from tests.sample_school import SLIP, by_rules, reported, talked
from tests.samples import DESCRIBED, HAPPENED, shop, sketch
from tests.studio.test_pages import chat, field, on_loopback, opened, press, ran, settled, shown, stored  # noqa: F401
from tutor_core.practice.debrief import debrief
from tutor_core.practice.scene import replay
from tutor_core.translation.catalogues import translations
from tutor_core.use_cases import learners
from tutor_core.use_cases.authoring import drafting
from tutor_core.use_cases.conversations import notebook, turns
from tutor_core.use_cases.reports import building

pytestmark = pytest.mark.needs_models


def me():
    return learners.first(session.workspace())


def test_a_language_is_chosen_in_settings_and_leaves_the_teachers_pages_in_english():
    app, in_spanish = opened("settings"), translations("es").gettext
    next(box for box in app.selectbox if box.label == "Language").set_value("es")
    assert press(app, "Save").title[0].value == in_spanish("Settings") != "Settings"
    assert me().language == "es" and opened("progress").title[0].value == in_spanish("Progress")
    assert "Search" in [box.label for box in opened("library").text_input]


def test_how_do_i_say_gives_english_that_counts_as_help(talkative, shop_file):
    talkative.script("coach", json.dumps({"sentence": "You gave me the wrong coat."}))
    app = chat()
    field(app, "Write it in your own").set_value("Me dieron el abrigo equivocado.")
    assert "You can say: You gave me the wrong coat." in shown(press(app, "Put it into English"))
    assert "level A2" in talkative.asked("coach")[0]["messages"][0]["content"]
    assert replay(turns.load(session.workspace(), me(), app.query_params["attempt"])).help_used == 1


def test_a_small_model_is_not_asked_to_translate(talkative, configure, shop_file):
    configure(coach={"stages": []})
    assert "Put it into English" not in [button.label for button in chat().button]


def test_a_hint_and_two_words_can_all_be_seen(talkative, shop_file):
    talkative.script("coach", *(json.dumps({"sentence": f"It is a {word}."}) for word in ("paper", "thing")))
    app = press(chat(), "Hint")
    for word in ("ticket", "button"):
        field(app, "Which word?").set_value(word)
        press(app, "Look it up")
    assert all(text in shown(app) for text in ("Try this next", "It is a paper.", "It is a thing."))


def test_a_double_undo_takes_one_line_and_puts_it_in_the_box(talkative, shop_file):
    app = chat(HAPPENED, DESCRIBED)
    attempt = turns.undo(
        session.workspace(), turns.load(session.workspace(), me(), app.query_params["attempt"])
    )
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(turns, "now", lambda: attempt.events[-1].at)
        press(app, "Undo")
    assert HAPPENED in shown(app) and app.chat_input[0].proto.value == DESCRIBED


def test_leaving_with_nothing_said_asks_first_and_stores_no_report(talkative, shop_file):
    assert press(chat(), "Yes, leave").title[0].value == "Practice"
    assert learners.profile(session.workspace(), me()).results == ()


def test_one_mistake_twice_is_one_card_which_can_be_removed_and_brought_back():
    for lines in ([SLIP, SLIP], [SLIP]):
        reported(session.workspace(), lines)
    (card,) = notebook.cards(session.workspace(), me())
    app = press(opened("notebook"), "Remove")
    assert notebook.cards(session.workspace(), me()) == [] and app.button(card.id).disabled
    press(app, "Bring it back")
    assert notebook.cards(session.workspace(), me()) == [card]


def test_a_correction_that_was_struck_alone_can_be_brought_back():
    app = opened("report", attempt=reported(session.workspace(), check=by_rules).id)
    assert "We found nothing to fix" in shown(press(app, "My line was right"))
    assert "1 thing to fix" in shown(press(app, "Bring it back"))


def test_unchecked_lines_are_not_called_right():
    report = building.report_on(session.workspace(), talked(session.workspace(), ["Good morning."]))
    text = shown(opened("report", attempt=report.id))
    assert "nothing to fix" not in text and re.search("still checking", text, re.I)


def test_a_refused_action_is_not_listed_as_done(talkative):
    workspace = session.workspace()
    attempt = turns.start(workspace, me(), "town_errand")
    for action in ("go_bakery", "order_lemon", "go_home"):
        attempt = turns.answer(workspace, turns.act(workspace, attempt, action))
    assert [moment.refused for moment in debrief(attempt).moments] == [False, False, False, True]
    assert "Go home (refused)" in shown(settled(opened("report", attempt=turns.end(workspace, attempt).id)))


def test_a_capable_model_fills_in_missing_translations_for_the_reviewer(talkative):
    talkative.always("drafter", sketch())
    (draft,) = drafting.import_scenarios(
        session.workspace(), [shop(glosses={"zh": {shop().setting: "洗衣店"}})], "Kim"
    )
    app = press(opened("review", draft=draft.id), "Fill in the missing translations")
    assert stored(draft.id).glosses == {
        "zh": {shop().setting: "洗衣店"},
        "es": {shop().setting: "Una tintorería."},
    }
    assert "Una tintorería." in shown(app)
