"""The pages of a gate, a scan and a comparison, in real Chromium."""

import json
import shlex
import shutil
import subprocess
from dataclasses import replace
from pathlib import Path

import browsing
import numpy as np
import pytest
import soundfile
import yaml
from browsing import follow_grid, grid, play_all, play_span, reveal_all
from playwright.sync_api import expect
from speaker import damaged, say
from stand_in import StandIn

from harness.checks.judge import finding_of
from harness.cli import main
from harness.gate.results import Case, Result, Run, TakeRecord, VoiceRun
from harness.model.findings import Finding, Remark, Violation
from harness.model.measurements import Difference
from harness.reports import run_files
from harness.reports.html import sources

browser, page, addresses = browsing.browser, browsing.page, browsing.addresses

HOSTILE = "<script>document.title = 'broken into'</script>です。"
HELLO = "こんにちは。"
TWO_STYLES = {"styles": ["neutral", "joy"]}
TAIL = {"params": {"fault": "tail", "only": "hello"}}
CRASH = {"params": {"fault": "crash"}}
CLIP_SECONDS = 10
PASS = Finding("pass", "fine")


def open_report(page, folder):
    page.goto((Path(folder).absolute() / "index.html").as_uri())


def titles(style):
    return {f"{style} / hello", f"{style} / farewell"}


def write_run(folder, findings, script=HELLO, heard=HELLO):
    """Reports one voice, given the findings by check of each style and probe."""
    (folder / "audio").mkdir()
    samples, rate = say(HELLO)
    soundfile.write(folder / "audio/a.wav", np.resize(samples, CLIP_SECONDS * rate), rate)
    voice = VoiceRun()
    for (style, probe), checks in findings.items():
        take = TakeRecord(1, script, audio="audio/a.wav", heard=heard)
        voice.takes.setdefault(style, {})[probe] = (take,)
        for check, finding in checks.items():
            case = Case(check, "a", style, probe)
            result = Result(case, finding, (finding,), measured=True)
            voice.results[f"voices.yaml::test_{check}[{case.name}]"] = result
    run_files.write(Run("today", "small", {"a": voice}), folder)


def violation(rule, span=None, **more):
    return Violation(rule, f"{rule} is broken", 2, 1, "s", "a limit", span, **more)


@pytest.fixture
def mishears(monkeypatch):
    """Makes the stand-in write こんばんは for こんにちは, with too little evidence to fail."""
    hear = StandIn._hear

    def mishear(self, utterance, full_window):
        hearing, alignment = hear(self, utterance, full_window)
        if hearing.text == HELLO:
            doubt = Difference("にち", "ばん", 0, 0, 1, 0.1, 0, 1, span=(0.3, 0.5))
            hearing = replace(hearing, text="こんばんは。", differences=(doubt,))
        return hearing, alignment

    monkeypatch.setattr(StandIn, "_hear", mishear)
    monkeypatch.setenv("VOICES_CACHE", "off")  # other tests have measured the same clips


def test_every_player_and_cell_of_a_gate(project, page, addresses):
    names = ["ナレーター #1", "flat & 100%", "crashed", "fine"]
    project.configure(dict.fromkeys(names, TWO_STYLES))
    project.record()
    flat = {"styles": {"neutral": None, "joy": {"params": {"acts": "neutral"}}}}
    tail = {"params": {"fault": "tail"}}
    faults = [TWO_STYLES | tail, flat, TWO_STYLES | CRASH, TWO_STYLES]
    project.configure(dict(zip(names, faults, strict=True)))
    project.gate()
    for address in addresses(project.path / "reports"):
        page.goto(address)
        expect(page.locator("h1")).to_have_text("1 of 4 voices may ship")
        assert play_all(page) == 3 * 4 + 2  # each take, and the flat style beside neutral
        reached = follow_grid(page)
        for name in names:
            assert reached[name, None] >= titles("neutral") | titles("joy")
            for style in ("neutral", "joy"):
                assert reached[name, style] - {f"{style}, as a whole"} == titles(style)
    assert grid(page) == {
        "ナレーター #1": ["FAIL", "trailing", "trailing"],
        "flat & 100%": ["FAIL", "no finding", "style"],
        "crashed": ["ERROR", "error", "error"],
        "fine": ["PASS", "pass", "pass"],
    }
    page.locator("#grid tr", has_text="crashed").locator("a").last.click()
    expect(page.locator("article:visible").first.locator(".statement")).to_have_count(1)
    expect(page.locator("article:visible").first).to_contain_text("out of cheese")

    page.get_by_role("button", name="Clear").click()
    expect(page.locator("#distances .plot", has_text="flat")).to_contain_text("✕ 0.00")
    expect(page.locator("#loudness .track")).to_have_count(3)
    page.get_by_label("Status").select_option("pass")
    expect(page.locator("summary:visible strong")).to_have_text(["fine"])


