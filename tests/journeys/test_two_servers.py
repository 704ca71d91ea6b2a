"""Two studio processes with a home each, and only the database in common."""

import json
import threading
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

from tests.journeys.conftest import Studio
from tests.journeys.steps import replies, send
from tests.samples import ASKED, DESCRIBED, HAPPENED, shop
from tutor_core.practice.scene import replay
from tutor_core.school.roster import Entry
from tutor_core.settings import load_settings
from tutor_core.use_cases import attempts
from tutor_core.use_cases.authoring import drafting, review
from tutor_core.use_cases.classes import enrolment, rosters, sign_in
from tutor_core.use_cases.workspace import Workspace


@pytest.fixture
def school(database, talkative, configure, monkeypatch):
    configure(actor={"deadline": 120})
    monkeypatch.setenv("REHEARSE_DATABASE_URL", database)
    monkeypatch.setenv("REHEARSE_MODE", "school")
    with Workspace(load_settings()) as workspace:
        yield workspace


@pytest.fixture
def servers(school, home, tmp_path, monkeypatch):
    with ExitStack() as stack:
        started = []
        for name in ("first", "second"):
            (own := tmp_path / name).mkdir()
            (own / "rehearse.toml").write_text((home / "rehearse.toml").read_text())
            monkeypatch.setenv("REHEARSE_HOME", str(own))
            started.append(studio := Studio())
            stack.callback(studio.kill)
            studio.start()
        yield started


@pytest.fixture
def visit(browser):
    """Opens a tab that holds a token, which no server has seen before."""
    context = browser.new_context(viewport={"width": 1280, "height": 900})
    context.set_default_timeout(60_000)

    def open_tab(token, url):
        page = context.new_page()
        page.add_init_script(f"sessionStorage.setItem('rehearse', {json.dumps(token)})")
        page.goto(url)
        return page

    yield open_tab
    context.close()


class HeldReply:
    """The model has the line, and says nothing until the test lets it."""

    def __init__(self, text):
        self.text, self.asked, self.released = text, threading.Event(), threading.Event()

    def __call__(self, body):
        self.asked.set()
        self.released.wait(120)
        return self.text


def start_the_shop(page):
    page.locator(".st-key-card_wet_coat").get_by_role("button").click()
    expect(replies(page)).to_have_count(1)
    return page


def test_two_servers_are_one_school(school, servers, visit, talkative):
    first, second = servers
    teacher = sign_in.create_admin(school, sign_in.issue_setup_code(school), "Ms Li", "a long password")
    review.approve(school, *drafting.import_scenarios(school, [shop()], "Ms Li"), "Ms Li", "Fine.")
    group = rosters.create(school, "7B")
    codes = enrolment.enrol(school, group.id, [Entry(name="Ana"), Entry(name="Bo")])
    ana, bo = (sign_in.as_learner(school, group.code, code, "tab") for code in codes.values())

    # Both servers see a line with no reply, and one of them answers it.
    talkative.script("actor", held := HeldReply("Oh no. That is bad luck."))
    here = start_the_shop(visit(ana, f"{first.url}/practice"))
    send(here, HAPPENED)
    assert held.asked.wait(60)
    there = visit(ana, here.url.replace(first.url, second.url))
    expect(there.locator(".bubble.waiting")).to_be_visible()
    held.released.set()
    for page in (here, there):
        expect(replies(page).nth(1)).to_contain_text(held.text)
    assert len(talkative.asked("actor")) == 1
    there.close()

    # The console on one server shows the learners of both.
    other = start_the_shop(visit(bo, f"{second.url}/practice"))
    board = visit(teacher, f"{first.url}/live").locator("[class*=st-key-live_]").filter(has_text="goals")
    expect(board).to_contain_text(["Ana", "Bo"])
    send(other, ASKED)
    expect(replies(other)).to_have_count(2)
    expect(board).to_contain_text(["turn 1", "turn 1"])
    for page in (other, board.page):
        page.close()

    # A server dies in the middle of a reply, and the other takes the turn over.
    talkative.script("actor", held := HeldReply("This never arrives."))
    send(here, DESCRIBED)
    assert held.asked.wait(60)
    there = visit(ana, here.url.replace(first.url, second.url))
    expect(there.locator(".bubble.waiting")).to_be_visible()
    first.kill()
    here.close()
    expect(replies(there)).to_have_count(3)
    held.released.set()
    learner = next(iter(codes))
    (attempt,) = attempts.found(school, learner, attempts.ids_of(school, learner))
    assert [line.speaker for line in replay(attempt).lines] == ["Noor", "learner", "Noor", "learner", "Noor"]
