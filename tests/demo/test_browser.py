"""The web demo in Chromium."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from pbem_engine.record import Record
from tests.demo.running import web_demo

_QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-sync"]


@pytest.fixture
def page():
    names = ("chromium", "chromium-browser", "google-chrome")
    if not (program := next(filter(None, map(shutil.which, names)), None)):
        pytest.skip("Chromium is not installed: apt-get install --no-install-recommends chromium")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=_QUIET)
        yield browser.new_page(viewport={"width": 360, "height": 740})
        browser.close()


def send(page):
    """Returns the kind of the mail that is shown next."""
    before = page.url
    page.get_by_role("button", name="Send").click()
    page.wait_for_url(lambda url: url.partition("#")[0] != before.partition("#")[0])
    return page.locator("main").get_attribute("data-kind")


@pytest.mark.slow
def test_a_game_is_played_through_the_page(page):
    complaints = []
    page.on("pageerror", lambda error: complaints.append(error))
    page.on("console", lambda line: "Content Security" in line.text and complaints.append(line))
    box, mail = page.get_by_role("textbox"), page.frame_locator("iframe")
    with web_demo("--no-browser", "--seed", 1) as (_, url):
        page.goto(url)
        box.fill("rules")
        send(page)
        page.get_by_role("link", name="Plain text").click()
        expect(page.locator("pre")).to_contain_text("~ Atalanta ~")
        page.get_by_role("link", name="Inbox").click()
        page.locator("nav li a").nth(1).click()

        for _ in range(60):
            mail.locator("a[target=_top]").first.click()
            expect(box).not_to_have_value("")
            kind = send(page)
            assert kind != "error"
            if kind == "final":
                break
        assert mail.locator("img").first.evaluate("img => img.decode().then(() => img.width)")
        with page.expect_download() as download:
            page.get_by_role("link", name=".json").click()
        assert Record.loads(download.value.path().read_text("utf-8")).replay().over
    assert not complaints
