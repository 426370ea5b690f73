"""Drives a report's page in real Chromium, as a listener would."""

import mimetypes
import shutil
from urllib.parse import unquote

import pytest
from playwright.sync_api import sync_playwright

TIMEOUT_MILLISECONDS = 15_000

# These scripts click inside the page, since hundreds of clicks from outside would take a minute.
SHOW_MORE = """
  for (const more of document.querySelectorAll(".more")) {
    while (more.checkVisibility()) more.click();
  }
"""
REVEAL_ALL = f"""() => {{
  for (const closed of document.querySelectorAll(".group:not([open]) > summary")) closed.click();
  {SHOW_MORE}
}}"""
FOLLOW_LINKS = f"""(links) => links.map((link) => {{
  link.click();
  {SHOW_MORE}
  const visible = (selector) =>
    [...document.querySelectorAll(selector)]
      .filter((element) => element.checkVisibility())
      .map((element) => element.innerText);
  const column = link.closest("td").cellIndex;
  const style = column > 1 ? link.closest("table").rows[0].cells[column].innerText : null;
  const voice = link.closest("tr").cells[0].innerText;
  return [voice, style, visible("summary strong"), visible("article h3")];
}})"""

# Scrolls to each player in turn, and starts it. Returns how each one fared.
PLAY_ALL = """async (players) => {
  const outcomes = [];
  for (const audio of players) {
    audio.scrollIntoView();
    const outcome = new Promise((resolve) => {
      audio.addEventListener("playing", () => resolve(audio.duration > 0 ? "plays" : "is empty"));
      audio.addEventListener("error", () => resolve("has an error"));
      setTimeout(() => resolve("is dead"), 10000);
    });
    audio.play().catch(() => {});
    outcomes.push(audio.error ? "has an error" : await outcome);
  }
  return outcomes;
}"""


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium") or shutil.which("google-chrome")):
        pytest.skip("no chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-quic"])


@pytest.fixture
def page(browser):
    page, errors = browser.new_page(), []
    page.set_default_timeout(TIMEOUT_MILLISECONDS)
    page.on("pageerror", errors.append)
    yield page
    page.close()
    assert not errors


@pytest.fixture
def addresses(serve):
    """Gives the address of a folder's page on disk, and on a server without range requests."""

    def addresses(folder):
        def answer(call):
            if not (path := folder / unquote(call.path[1:])).is_file():
                return 404, b""
            return 200, path.read_bytes(), {"Content-Type": mimetypes.guess_type(path)[0]}

        return [(folder / "index.html").as_uri(), serve(answer).url + "/index.html"]

    return addresses


def reveal_all(page):
    page.evaluate(REVEAL_ALL)


def play_all(page):
    """Plays every player that the page has or can reveal, and returns their number."""
    reveal_all(page)
    outcomes = page.locator("audio:visible").evaluate_all(PLAY_ALL)
    assert outcomes == ["plays"] * len(outcomes)
    assert not page.locator(".unplayable").count()
    return len(outcomes)


def follow_grid(page):
    """Clicks every verdict and cell. Returns the titles that each shows, by voice and style."""
    views = page.locator("#grid tbody a").evaluate_all(FOLLOW_LINKS)
    assert len(views) == page.locator("#grid tbody .badge").count()
    assert all(set(voices) == {voice} for voice, _, voices, _ in views)
    return {(voice, style): set(titles) for voice, style, _, titles in views}


def play_span(page, button):
    """Presses a span's button from the keyboard, and returns the stretch that is heard."""
    button.focus()
    page.keyboard.press("Enter")
    audio = button.locator("xpath=ancestor::article//audio").first.element_handle()
    page.wait_for_function("audio => audio.played.length && audio.paused", arg=audio)
    return audio.evaluate("audio => [audio.played.start(0), audio.played.end(0)]")


def grid(page):
    """Returns the words of each voice's verdict and cells, without their signs."""
    return {
        row.locator("th").inner_text(): [
            text.strip().partition(" ")[2] for text in row.locator("td").all_inner_texts()
        ]
        for row in page.locator("#grid tbody tr").all()
    }
