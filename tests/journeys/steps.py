"""What a person does in the browser."""

from playwright.sync_api import expect


def press(page, name):
    page.get_by_role("button", name=name).click()


def fill(page, label, text):
    page.get_by_label(label, exact=True).fill(text)


def see(page, text):
    expect(page.get_by_text(text).first).to_be_visible()


def tab(page, name):
    page.get_by_role("tab", name=name).click()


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


def box(page):
    return page.get_by_test_id("stChatInputTextArea")


def send(page, text):
    box(page).fill(text)
    box(page).press("Enter")
    expect(page.locator(".bubble.own").last).to_contain_text(text)


def replies(page):
    return page.locator(".bubble:not(.own):not(.waiting):visible")


def say(page, text):
    expect(replies(page).first).to_be_visible()
    before = replies(page).count()
    send(page, text)
    expect(replies(page)).to_have_count(before + 1)


def start_the_shop(page, studio):
    page.goto(f"{studio.url}/practice")
    page.locator(".st-key-card_wet_coat").get_by_role("button").click()
    expect(page.get_by_text("Your goals")).to_be_visible()
