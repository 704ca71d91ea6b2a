import sqlite3
import tempfile
from contextlib import closing
from datetime import timedelta
from io import BytesIO
from zipfile import ZipFile
from zoneinfo import ZoneInfo

import pytest

from tests.sample_school import SLIP, me, reported
from tutor_core.errors import RehearseError
from tutor_core.learner.anki import anki_deck
from tutor_core.learner.notebook import Card, word_card
from tutor_core.records import now
from tutor_core.use_cases import learners
from tutor_core.use_cases.classes import privacy
from tutor_core.use_cases.conversations import notebook, study_plan, turns
from tutor_core.use_cases.reports import second_try

pytestmark = pytest.mark.needs_models

FIXED = SLIP.replace("has", "have")


def cards(workspace):
    return notebook.cards(workspace, me(workspace))


def notes_of(deck):
    with closing(sqlite3.connect(":memory:")) as database:
        database.deserialize(ZipFile(BytesIO(deck)).read("collection.anki2"))
        rows = database.execute("select guid, flds from notes join cards on nid = notes.id").fetchall()
    return {guid: fields.split("\x1f")[:2] for guid, fields in rows}


def test_the_plan_has_unfinished_work_due_cards_and_other_scenarios(workspace):
    reported(workspace)
    turns.say(workspace, attempt := turns.start(workspace, me(workspace), "wet_coat"), "Hello.")
    plan = study_plan.plan(workspace, me(workspace), now())
    assert ([one.id for one in plan.unfinished], plan.due_cards, plan.done_this_week) == ([attempt.id], 1, 1)
    assert len(plan.picks) == 3 and "wet_coat" not in [pick.scenario.id for pick in plan.picks]


def test_the_week_starts_on_the_learners_own_monday(workspace):
    here = reported(workspace).at.astimezone(ZoneInfo("Pacific/Auckland"))
    sunday = (here + timedelta(6 - here.weekday())).replace(hour=23, minute=59)
    done = [study_plan.plan(workspace, me(workspace), sunday + timedelta(minutes=m)) for m in (0, 2)]
    assert [plan.done_this_week for plan in done] == [1, 0]


def test_a_corrected_sentence_becomes_a_card_whose_schedule_and_removal_last(workspace):
    report = reported(workspace)
    (card,) = cards(workspace)
    assert (card.front, card.back) == (SLIP, FIXED)
    notebook.review(workspace, card, "good")
    learners.update_from_report(workspace, report)
    assert cards(workspace)[0].due > now() + timedelta(1)
    notebook.discard(workspace, card)
    notebook.review(workspace, card, "good")
    learners.update_from_report(workspace, report)
    assert cards(workspace) == []


def test_a_page_left_open_cannot_bring_back_an_erased_card(workspace):
    reported(workspace)
    (card,) = cards(workspace)
    privacy.erase(workspace, me(workspace))
    notebook.review(workspace, card, "good")
    assert workspace.store.find(Card) == []


def test_the_better_the_recall_the_longer_the_wait():
    card = word_card("me", "strap", "a band").reviewed("good", now())
    dues = [card.reviewed(recall, card.due).due for recall in ("again", "hard", "good", "easy")]
    assert card.due < dues[0] < dues[1] < dues[2] < dues[3]


def test_a_word_saved_again_takes_the_new_meaning_and_keeps_its_schedule(workspace):
    notebook.save_word(workspace, me(workspace), "strap", "a band")
    notebook.review(workspace, cards(workspace)[0], "easy")
    notebook.save_word(workspace, me(workspace), " Strap ", "带子")
    assert [(card.back, card.due > now()) for card in cards(workspace)] == [("带子", True)]
    with pytest.raises(RehearseError, match="both"):
        notebook.save_word(workspace, me(workspace), "fee", " ")


def test_the_anki_deck_has_each_card_as_text_and_leaves_no_copy_behind(tmp_path, monkeypatch):
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    saved = [word_card("me", "<b>fee</b>", "费用"), word_card("me", "strap", "a band")]
    notes = notes_of(anki_deck(saved))
    assert sorted(notes.values()) == [["&lt;b&gt;fee&lt;/b&gt;", "费用"], ["strap", "a band"]]
    assert notes_of(anki_deck(saved[::-1])) == notes
    ((front, back),) = notes_of(anki_deck([word_card("me", "[sound:x]", r"\(x\)")])).values()
    assert "[sound:" not in front and "\\(" not in back
    assert not [*scratch.iterdir()]


def test_a_retry_is_right_only_when_the_mistake_is_gone(workspace, talkative):
    report = reported(workspace)

    def retry(text):
        return second_try.retry(workspace, report, report.assessment.evidence.lines[1], text)

    assert (retry(FIXED.lower()).fixed, retry(f"{SLIP} Thanks.").fixed) == (True, False)
    assert not talkative.requests
    assert retry("I have an appointment tomorrow, so I need my bag.").fixed
    assert [one.fix for one in retry(FIXED.replace("an appointment", "a appointment")).corrections]
    for other in ("", "Yes.", "我明天有约"):
        with pytest.raises(RehearseError, match="same line"):
            retry(other)
