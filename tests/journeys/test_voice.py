"""Voice in a real browser, with a WAV file as Chromium's microphone."""

import re

import pytest
from playwright.sync_api import expect

from tests.journeys.steps import press, replies, see, start_the_shop
from tests.samples import SHOP
from tutor_core.language.words import sentences
from tutor_core.practice.events import Attempt
from tutor_core.practice.scene import all_lines
from tutor_core.settings import load_settings
from tutor_core.use_cases.workspace import Workspace

# Notes how long each clip lasts that the page really plays.
LISTENER = """
window.played = []
const play = HTMLMediaElement.prototype.play
HTMLMediaElement.prototype.play = function () {
  return play.call(this).then(() => window.played.push(this.duration))
}"""


@pytest.fixture
def page(microphone):
    microphone.add_init_script(LISTENER)
    return microphone


def record(page):
    page.get_by_test_id("stChatInputMicButton").click()
    expect(page.get_by_test_id("stChatInputApproveButton")).to_be_visible()
    page.wait_for_timeout(4000)  # The file plays in real time.
    page.get_by_test_id("stChatInputApproveButton").click()


def choose(page, label):
    press(page, "Voice")
    page.get_by_text(label, exact=True).click()
    page.keyboard.press("Escape")


def stored_lines():
    with Workspace(load_settings()) as workspace:
        return all_lines(*workspace.store.find(Attempt))


def hears(page, clips):
    page.wait_for_function("count => window.played.length >= count", arg=clips)


def test_a_recording_gets_a_transcript_a_reply_and_audio(page, studio, shop_file):
    studio.start()
    start_the_shop(page, studio)
    choose(page, "Listen only")
    hears(page, 3)  # The opener's three sentences.
    expect(page.get_by_text(SHOP["opener"])).to_have_count(0)

    record(page)
    expect(page.get_by_label("We heard this")).to_have_value(re.compile("long and blue"))
    expect(page.locator(".bubble.own")).to_have_count(0)
    page.get_by_label("We heard this").fill("My coat is long and green.")
    page.get_by_test_id("stForm").get_by_role("button", name="Send").click()
    expect(page.locator(".bubble.own")).to_contain_text("My coat is long and green.")
    expect(replies(page)).to_have_text([re.compile("The words are hidden")] * 2)
    hears(page, 3 + len(sentences(reply := stored_lines()[-1].text)))
    expect(page.get_by_text(reply)).to_have_count(0)
    assert min(page.evaluate("window.played")) > 0.3

    # It does not listen while a reply plays, and the file would not wait.
    page.wait_for_function("() => !window.rehearsePlayer.busy && window.rehearsePlayer.state !== 'playing'")
    choose(page, "Hands-free: just talk, and hear the reply")
    expect(replies(page)).to_have_count(3)
    choose(page, "Hands-free: just talk, and hear the reply")
    # Changing another control must not send the recording again.
    choose(page, "Read")
    expect(replies(page).first).to_contain_text(SHOP["opener"])
    expect(page.locator(".bubble.own")).to_have_text([re.compile("green"), re.compile("blue")])

    press(page, "Finish and see my report")
    see(page, "not about your accent")
    played = page.evaluate("window.played.length")
    page.get_by_role("button", name="Hear yourself").first.click()
    hears(page, played + 1)
    page.get_by_role("button", name="Listen and repeat").nth(-2).click()
    page.get_by_role("button", name="Record", exact=True).click()
    expect(page.get_by_role("button", name="Stop recording")).to_be_visible()
    page.wait_for_timeout(4000)
    press(page, "Stop recording")
    expect(page.locator(".word:not(.unclear)")).to_contain_text(["long"])
