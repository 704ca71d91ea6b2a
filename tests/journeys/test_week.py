"""A week in a school, with a teacher and her learners each in a tab of their own."""

import json
import re

import openpyxl
from playwright.sync_api import expect

from tests.sample_school import LINES, PASSWORD, SLIP
from tests.samples import sketch

ROSTER = "\ufeffClass 7B;\r\n;\r\nNo.;NAME\r\n1;Amira\r\n2;=1+1\r\n3;张伟\r\n"


def press(page, name):
    page.get_by_role("button", name=name).click()


def fill(page, label, text):
    page.get_by_label(label, exact=True).fill(text)


def see(page, text):
    expect(page.get_by_text(text).first).to_be_visible()


def choose(page, label, option):
    box = page.get_by_role("combobox", name=label)
    box.hover()  # It waits for the page to stop moving, since a scroll closes the list.
    box.fill(option)
    page.get_by_role("option", name=option).click()


def go(page, name):
    page.get_by_test_id("stSidebarNav").get_by_role("link", name=name).click()
    expect(page.get_by_role("heading", name=name, exact=True)).to_be_visible()


def download(page, name):
    with page.expect_download() as started:
        press(page, name)
    return started.value.path()


def sign_in(page, codes, name):
    fill(page, "Class code", codes["class"])
    fill(page, "Your code", codes[name].lower())
    press(page, "Start")
    expect(page.get_by_test_id("stSidebar")).to_contain_text(name)


def do_the_homework(page):
    page.locator("[class*=st-key-row_task]").get_by_role("button").click()
    replies = page.locator(".bubble:not(.own):not(.waiting):visible")
    for count, line in enumerate(LINES, 1):
        expect(replies).to_have_count(count)
        page.get_by_placeholder("Write your reply in English").fill(line)
        press(page, "Send message")
        expect(page.locator(".bubble.own").last).to_contain_text(line)
    expect(replies).to_have_count(len(LINES) + 1)
    press(page, "see my report")
    expect(page.locator("del")).to_have_text(["has", "has"])  # As a key fix, and in its line.
    expect(page.get_by_text("Still checking")).to_have_count(0)


def set_up_the_class(teacher, setup_code):
    for label, text in (("One-time code", setup_code), ("Your name", "Tess"), ("Password", PASSWORD)):
        fill(teacher, label, text)
    press(teacher, "Make the account")
    fill(teacher, "Class name", "7B")
    press(teacher, "Make the class")
    file = {"name": "7B.csv", "mimeType": "text/csv", "buffer": ROSTER.encode()}
    teacher.locator("input[type=file]").set_input_files(file)
    see(teacher, "7B.csv")
    press(teacher, "Add them")
    slips = download(teacher, "Codes to print").read_text("utf-8")
    found = re.findall(r"<b>(.+?)</b>.+?<code>(.+?)</code>.+?<code>(.+?)</code>", slips)
    return {name: code for name, _, code in found} | {"class": found[0][1]}


def test_a_week_from_the_roster_to_the_gradebook(page, studio, talkative, shop_file, monkeypatch, capfd):
    monkeypatch.setenv("REHEARSE_MODE", "school")
    talkative.always("drafter", sketch(title="A dress for my sister", targets=["agreement"]))
    studio.start()
    teacher, learner = page, page.context.new_page()
    teacher.goto(studio.url)
    codes = set_up_the_class(teacher, re.search(r"one-time code: (\S+)", capfd.readouterr().out)[1])
    teacher.get_by_role("tab", name="Assignments").click()
    choose(teacher, "Scenario", "The wrong coat")
    press(teacher, "Assign")
    see(teacher, "To do (3)")

    learner.goto(studio.url)
    sign_in(learner, codes, "张伟")
    do_the_homework(learner)
    press(learner, "Sign out")
    sign_in(learner, codes, "Amira")
    see(learner, "deleted after 30 days")
    do_the_homework(learner)
    press(learner, "I disagree")
    press(learner, "My line was right")
    see(learner, "The teacher will decide")

    teacher.get_by_role("tab", name="Overview").click()
    press(teacher, "Look")
    press(teacher, "Keep")
    see(teacher, "kept this correction")
    teacher.get_by_text("Change the marks, or comment").click()
    teacher.get_by_label("Comment for the learner").click()
    fill(teacher, "Comment for the learner", "After I, say have.")
    choose(teacher, "Level", "C1")
    press(teacher, "Save")
    see(teacher, "set to C1 by Tess")
    amiras_report = teacher.url

    go(teacher, "Classes")
    see(teacher, "Nothing is waiting for you.")
    press(teacher, "Draft a scenario")
    press(teacher, "Review")
    see(teacher, "2 learners")
    fill(teacher, "Note", "It is meant to be like the first one.")
    press(teacher, "Approve and assign")
    see(teacher, "is approved and assigned")

    go(teacher, "Classes")
    with download(teacher, "Gradebook").open("rb") as file:
        rows = {row[0]: row for row in openpyxl.load_workbook(file)["Learners"].iter_rows(values_only=True)}
    assert rows["Amira"][1] == "C1"
    assert [{*rows[name][-2:]} for name in ("Amira", "张伟", "=1+1")] == [
        {"done", "to do"},
        {"done", "to do"},
        {"to do", None},
    ]
    teacher.get_by_role("tab", name="Learners").click()
    exported = json.loads(download(teacher, "Export all data").read_bytes())
    assert exported["name"] == "Amira" and SLIP in json.dumps(exported["attempts"])
    teacher.close()

    studio.kill()
    studio.start()
    learner.reload()
    see(learner, "After I, say have.")
    go(learner, "Home")
    expect(learner.locator("[class*=st-key-row_task]")).to_contain_text("A dress for my sister")
    press(learner, "Sign out")
    see(learner, "Your teacher gives you both codes.")
    learner.goto(amiras_report)
    sign_in(learner, codes, "=1+1")
    see(learner, "You cannot open this")
    assert not re.search("Amira|张伟|Tess", json.dumps(talkative.requests, ensure_ascii=False))
