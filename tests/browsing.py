"""Drives a report's page in real Chromium, as a listener would."""

import mimetypes
import shutil
from urllib.parse import unquote

import pytest
from playwright.sync_api import sync_playwright

TIMEOUT_MILLISECONDS = 15_000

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


@pytest.fixture(scope="session")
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
    while (closed := page.locator(".group:not([open]):visible > summary")).count():
        closed.first.click()
    while (more := page.locator(".more:visible")).count():
        more.first.click()


def play_all(page):
    """Plays every player that the page has or can reveal, and returns their number."""
    reveal_all(page)
    outcomes = page.locator("audio:visible").evaluate_all(PLAY_ALL)
    assert outcomes == ["plays"] * len(outcomes)
    assert not page.locator(".unplayable").count()
    return len(outcomes)


def follow_grid(page):
    """Clicks every verdict and cell. Returns the titles that each shows, by voice and style."""
    styles, found = page.locator("#grid thead th").all_inner_texts()[2:], {}
    for row in page.locator("#grid tbody tr").all():
        voice = row.locator("th").inner_text()
        for style, cell in zip([None, *styles], row.locator("td").all(), strict=True):
            if cell.inner_text() != "–":
                cell.locator("a").click()
                while (more := page.locator(".more:visible")).count():
                    more.first.click()
                assert set(page.locator("summary:visible strong").all_inner_texts()) == {voice}
                found[voice, style] = set(page.locator("article:visible h3").all_inner_texts())
    return found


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
