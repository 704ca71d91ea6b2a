import json
import re
import threading

from playwright.sync_api import expect

from tests.journeys.steps import go, press, replies, say, send, start_the_shop
from tests.loopback import Stream
from tests.samples import DESCRIBED, HAPPENED, LONG_LINES, SHOP, TRICKY, sketch


def test_the_whole_loop_from_a_draft_to_the_draft_for_its_weak_point(page, studio, talkative, home):
    friend = ["Say what your sister needs", "Ask about the cost of delivery"]
    talkative.always("drafter", sketch())
    studio.start()
    page.goto(studio.url)
    go(page, "Author")
    page.get_by_label("Topic (optional)").fill("A dry cleaner")
    press(page, "Write the draft")
    press(page, "Review")
    assert (home / "generated/the_wrong_coat.json").exists()
    press(page, "Approve")
    press(page, "Practise it now")
    assert (home / "scenarios/the_wrong_coat.json").exists()

    expect(page.get_by_text("Your goals")).to_be_visible()
    for line in LONG_LINES:
        say(page, line)
    expect(page.get_by_role("img", name="Done")).to_have_count(2)
    expect(page.get_by_text("You have said enough for a level.")).to_be_visible()
    press(page, "Finish and see my report")
    expect(page.locator("del")).to_have_text(["has", "has"])  # As a key fix, and in its line.
    expect(page.get_by_text("The five scores")).to_be_visible()

    press(page, "See my progress")
    point = page.get_by_test_id("stPlotlyChart").first.locator(".scatterlayer .point")
    expect(point).to_have_count(1)
    point.click(force=True)
    expect(page).to_have_url(re.compile(r"/report\?attempt="))

    talkative.always("drafter", sketch(title="A dress for my sister", objectives=friend))
    go(page, "Progress")
    press(page, "Draft a scenario for these")
    press(page, "Review")
    expect(page.locator("del:visible")).to_have_text("has")
    page.get_by_role("tab", name="Edit").click()
    page.get_by_label("First line", exact=True).fill("Good morning. What does your sister need?")
    page.keyboard.press("Enter")
    page.get_by_role("tab", name="History").click()
    expect(page.get_by_role("button", name="Go back to before this")).to_have_count(1)
    go(page, "Review")
    press(page, "Review")
    page.get_by_role("tab", name="Test-play").click()
    press(page, "Play it myself")
    say(page, "My sister needs a clean dress for a party.")
    page.get_by_label("Note", exact=True).fill("It is meant to be like the first one.")
    press(page, "Approve")
    press(page, "Practise it now")
    expect(page.get_by_text("Turns left")).to_be_visible()
    expect(replies(page)).to_contain_text("What does your sister need?")
    assert len(list((home / "data/reports").rglob("*.json"))) == 1


def test_an_attempt_goes_on_through_clicks_a_reload_and_a_restart(page, studio, talkative, shop_file):
    shop_file.write_text(json.dumps(SHOP | {"max_turns": 20}))
    release = threading.Event()
    talkative.script("actor", Stream(["Oh no. That", release, " is bad luck."]))
    studio.start(hosted=True)
    start_the_shop(page, studio)

    send(page, HAPPENED)
    expect(page.locator(".bubble.waiting")).to_contain_text("Oh no.")
    press(page, "Hint")
    expect(page.get_by_text("Try this next")).to_be_visible()
    send(page, "I need it for work tomorrow.")
    release.set()
    expect(replies(page)).to_have_count(3)
    expect(replies(page).nth(1)).to_contain_text("Oh no. That is bad luck.")
    say(page, DESCRIBED)

    page.reload()
    expect(replies(page)).to_have_count(4)
    for line in ("My ticket is number four.", "The coat is quite new.", "I can wait here in the shop."):
        say(page, line)
    before = page.locator(".bubble").all_inner_texts()
    studio.kill()
    studio.start()
    page.reload()
    expect(replies(page)).to_have_count(7)
    assert page.locator(".bubble").all_inner_texts() == before
    page.goto(studio.url)
    press(page, "Go on")
    expect(replies(page)).to_have_count(7)


def test_text_is_shown_as_typed_and_pinyin_enter_sends_nothing(page, studio, shop_file):
    shop_file.write_text(json.dumps(SHOP | {"title": TRICKY}))
    studio.start()
    page.goto(f"{studio.url}/settings")
    page.get_by_label("Name").fill(TRICKY)
    press(page, "Save")
    expect(page.get_by_text("Saved.")).to_be_visible()
    page.goto(f"{studio.url}/author?start=Weak+points")
    expect(page.get_by_text(TRICKY).first).to_be_attached()

    start_the_shop(page, studio)
    expect(page.get_by_role("heading", level=1)).to_have_text(TRICKY)
    page.get_by_placeholder("Write your reply in English").focus()
    keyboard = page.context.new_cdp_session(page)
    keyboard.send("Input.imeSetComposition", {"text": "nihao", "selectionStart": 5, "selectionEnd": 5})
    keyboard.send(
        "Input.dispatchKeyEvent",
        {"type": "rawKeyDown", "key": "Enter", "code": "Enter", "windowsVirtualKeyCode": 229},
    )
    keyboard.send("Input.insertText", {"text": "你好"})
    expect(page.get_by_placeholder("Write your reply in English")).to_have_value("你好")
    say(page, TRICKY)
    expect(page.locator(".bubble.own")).to_have_count(1)
    press(page, "Finish and see my report")
    expect(page.get_by_text("Lines", exact=True)).to_be_visible()
    expect(page.get_by_role("heading", level=1)).to_have_text(TRICKY)


def test_a_deep_link_through_a_proxy_is_refused_after_a_restart(browser, studio):
    studio.start()
    context = browser.new_context(extra_http_headers={"X-Forwarded-For": "127.0.0.1"})
    page = context.new_page()
    page.goto(f"{studio.url}/settings")
    expect(page.get_by_role("alert").filter(has_text="REHEARSE_MODE")).to_be_visible()
    expect(page.get_by_text("Your data")).to_have_count(0)
    context.close()
