"""index.html in real Chromium."""

import mimetypes
import shlex
import shutil
from urllib.parse import unquote

import pytest
import soundfile
from playwright.sync_api import expect, sync_playwright
from speaker import damaged, say

from harness.cli import main
from harness.gate.results import Case, Result, Run, TakeRecord, VoiceRun
from harness.model.findings import Finding
from harness.reports import run_files
from harness.reports.html.geometry import marked

CLIP_CHECKS = ("transcript", "trailing", "elongation", "integrity", "loudness")
HOSTILE = "<script>document.title = 'broken into'</script>です。"


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium") or shutil.which("google-chrome")):
        pytest.skip("no chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-quic"])


@pytest.fixture
def page(browser):
    page, errors = browser.new_page(), []
    page.on("pageerror", errors.append)
    yield page
    page.close()
    assert not errors


def played(page, button):
    """The stretch of audio that a press of Enter plays."""
    button.focus()
    page.keyboard.press("Enter")
    audio = button.locator("../audio").element_handle()
    page.wait_for_function("audio => audio.played.length && audio.paused", arg=audio)
    return audio.evaluate("audio => [audio.played.start(0), audio.played.end(0)]")


def test_from_the_grid_to_the_defect_by_keyboard(project, page, serve):
    styles = {"neutral": None, "joy": None}
    project.configure({"ナレーター #1": {"styles": styles}, "flat": {"styles": styles}, "fine": {}})
    project.record()
    tail = styles | {"joy": {"params": {"fault": "tail", "only": "farewell"}}}
    flat = styles | {"joy": {"params": {"acts": "neutral"}}}
    project.configure({"ナレーター #1": {"styles": tail}, "flat": {"styles": flat}, "fine": {}})
    project.gate()
    page.goto((project.path / "reports/index.html").as_uri())
    expect(page.locator("h1")).to_have_text("1 of 3 voices may ship")
    expect(page.locator("#grid tbody tr").first).to_contain_text("✕ FAIL ✓ pass ✕ trailing")
    expect(page.locator(".group:visible")).to_have_count(2)
    expect(page.locator("#distances .plot").last).to_contain_text("✕ 0.00")
    expect(page.locator("#loudness .track")).to_have_count(3)

    for key in ("Tab", "Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(item := page.locator("article:visible")).to_have_count(1)
    expect(item).to_contain_text('allowed none; set by trailing.max_seconds, profile "business"')
    expect(item.locator(".wave")).to_contain_text("script ends")
    results = project.results()["voices"]["ナレーター #1"]["results"].values()
    (span,) = (r["finding"]["span"] for r in results if r["finding"]["status"] == "fail")
    start, end = played(page, item.get_by_role("button"))
    assert start == pytest.approx(span[0] - 0.05, abs=0.01)
    assert end >= span[1] - 0.01

    project.pytester.runpytest_inprocess(*shlex.split(item.locator("code").inner_text())[1:])
    assert project.verdicts("reports/rerun") == {"ナレーター #1": "fail"}
    assert len(project.results()["voices"]) == 3

    page.get_by_role("button", name="Clear").click()
    page.get_by_label("Check").select_option("style")
    expect(page.locator("article:visible h4")).to_have_text(["joy", "neutral"])
    page.get_by_role("button", name="Clear").click()
    page.get_by_label("Status").select_option("pass")
    expect(page.locator(".group:visible")).to_have_count(3)

    def without_ranges(call):
        path = project.path / unquote(call.path[1:])
        return 200, path.read_bytes(), {"Content-Type": mimetypes.guess_type(path)[0]}

    page.goto(serve(without_ranges).url + "/reports/index.html")
    assert played(page, page.locator("[data-start]"))[0] == pytest.approx(start, abs=0.01)


def test_a_scans_page_travels_and_keeps_text_as_text(tmp_path, recognizer, page, monkeypatch):
    monkeypatch.chdir(tmp_path)
    soundfile.write("a.wav", *say("こんにちは。"), "FLOAT")
    soundfile.write("b.wav", *damaged("こんにちは。", "tail"), "FLOAT")
    rows = f"file\ttext\tvoice\na.wav\t{HOSTILE}\t<b>'\"\nb.wav\tこんにちは。\tmei\n"
    (tmp_path / "list.tsv").write_text(rows, "utf-8")
    assert main(["scan", "list.tsv", "--device=cpu"]) == 1
    page.goto((tmp_path / "reports/scan").rename(tmp_path / "elsewhere").as_uri() + "/index.html")
    assert page.title() == "0 of 2 clips pass"
    expect(page.locator("#grid tbody th")).to_have_text(["<b>'\"", "mei"])
    expect(page.locator("dd").first).to_have_text(HOSTILE)
    expect(page.locator("ins").first).to_contain_text("こんにち")
    assert played(page, page.locator("[data-start]").last)[0] > 1
    assert main([*shlex.split(page.locator("code").last.inner_text())[1:], "--device=cpu"]) == 1


def test_a_comparison_plays_both_runs(project, page):
    project.configure({"a": {}})
    project.gate("--voices-report=old")
    project.configure({"a": {"params": {"fault": "tail", "only": "hello"}}})
    project.gate("--voices-report=new")
    assert main(["compare", "old", "new", "--report=new"]) == 2
    assert main(["compare", "old", "new"]) == 1
    page.goto((project.path / "reports/compare/index.html").as_uri())
    expect(page.locator("h1")).to_have_text("1 of 1 voice got worse")
    expect(page.locator("article h4")).to_have_text(["B", "A"])
    assert played(page, page.locator("[data-start]"))[0] > 1


def test_a_style_that_was_measured_in_part_is_not_green(project, page):
    project.configure({"a": {}})
    project.gate("--voices-report=old")
    project.gate("--voices-report=new", "-k", "trailing")
    assert main(["compare", "old", "new"]) == 1
    for folder in ("new", "reports/compare"):
        page.goto((project.path / folder / "index.html").as_uri())
        expect(page.locator("#grid td").last).to_have_text("? incomplete")
        expect(page.locator("[data-status=pass]")).to_have_count(0)


def test_a_broken_voice_is_one_finding_and_864_clips_make_few_players(tmp_path, page):
    (tmp_path / "audio").mkdir()
    soundfile.write(tmp_path / "audio/a.wav", *say("こんにちは。"))
    take, voices = TakeRecord(1, "こんにちは。", audio="audio/a.wav"), {}
    for name in map(str, range(12)):
        takes = {f"s{style}": {f"p{n}": (take,) for n in range(6)} for style in range(12)}
        cases = [Case(c, name, s, p) for s in takes for p in takes[s] for c in CLIP_CHECKS]
        results = {str(c): Result(c, Finding("fail", "silent"), measured=True) for c in cases}
        voices[name] = VoiceRun(results, takes)
    run_files.write(Run("today", "small", voices), tmp_path)
    page.goto((tmp_path / "index.html").as_uri())
    expect(page.locator(".group")).to_have_count(12)
    expect(page.locator("summary").first).to_contain_text("in 72 of 72 clips")
    expect(page.locator("audio")).to_have_count(24)
    page.get_by_role("button", name="Show 70 more").first.click()
    expect(page.locator(".group").first.locator("article:visible")).to_have_count(72)


@pytest.mark.parametrize(
    ("script", "heard", "lost", "added"),
    [
        ("窓を開けて。", "窓を閉めて", ["開け"], ["閉め"]),
        ("Open the door.", "open, the doors now", ["door"], ["doors", "now"]),
    ],
)
def test_the_difference_is_marked(script, heard, lost, added):
    sides = marked(script, heard)
    assert ["".join(piece for piece, _ in side) for side in sides] == [script, heard]
    assert [[piece for piece, differs in side if differs] for side in sides] == [lost, added]
