"""Several browsers at once: a teacher with two learners, and two demo visitors."""

import pytest
from playwright.sync_api import expect

from tests.journeys import steps
from tests.journeys.steps import box, choose, fill, go, press, see
from tests.market import SECRETS, publish
from tests.sample_school import PASSWORD, School


@pytest.fixture
def tab(browser, studio):
    contexts = []

    def opened(path=""):
        contexts.append(browser.new_context(viewport={"width": 1280, "height": 900}))
        contexts[-1].set_default_timeout(45_000)
        page = contexts[-1].new_page()
        page.goto(studio.url + path)
        return page

    yield opened
    for context in contexts:
        context.close()


def sign_in(page, codes, name):
    fill(page, "Class code", codes["class"])
    fill(page, "Your code", codes[name].lower())
    press(page, "Start")
    expect(page.get_by_test_id("stSidebar")).to_contain_text(name)


def send(page, text):
    steps.send(page, text)
    expect(page.locator(".bubble.waiting")).to_have_count(0)


def test_a_teacher_pauses_hints_injects_and_resumes_two_learners(tab, studio, workspace, home, monkeypatch):
    monkeypatch.setenv("REHEARSE_MODE", "school")
    publish(home)
    school = School(workspace)
    studio.start()
    amira, bo, teacher = tab(), tab(), tab("/live")
    for page, name in ((amira, "Amira"), (bo, "Bo")):
        sign_in(page, school.codes | {"class": school.class_a.code}, name)
    go(amira, "Practice")
    amira.get_by_text("Play with a classmate").click()
    amira.locator(".st-key-row_host-market").get_by_role("button").click()
    see(amira, "No classmate is here")
    go(bo, "Practice")
    press(bo, "Join")
    see(bo, SECRETS["Cleo"])
    see(amira, "A classmate plays Cleo")
    amira.get_by_role("radio", name="Only Ben").click()
    send(amira, "Do you have any advice?")
    see(amira, SECRETS["Ben"])
    send(bo, "I sell roses from my garden.")
    see(amira, "I sell roses from my garden.")

    teacher.get_by_role("tab", name="I am a teacher").click()
    fill(teacher, "Name", "Tess")
    fill(teacher, "Password", PASSWORD)
    press(teacher, "Sign in")
    expect(teacher.locator("[class*=st-key-live_]").get_by_role("button", name="Follow")).to_have_count(2)
    press(teacher, "Pause all")
    for page in (amira, bo):
        see(page, "Your teacher has paused")
        expect(box(page)).to_be_disabled()
    teacher.locator("[class*=st-key-live_]").filter(has_text="Bo").get_by_role(
        "button", name="Follow"
    ).click()
    see(teacher, SECRETS["Ben"])
    fill(teacher, "A hint", "Name a price.")
    press(teacher, "Send")
    see(bo, "Your teacher: Name a price.")
    choose(teacher, "One of the scenario's events", "A fair is coming")
    press(teacher, "Make it happen")
    for page in (amira, bo):
        see(page, "A fair is coming to town.")
    press(teacher, "Resume")
    expect(box(bo)).to_be_enabled()
    send(bo, "I offer $160 because flowers sell well at a fair.")
    see(amira, "$160")
    for page, hidden in ((amira, ["Name a price.", SECRETS["Cleo"]]), (bo, ["any advice", SECRETS["Ben"]])):
        assert not any(text in page.content() for text in [*hidden, SECRETS["Anna"], SECRETS["Dov"]])

    bo.get_by_text("What you can do").click()
    bo.get_by_role("button", name="Sign", exact=True).click()
    see(amira, "Cleo gets the stall.")
    for page in (amira, bo):
        page.get_by_role("button", name="See my report", exact=True).click()
        see(page, "A good ending.")
        see(page, SECRETS["Dov"])
    see(bo, "Say what you sell")
    amira.get_by_role("tab", name="Replay").click()
    see(amira, "The state, turn by turn")


def test_two_demo_visitors_cannot_see_each_others_work(tab, studio, monkeypatch):
    monkeypatch.setenv("REHEARSE_MODE", "demo")
    studio.start(hosted=True)
    one, two = tab("/practice"), tab()
    one.locator(".st-key-card_lost_bag").get_by_role("button").click()
    send(one, "I left my marzipan on the train.")
    one.reload()
    see(one, "I left my marzipan on the train.")
    see(two, "A demo with sample data")
    two.goto(one.url)
    see(two, "That was not found")

    for page in (one, two):
        page.get_by_role("radio", name="Teacher").click()
        see(page, "Sample class")
        go(page, "Live")
    see(two, "Nobody in this class is practising")
    press(one, "Follow")
    see(one, "I left my marzipan on the train.")
    one.get_by_role("radio", name="Admin").click()
    go(one, "Operations")
    see(one, "By role")
