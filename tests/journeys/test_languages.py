"""A learner on a phone in their own language, a visitor's tour, and access for all."""

import re

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.journeys.steps import box, fill, press, replies, say, see
from tests.sample_school import SLIP, School
from tutor_core.evaluation.messages import in_the_source
from tutor_core.translation.catalogues import translations

CONTROLS = (
    "button, a, label, summary, h1, h2, h3, [role=tab], [placeholder], [data-testid=stCaptionContainer]"
)
WORDING = """all => all.filter(one => one.checkVisibility())
  .flatMap(one => [one.getAttribute("placeholder") ?? "", ...one.innerText.split("\\n")])"""
OURS = ".r, .bubble, [data-testid=stBidiComponentIsolated]"


@pytest.fixture
def phone(browser, studio):
    contexts = []

    def opened(locale):
        contexts.append(browser.new_context(viewport={"width": 390, "height": 844}, locale=locale))
        contexts[-1].set_default_timeout(45_000)
        (page := contexts[-1].new_page()).goto(studio.url)
        return page

    yield opened
    for context in contexts:
        context.close()


def untranslated(page, language, english):
    """Wording that is still one of the English messages or, in Chinese, that has English and no Chinese."""
    told = translations(language).gettext
    texts = {text.strip() for text in page.eval_on_selector_all(CONTROLS, WORDING)}
    left = {text for text in texts if text and text in english and told(text) != text}
    latin = (
        {text for text in texts if re.fullmatch(r"[A-Z][a-z]+[ -~]*", text)} if language == "zh" else set()
    )
    return left | latin - {"English", "Amira", "Left on the bus"}


def serious_faults(page):
    found = Axe().run(page, OURS).response["violations"]
    return [(one["id"], one["nodes"][0]["html"]) for one in found if one["impact"] in ("serious", "critical")]


def test_a_chinese_and_a_spanish_learner_go_from_sign_in_to_the_report(phone, studio, workspace, monkeypatch):
    monkeypatch.setenv("REHEARSE_MODE", "school")
    school, english = School(workspace), {one.id for one in in_the_source() if isinstance(one.id, str)}
    studio.start()
    for name, locale, language in (("Amira", "zh-CN", "zh"), ("Bo", "en-GB", "es")):
        page, told = phone(locale), translations(language).gettext
        if language == "es":
            page.get_by_role("radio", name="Español").click()
        fill(page, told("Class code"), school.class_a.code)
        fill(page, told("Your code"), school.codes[name])
        assert untranslated(page, language, english) == set()
        press(page, told("Start"))
        page.get_by_text(told("I know a few words and phrases")).click()
        see(page, told("What to do today"))
        assert untranslated(page, language, english) == set()
        page.goto(f"{studio.url}/practice")
        page.locator(".st-key-card_lost_bag").get_by_role("button").click()
        say(page, SLIP)
        for part in (replies(page).last, page.locator(".st-key-next_goal"), box(page)):
            expect(part).to_be_in_viewport(ratio=0.99)
        assert untranslated(page, language, english) == set() and serious_faults(page) == []
        press(page, told("Finish and see my report"))
        see(page, told("See my progress"))
        expect(page.get_by_role("heading", level=1)).to_be_in_viewport()
        assert untranslated(page, language, english) == set() and serious_faults(page) == []
        assert page.locator("html").get_attribute("lang") == language
        page.close()


def tab_to(page, target):
    expect(target).to_be_visible()
    for _ in range(80):
        if target.evaluate("one => one === document.activeElement"):
            return
        page.keyboard.press("Tab")
    pytest.fail("The keyboard does not reach it.")


def test_a_visitor_takes_the_tour_with_no_key_and_then_plays_by_keyboard(
    page, studio, talkative, monkeypatch
):
    monkeypatch.setenv("REHEARSE_MODE", "demo")
    studio.start(hosted=True)
    page.goto(studio.url)
    see(page, "role-play practice")
    for button, then in (
        ("Take the one-minute tour", "keeps making the same mistake"),
        ("Make a draft from these", "A sample draft"),
        ("Approve it", "It is approved"),
        ("See it played", "A sample conversation"),
        ("See the chart", "Level over time"),
    ):
        press(page, button)
        see(page, then)
    assert talkative.requests == []
    press(page, "Try it yourself")
    tab_to(page, page.get_by_role("textbox", name="Search"))
    page.keyboard.type("present sister\n")
    expect(page.locator("[class*=st-key-card_]")).to_have_count(1)
    tab_to(page, page.locator(".st-key-card_sample_present").get_by_role("button"))
    page.keyboard.press("Enter")
    tab_to(page, box(page))
    page.keyboard.type("It is for my sister.\n")
    expect(replies(page)).to_have_count(2)
    tab_to(page, page.get_by_role("button", name="Finish and see my report"))
    page.keyboard.press("Enter")
    see(page, "You met 1 of 4 goals")
