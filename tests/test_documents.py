import copy
import json
import pickle

import pytest
import servers
import yaml
from hypothesis import given
from hypothesis import strategies as st

from harness.config.voices import load_config
from harness.engines import Request
from harness.support.documents import Document
from harness.support.errors import VoicesError
from harness.support.yaml_values import parse_yaml
from harness.takes.synthesis import Speaker

PARAMS = "{a: 0.70, b: 1e-3, c: [.5], d: no, e: 007, f: 3:30, g: '0.70', h: +81, i: 2}"
RECEIVED = {"a": 0.7, "b": 0.001, "c": [0.5], "d": "no", "e": "007", "f": "3:30", "g": "0.70"}
RECEIVED |= {"h": "+81", "i": 2}


def voice_of(folder, keys):
    (folder / "probes.yaml").write_text("- {text: 1.10, id: 2.50}")
    text = f"voices:\n  1.10: {{language: en, probes: probes.yaml, {keys}}}"
    (folder / "voices.yaml").write_text(text)
    return load_config(folder / "voices.yaml").voices["1.10"]


def first_take(voice):
    speaker = Speaker(voice)
    (answer,) = speaker.speak([Request(voice.name, "neutral", "p", "Hello.", "en")])
    speaker.close()
    return answer


def test_a_function_gets_plain_numbers_and_text(tmp_path):
    (tmp_path / "say.py").write_text(
        "import yaml\ndef say(text, **params):\n    raise ValueError(yaml.safe_dump(params))"
    )
    voice = voice_of(tmp_path, f"engine: python, target: 'say.py:say', params: {PARAMS}")
    assert first_take(voice).endswith(yaml.safe_dump(RECEIVED))


def test_json_gets_numbers_and_a_url_gets_them_as_typed(tmp_path, serve):
    server = serve(lambda call: (200, servers.wav()))
    keys = f"engine: http, url: '{server.url}?v={{v}}', params: {{v: 1.10}}, body: {PARAMS}"
    first_take(voice := voice_of(tmp_path, keys))
    assert (server.calls[0].body, server.calls[0].query) == (RECEIVED, {"v": "1.10"})
    options = voice.other_style.options
    assert json.loads(options.model_dump_json())["body"] == RECEIVED
    assert str(pickle.loads(pickle.dumps(copy.deepcopy(options))).params["v"]) == "1.10"


def test_text_fields_stay_as_typed(tmp_path):
    keys = "engine: command, command: [say, 1.10, 1e3], caption: .50, timeout: 1e1, styles: [1.10]"
    voice = voice_of(tmp_path, keys)
    options, (probe,) = voice.other_style.options, voice.probes
    assert (options.command, options.caption, options.timeout) == (
        ["say", "1.10", "1e3"],
        ".50",
        10,
    )
    assert (probe.text, probe.id, list(voice.styles)) == ("1.10", "2.50", ["1.10"])


def aliases(count, width):
    return "a0: &a0 [x]\n" + "".join(
        f"a{n + 1}: &a{n + 1} [{', '.join([f'*a{n}'] * width)}]\n" for n in range(count)
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a: 1\nb: " + "1" * 4301, ":2: .*over 4,300 digits"),
        ("a: 1\nb: !!int x", ":2: .*cannot be read as !!int"),
        ("a: !!float x", ":1: .*!!float"),
        ("a: !!bool x", ":1: .*!!bool"),
        ("a: !!timestamp 2020-13-45", ":1: .*!!timestamp"),
        ("a: !!python/object:os.system {}", ":1: .*cannot be used"),
        (aliases(700, 1), ":40: .*nested more than 40"),
        (aliases(9, 9), ":7: .*expands to more than"),
        ("a: 1\nb: *c", ":2: .*no anchor"),
        ("a: 1\n<<: 2", ":2: .*takes a mapping"),
        ("a: 1\n---\nb: 2", ":2: .*second document"),
        ("a: はい\nb: はい\nc: \x07\n\n", ":3: .*control characters"),
    ],
    ids=lambda text: text[-24:],
)
def test_bad_yaml_is_refused_with_its_line(tmp_path, text, message):
    (tmp_path / "a.yaml").write_text(text, "utf-8")
    with pytest.raises(VoicesError, match="a.yaml" + message):
        Document(tmp_path / "a.yaml")


def test_anchors_merges_and_tags_mean_what_they_mean_in_pyyaml():
    text = "a: &a {x: 1, y: 2}\nb: &b {y: 3, z: !!str 4}\nc: {x: !!float 5, <<: [*a, *b]}\nd: *a"
    assert parse_yaml(text) == yaml.safe_load(text)


_WORDS = st.text("abはい :#-'\n")
_SCALARS = (
    st.none() | st.booleans() | st.integers() | _WORDS | st.integers(-999, 999).map((0.25).__mul__)
)


@given(st.recursive(_SCALARS, lambda inner: st.lists(inner) | st.dictionaries(_WORDS, inner)))
def test_what_pyyaml_writes_is_read_back(data):
    assert parse_yaml(yaml.safe_dump(data, allow_unicode=True)) == data