def test_every_player_and_cell_of_a_scan(project, page, addresses, mishears):
    lines = {"good": "気をつけて。", "noted": HELLO}
    rows = [
        f"{name}{n}.aiff\t{text}\tmei\t{name}" for name, text in lines.items() for n in range(3)
    ]
    rows += [f"bad{n}.wav\t{HELLO}\tmei\tbad" for n in range(3)]
    for row in rows:
        file, text, *_ = row.split("\t")
        soundfile.write(file, *(damaged(text, "tail") if "bad" in file else say(text)))
    rows += [f"gone.wav\t{HOSTILE}\t<b>'\"\tgood"]
    Path("list.tsv").write_text("\n".join(["file\ttext\tvoice\tstyle", *rows]), "utf-8")
    assert main(["scan", "list.tsv", "--device=cpu"]) == 1
    moved = (project.path / "reports/scan").rename(project.path / "elsewhere")
    for address in addresses(moved):
        page.goto(address)
        assert page.title() == "6 of 10 clips pass"
        assert play_all(page) == 9
        expect(page.locator("article", has_text="gone.wav").locator("dd").first).to_have_text(
            HOSTILE
        )
        for status in ("fail", "remark"):
            group = page.locator(f".group[data-status={status}]")
            expect(group.locator(".statement.remark")).to_contain_text(["forgiven"] * 3)
            expect(group.locator("mark")).to_have_text(["にち", "ばん"] * 3)
        page.reload()
        assert play_span(page, page.get_by_role("button", name="the defect").last)[0] > 1
        reached = follow_grid(page)
        assert reached["<b>'\"", "good"] == {"gone.wav"}
        assert len(reached["mei", None]) == 9
        assert reached["mei", "good"] == {f"good{n}.aiff" for n in range(3)}
        assert reached["mei", "noted"] == {f"noted{n}.aiff" for n in range(3)}
    command = shlex.split(page.locator(".rerun").last.inner_text())
    assert main([*command[1:], "--device=cpu"]) == 1
    open_report(page, "reports/rerun")
    assert page.title() == "0 of 1 clip pass"


def test_clips_beyond_the_budget_play_from_the_corpus(project, page, monkeypatch):
    monkeypatch.setattr(sources, "MAX_COPIED_BYTES", 1)
    for name in ("あ #1", "あ #2", "あ #3"):
        soundfile.write(f"{name}.wav", *say(HELLO))
    Path("list.tsv").write_text("file\ttext\n" + "".join(f"あ #{n}.wav\t{HELLO}\n" for n in "123"))
    assert main(["scan", "list.tsv", "--device=cpu"]) == 0
    assert len(list(Path("reports/scan/clips").iterdir())) == 1
    open_report(page, "reports/scan")
    assert play_all(page) == 3
    open_report(page, Path("reports/scan").rename("elsewhere"))
    reveal_all(page)
    expect(page.locator(".unplayable").last).to_contain_text("cannot find or play ../../あ #3.wav")


def test_every_player_and_cell_of_a_comparison(project, page, addresses):
    project.pytester.makepyfile(
        test_own="""
        import os

        def test_polite(voice, style):
            assert not (os.environ.get("RUDE") and (voice.name, style) == ("rude", "joy"))
        """
    )
    joy_tail = {"styles": {"neutral": None, "joy": TAIL}}
    voices = dict.fromkeys(["ill", "cured", "still ill", "crashed", "rude", "shrunk"], TWO_STYLES)
    project.configure(voices | {"cured": joy_tail, "still ill": joy_tail})
    project.gate("--voices-report=old")
    changed = {"ill": joy_tail, "still ill": joy_tail, "crashed": TWO_STYLES | CRASH}
    project.configure(voices | changed | {"shrunk": {}, "new": {}})
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("RUDE", "1")
        project.gate("--voices-report=new")
    assert main(["compare", "old", "new", "--report=new"]) == 2
    assert main(["compare", "old", "new"]) == 1
    for address in addresses(project.path / "reports/compare"):
        page.goto(address)
        expect(page.locator("h1")).to_have_text("4 of 7 voices got worse")
        assert play_all(page) == 20
        for (voice, style), reached in follow_grid(page).items():
            assert any(title.startswith(style or "") for title in reached), (voice, style)
    assert grid(page) == {
        "ill": ["WORSE", "same", "worse"],
        "cured": ["BETTER", "same", "better"],
        "still ill": ["WITHIN NOISE", "same", "defects"],
        "crashed": ["WORSE", "error", "error"],
        "rude": ["WORSE", "same", "worse"],
        "shrunk": ["WORSE", "same", "missing"],
        "new": ["INCOMPLETE", "incomplete", ""],
    }
    page.goto(address)
    reveal_all(page)
    expect(page.locator(".group[data-status=error] summary")).to_contain_text("out of cheese")
    expect(page.locator(".group[data-voice=rude] .output")).to_contain_text("assert not")
    worse = page.locator(".group[data-voice=ill][data-status=worse]")
    expect(worse.locator("h4")).to_have_text(["B", "A"])
    assert play_span(page, worse.locator("[data-start]"))[0] > 1


