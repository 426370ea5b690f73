from pathlib import Path

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from harness.checks.statistics import recorded_summaries
from harness.config.probes import load_probes
from harness.config.voices import load_config
from harness.gate.baselines import load_baseline
from harness.support.errors import VoicesError
from harness.support.files import file_name, read_text

ROOT = Path(__file__).parent.parent
VOICE = "voices:\n  a:\n    engine: openjtalk\n    language: ja\n    probes: probes.yaml\n"


def load(folder, config=VOICE, probes="- こんにちは。\n", encoding="utf-8"):
    (folder / "voices.yaml").write_bytes(config.encode(encoding))
    (folder / "probes.yaml").write_bytes(probes.encode(encoding))
    return load_config(folder / "voices.yaml")


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ("", "voices.yaml:1: must be a mapping"),
        ("voices: {}", "voices.yaml:1: voices: "),
        ("voices: [\n", "not valid YAML"),
        (VOICE + "    sped: 2", "voices.yaml:6: voices.a.sped: unknown key; did you mean 'speed'?"),
        (VOICE + "    speed: fast", "voices.yaml:6: voices.a.speed: "),
        (
            VOICE + "    language: en",
            "voices.yaml:6: not valid YAML: the key 'language' appears twice",
        ),
        (
            VOICE + "    limits: {trailing: {level: 1}}",
            "voices.a.limits.trailing.level: unknown key",
        ),
        (VOICE + "    styles: {joy: {pitch: 1}}", "voices.a.styles.joy.pitch: unknown key"),
        (VOICE + "    styles: [joy, sad]", "styles are measured from neutral"),
        (VOICE + "    styles: [neutral, Neutral]", "repeats, ignoring case"),
        (VOICE + "    waivers: [{rule: style.pace, up_to: 9}]", "reason: this key is required"),
        (
            VOICE + "    waivers: [{rule: style.pace, up_to: 9, reason: r, style: x}]",
            "no style 'x'",
        ),
        (
            VOICE.replace("openjtalk", "pipr"),
            "voices.yaml:3: voices.a.engine: unknown engine 'pipr'",
        ),
        (VOICE.replace(": ja", ": klingon"), "voices.yaml:4: voices.a.language: Whisper knows no"),
        (VOICE.replace("probes.yaml", "gone.yaml"), "gone.yaml: cannot be read"),
        (VOICE.replace("engine: ", "engine："), "line 3 has full-width punctuation"),
        (VOICE.replace("language: ", "language:\u3000"), "line 4 has a tab or a full-width"),
        (VOICE + "\u3000\u3000speed: 2", "line 6 has a tab or a full-width"),
        (VOICE + "    styles: [neutral、joy]", "'neutral、joy' is read as one name"),
        (VOICE + '    corpus: "C:\\Users\\a.list"', "line 6 has a backslash in double quotes"),
        ("a: &a [*a, *a]", "expands to more than"),
        ("[" * 100 + "]" * 100, "nested more than"),
    ],
)
def test_a_bad_config_names_the_place_and_the_cause(tmp_path, config, message):
    with pytest.raises(VoicesError) as raised:
        load(tmp_path, config)
    assert message in str(raised.value)


@pytest.mark.parametrize(
    ("probes", "message"),
    [
        ("", "probes.yaml:1: no probes"),
        ("[]", "no probes"),
        ("- はい。\n- やった🎉", "probes.yaml:2: the probe 'やった🎉' has the emoji"),
        ("- 。。。", "has nothing to say"),
        ("- はい。\n- はい。", "appears twice"),
        ("- {id: a}", "text: this key is required"),
        ("- Note: this", "quote a sentence"),
        ("- text：はい。", "probes.yaml:1: a key needs ': ' after it"),
    ],
)
def test_a_bad_probe_is_refused_with_the_reason(tmp_path, probes, message):
    with pytest.raises(VoicesError, match=message):
        load(tmp_path, probes=probes)


def test_probes_are_read_as_typed(tmp_path):
    config = load(tmp_path, probes="- no\n- 3:30\n-\n- 1.10\n- 007\n- 12\n- はい、そうです。")
    texts = [probe.text for probe in config.voices["a"].probes]
    assert texts == ["no", "3:30", "1.10", "007", "12", "はい、そうです。"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp932"])
def test_files_saved_on_windows(tmp_path, encoding):
    config = VOICE.replace("probes.yaml", ".\\probes.yaml").replace("\n", "\r\n")
    loaded = load(tmp_path, config, "- 表示を確認①。\r\n", encoding)
    assert loaded.voices["a"].probes[0].text == "表示を確認①。"


@example("〜層")
@example("Nuë Môrô-Roçbébé")
@given(st.text(st.characters(min_codepoint=32, max_codepoint=0x9FFF), min_size=1))
def test_utf_8_is_never_taken_for_shift_jis(tmp_path_factory, text):
    (path := tmp_path_factory.getbasetemp() / "text").write_bytes(text.encode())
    assert read_text(path) == text


def test_limits_and_options_layer(tmp_path):
    config = (
        "limits: {loudness: {min_lufs: -40, max_lufs: -1}}\n" + VOICE + "    speed: 2\n"
        "    profile: casual\n    limits: {loudness: {min_lufs: -30}}\n"
        "    styles: {neutral: , joy: {half_tone: 1, limits: {loudness: {min_lufs: -20}}}}"
    )
    voice = load(tmp_path, config, "- {text: はい, limits: {loudness: {min_lufs: -10}}}").voices[
        "a"
    ]
    layered = [voice.limits("neutral"), voice.limits("joy"), voice.limits("joy", voice.probes[0])]
    assert [limits.values["loudness"]["min_lufs"] for limits in layered] == [-30, -20, -10]
    last = layered[2].values
    assert (last["loudness"]["max_lufs"], last["elongation"]["max_marks"]) == (-1, 2)
    assert (voice.style("joy").options.speed, voice.style("joy").options.half_tone) == (2, 1)


@pytest.mark.parametrize("language", ["ja", "en"])
def test_shipped_probes_are_single_sentences_without_commas(language):
    probes = load_probes(ROOT / "probes" / f"{language}.yaml")
    assert len(probes) == 12
    assert not any(set(probe.text[:-1]) & set(",、.。?!") for probe in probes)


def test_a_format_1_baseline_opens_whole():
    baseline = load_baseline(ROOT / "tests/baseline-format-1.yaml")
    joy = baseline.styles["joy"]
    assert (baseline.recognizer, joy.distance, joy.spread["pitch"]) == ("small", 2.9, 0.6)
    assert recorded_summaries(joy)["こんにちは。"].features["loudness"] == -18.5


def test_a_baseline_from_a_later_release_is_refused(tmp_path):
    (tmp_path / "a.yaml").write_text("format: 2\n")
    with pytest.raises(VoicesError, match="needs a newer pytest-voices"):
        load_baseline(tmp_path / "a.yaml")


@given(st.text(min_size=1), st.text(min_size=1))
def test_file_names_are_safe_and_distinct(a, b):
    name = file_name(a)
    assert not set(name) & set("/\\.:\0")
    assert 0 < len(name.encode()) < 250
    assert (name == file_name(b)) == (a == b)
