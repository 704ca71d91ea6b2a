"""A term in a school, on each back end, with a teacher and a learner each in a tab of their own."""

import csv
import json
import re

from playwright.sync_api import expect

from tests.journeys.steps import choose, download, fill, go, press, say, see, tab
from tests.sample_school import PASSWORD
from tests.samples import HAPPENED, shop
from tutor_core.settings import load_settings
from tutor_core.use_cases.library import Decision
from tutor_core.use_cases.workspace import Workspace

ROSTER = "\ufeffClass 7B;\r\n;\r\nStudent ID;NAME\r\n0071;Amira\r\n0072;=1+1\r\n0073;张伟\r\n"
LINES = [HAPPENED, "I has a long blue coat with four big buttons."]


def do_the_homework(page):
    page.locator("[class*=st-key-row_task]").get_by_role("button").click()
    see(page, "Meet 2 more goals")
    for line in LINES:
        say(page, line)
    see(page, "You have done enough")
    press(page, "see my report")
    see(page, "Your homework is done.")
    expect(page.locator("del")).to_have_text(["has", "has"])  # As a key fix, and in its line.
    expect(page.get_by_text("Still checking")).to_have_count(0)


def set_up_the_class(teacher, setup_code):
    for label, text in (("One-time code", setup_code), ("Your name", "Tess"), ("Password", PASSWORD)):
        fill(teacher, label, text)
    press(teacher, "Make the account")
    fill(teacher, "Class name", "7B")
    teacher.get_by_role("button", name="Make the class").dblclick()
    file = {"name": "7B.csv", "mimeType": "text/csv", "buffer": ROSTER.encode()}
    teacher.locator("input[type=file]").set_input_files(file)
    see(teacher, "Row 1 is a title")
    press(teacher, "Add 3 learners")
    slips = download(teacher, "Codes to print").read_text("utf-8")
    found = re.findall(r"<b>(.+?)</b>.+?<code>(.+?)</code>.+?<code>(.+?)</code>", slips)
    return {name: f"{class_code}.{code}" for name, class_code, code in found}


def gradebook(teacher):
    rows = csv.DictReader(download(teacher, "As CSV").read_text("utf-8-sig").splitlines())
    return {row["Learner"]: [row["Student id"], row["CEFR"], *[*row.values()][-2:]] for row in rows}


def test_a_term_from_the_roster_to_the_archive(url, page, studio, talkative, monkeypatch, capfd):
    monkeypatch.setenv("REHEARSE_MODE", "school")
    with Workspace(load_settings()) as workspace:
        workspace.library.record(Decision(verdict="approved", scenario=shop(), by="Tess"))
    studio.start()
    teacher, learner = page, page.context.new_page()
    teacher.goto(studio.url)
    slips = set_up_the_class(teacher, re.search(r"one-time code: (\S+)", capfd.readouterr().out)[1])
    tab(teacher, "Assignments")
    for title in ("The wrong coat", "At the cafe"):
        choose(teacher, "Scenarios", title)
        see(teacher, title)
    teacher.keyboard.press("Escape")
    expect(teacher.get_by_text("Opens", exact=True)).to_have_count(2)
    press(teacher, "Assign")
    see(teacher, "To do (3)")

    learner.goto(f"{studio.url}/#slip={slips['Amira']}")
    see(learner, "deleted after 30 days")
    assert "slip" not in learner.url
    do_the_homework(learner)
    learner.get_by_role("button", name="I disagree").first.click()
    press(learner, "My line was right")
    see(learner, "The teacher will decide")

    go(teacher, "Classes")
    teacher.reload()
    press(teacher, "Look")
    press(teacher, "Keep")
    see(teacher, "This correction was kept")
    teacher.get_by_text("Change the marks, or comment").click()
    teacher.get_by_label("Comment for the learner").click()
    fill(teacher, "Comment for the learner", "After I, say have.")
    choose(teacher, "Your level for it", "C1")
    press(teacher, "Save")
    see(teacher, "set to C1 by Tess")

    go(teacher, "Classes")
    see(teacher, "Nothing is waiting for you.")
    press(teacher, "New class")
    fill(teacher, "Class name", "7C")
    press(teacher, "Make the class")
    see(teacher, "Learners: 0")
    choose(teacher, "Class", "7B")
    see(teacher, "Levels")
    tab(teacher, "Learners")
    teacher.get_by_role("button", name="Move", exact=True).click()
    press(teacher, "Move, with all their history")
    see(teacher, "Learners: 2")
    tab(teacher, "Class settings")
    press(teacher, "Archive this class")
    see(teacher, "Archived on")
    tab(teacher, "Overview")
    assert gradebook(teacher) == {
        "Amira": ["0071", "C1", "done", "to do"],
        "张伟": ["0073", "", "to do", "to do"],
    }
    press(teacher, "Bring it back")
    see(teacher, "The class is back.")

    learner.reload()
    see(learner, "After I, say have.")
    assert not re.search("Amira|张伟|Tess", json.dumps(talkative.requests, ensure_ascii=False))