def test_a_style_that_was_not_measured_whole_is_neither_green_nor_the_same(project, page):
    project.configure({"a": {}})
    project.gate("--voices-report=whole")
    project.gate("--voices-report=part", "-k", "trailing")
    open_report(page, "part")
    assert grid(page) == {"a": ["INCOMPLETE", "incomplete"]}
    expect(page.locator("[data-status=pass]")).to_have_count(0)
    assert follow_grid(page)["a", "neutral"] == titles("neutral")
    project.configure({"a": CRASH})
    project.gate("--voices-report=crashed")
    for a, b in [("whole", "part"), ("part", "whole"), ("crashed", "whole")]:
        main(["compare", a, b])
        open_report(page, "reports/compare")
        assert grid(page)["a"][1] in ("incomplete", "worse")
        expect(page.locator("[data-status='within noise']")).to_have_count(0)


def test_a_comparison_shows_the_findings_of_results_without_violations(project, page):
    project.write("probes.yaml", [{"id": "hello", "text": HELLO}])
    project.configure({"a": {}})
    project.gate("--voices-report=old")
    project.configure({"a": TAIL})
    project.gate("--voices-report=new")
    stored = shutil.copy(Path(__file__).with_name("results-0.2.0.json"), "new/results.json")
    results = json.loads(Path(stored).read_bytes())["voices"]["a"]["results"]
    finding = results["voices.yaml::test_trailing[a-neutral-hello]"]["finding"]
    assert main(["compare", "old", "new"]) == 1
    open_report(page, "reports/compare")
    entry = page.locator("article", has_text=finding["message"])
    expect(entry.locator(".excess")).to_have_text(
        f"measured {finding['value']:g}, allowed 0 s; set by {finding['origin']}"
    )
    expect(entry.locator(".span.fault")).to_have_count(1)
    start, _ = play_span(page, entry.locator("[data-start]"))
    assert start == pytest.approx(finding["span"][0] - 0.05, abs=0.01)


def test_a_run_that_records_or_is_held_does_not_read_as_fit_to_ship(project, page):
    project.configure({"a": {}})
    project.record()
    open_report(page, "reports")
    expect(page.locator("h1")).to_contain_text("none may ship")
    assert grid(page) == {"a": ["RECORDED", "recorded"]}
    assert len(follow_grid(page)["a", "neutral"]) == 6  # three takes of each probe
    assert "pass" not in page.locator("main").inner_text().lower()

    project.pytester.makepyfile(test_broken="import nothing_of_the_kind")
    project.gate("--continue-on-collection-errors")
    open_report(page, "reports")
    expect(page.locator(".note")).to_contain_text("test_broken.py could not be collected")
    expect(page.locator("[data-status=pass]")).to_have_count(0)


def test_the_waiver_works_when_pasted_and_its_reason_is_shown(project, page):
    project.configure({"a": {}})
    project.record()
    project.configure({"a": TAIL})
    project.gate()
    open_report(page, "reports")
    expect(page.locator(".excess")).to_contain_text("allowed none; set by trailing.max_seconds")
    pasted = yaml.safe_load(page.locator(".waiver").inner_text())
    project.configure({"a": TAIL | {"waivers": [w | {"reason": "<i>known"} for w in pasted]}})
    project.gate()
    assert project.passed() == ["a"]
    page.reload()
    expect(page.locator(".statement.waived")).to_contain_text("waived <i>known")
    expect(page.locator(".span.waived")).to_have_count(1)
    expect(page.locator(".waiver")).to_have_count(0)


def test_each_rerun_command_runs_its_own_clip_when_pasted_into_a_shell(project, page):
    styles = ["calm and slow", "not", "not  (really) or", "喜び・大\u3000ゆっくり", "it's"]
    failing = {style: {"params": TAIL["params"] | {"acts": "joy"}} for style in styles}
    project.pytester.makepyfile(
        any_style="""
        import speaker

        class Speaker(speaker.Speaker):
            def __init__(self, folder):
                super().__init__(folder, styles=None)
        """
    )
    voice = {"target": "any_style.py:Speaker", "styles": {"neutral": None} | failing}
    project.configure({"-ナレーター": voice})
    project.gate()
    open_report(page, "reports")
    reveal_all(page)
    commands = page.locator(".group", has_text="trailing in").locator(".rerun").all_inner_texts()
    for style, command in zip(styles, commands, strict=True):
        shell = subprocess.run(f"printf '%s\\0' {command}", shell=True, capture_output=True)
        program, *arguments = shell.stdout.decode().split("\0")[:-1]
        assert program == "pytest"
        assert project.pytester.runpytest_inprocess(*arguments).ret == 1
        results = project.results("reports/rerun")["voices"]["-ナレーター"]["results"].values()
        assert {(r["case"]["style"], r["case"]["probe"]) for r in results} == {(style, "hello")}
    assert len(project.results()["voices"]["-ナレーター"]["takes"]) == 6


def test_each_span_is_marked_and_played_and_then_the_whole_clip(tmp_path, page, addresses):
    spans = [(0.2, 0.3), (0.7, 0.8)]
    found = finding_of(
        [violation("integrity.stall", spans[0]), violation("integrity.cut", spans[1])]
    )
    write_run(tmp_path, {("neutral", "p"): {"integrity": found}})
    for address in addresses(tmp_path):
        for index, (start, end) in enumerate(spans):
            page.goto(address)
            expect(page.locator(".span")).to_have_text(["integrity.stall", "integrity.cut"])
            heard = play_span(page, page.locator("[data-start]").nth(index))
            assert heard[0] == pytest.approx(start - 0.05, abs=0.01)
            assert end <= heard[1] < CLIP_SECONDS / 2
        audio = page.locator("audio").element_handle()
        page.wait_for_function("audio => audio.currentTime === 0", arg=audio)
        audio.evaluate("audio => audio.playbackRate = 16")
        audio.press("Space")
        page.wait_for_function("audio => audio.ended", arg=audio)
        assert audio.evaluate("audio => [audio.played.length, audio.played.start(0)]") == [1, 0]

        page.reload()
        page.locator(".wave").click()
        audio = page.locator("audio").element_handle()
        page.wait_for_function("audio => audio.played.length", arg=audio)
        share = audio.evaluate("audio => audio.played.start(0) / audio.duration")
        assert share == pytest.approx(0.5, abs=0.02)


def test_only_the_words_of_a_violation_are_marked_as_faults(tmp_path, page):
    remark = Remark("worth a listen", (0.1, 0.2), (("明日", "あと"),))
    doubted = Finding("pass", "heard", remarks=(remark,))
    skipped = finding_of([violation("transcript.missing", words=(("また", ""),))])
    findings = {
        ("neutral", "tail"): {
            "transcript": PASS,
            "trailing": finding_of([violation("t.s", (0, 1))]),
        },
        ("neutral", "skip"): {"transcript": skipped, "pronunciation": doubted},
        ("neutral", "doubt"): {"transcript": PASS, "pronunciation": doubted},
    }
    write_run(tmp_path, findings, "お客さま、また明日。", "お客様、あと。")
    open_report(page, tmp_path)
    for probe, faults, remarks in [("tail", [], 0), ("skip", ["また"], 1), ("doubt", [], 1)]:
        entry = page.locator("article:visible", has_text=f"neutral / {probe}")
        assert entry.locator("del, ins").all_inner_texts() == faults
        assert entry.locator("mark").all_inner_texts() == ["明日", "あと"] * remarks
        assert entry.locator(".statement.remark", has_text="worth a listen").count() == remarks
    assert play_span(page, entry.locator("[data-start]"))[0] == pytest.approx(0.05, abs=0.01)


def test_the_filter_is_in_the_address_and_the_counts_follow_it(tmp_path, page):
    red = {check: finding_of([violation(f"{check}.rule")]) for check in ("trailing", "loudness")}
    counts = {"neutral": 60, "joy & 喜び": 5}
    write_run(tmp_path, {(s, f"p{n}"): red for s in counts for n in range(counts[s])})
    open_report(page, tmp_path)
    more, count = page.locator(".more"), page.locator("output")
    expect(page.locator("summary")).to_contain_text("trailing, loudness in 65 of 65 clips")
    expect(page.locator("audio")).to_have_count(2)
    expect(more).to_have_text("Show 50 more of 63")

    for key in ("Tab", "Tab", "Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("select[name=style]")).to_have_value("joy & 喜び")
    expect(more).to_have_text("Show 3 more")
    more.click()
    expect(page.locator("article:visible")).to_have_count(5)
    shared = page.url
    page.locator("select[name=style]").select_option("neutral")
    expect(count).to_have_text("60 of 65 entries")
    page.reload()
    expect(count).to_have_text("60 of 65 entries")
    page.go_back()
    expect(count).to_have_text("5 of 65 entries")
    page.go_back()
    expect(count).to_have_text("65 of 65 entries")
    page.goto("about:blank")
    page.goto(shared)
    expect(more).to_have_text("Show 3 more")
    page.get_by_role("button", name="Clear").click()
    expect(count).to_have_text("65 of 65 entries")
