import json
from base64 import b64encode
from urllib.parse import quote

import pytest
from _pytest._io.saferepr import saferepr
from hypothesis import given
from hypothesis import strategies as st

from conftest import speak
from harness.support.credentials import redact, register_secrets
from harness.support.redaction import masked

KEY = "sk-Zq81xWv7Lp03TbnM5cRd92KfYh46"


@pytest.fixture(autouse=True)
def _no_earlier_secrets(monkeypatch):
    monkeypatch.setattr("harness.support.credentials._registered", set())


@pytest.mark.parametrize(
    "voice",
    [
        {"api_key_env": "SPEECH"},
        {"api_key_env": KEY},
        {"headers": {"Authorization": "Bearer ${SPEECH}"}},
        {"headers": {"Authorization": f"Bearer {KEY}"}},
        {"headers": {"X-Tenant": KEY}},
        {"headers": {"Cookie": f"theme=dark; session={KEY}"}},
        {"url": f"http://me:{KEY}@tts.test/say"},
        {"url": f"http://{KEY}@tts.test/say"},
        {"url": f"http://tts.test/say?lang=ja&k={KEY}"},
        {"url": "http://tts.test/${SPEECH}/say"},
        {"url": "${WHOLE_URL}"},
        {"setup": [f"http://tts.test/load?token={KEY}"]},
        {"body": {"auth": {"value": KEY}}},
        {"query": {"apiKey": KEY}},
        {"init": {"password": KEY}},
        {"styles": {"joy": {"params": {"access_token": KEY}}}},
        {"command": ["say", "--api-key", KEY]},
        {"command": ["say", f"--token={KEY}"]},
        {"command": ["say", "${SPEECH}"]},
        {"command": ["curl", "-H", f"Authorization: Bearer {KEY}"]},
        {"command": ["sh", "-c", f"API_KEY='{KEY}' say"]},
    ],
)
def test_a_secret_is_found_wherever_a_config_has_it(monkeypatch, voice):
    monkeypatch.setenv("SPEECH", KEY)
    monkeypatch.setenv("WHOLE_URL", f"https://tts.test/say?key={KEY}")
    assert redact(KEY) == KEY
    register_secrets({"voices": {"a": voice}})
    assert redact(f"refused {KEY}.") == "refused ***."


def test_a_password_is_hidden_as_it_is_typed_meant_and_sent():
    register_secrets({"url": "http://me:p%40ss@tts.test"})
    sent = b64encode(b"me:p@ss").decode()
    assert redact(f"p%40ss p@ss Basic {sent}") == "*** *** Basic ***"


def test_only_secrets_are_hidden(monkeypatch, tmp_path):
    variables = {
        "GPU": "0",
        "WHERE": "/srv/models/run12",
        "RUN": "runs/exp12",
        "BOX": "gpu-01.internal:5000",
        "WHO": "narrator",
        "MODEL": "narrator-v12",
        "TOKENIZERS_PARALLELISM": "disabled",
        "GOOGLE_APPLICATION_CREDENTIALS": str(tmp_path),
    }
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    voice = {
        "command": ["say", "--key-file", "a/key.pem", *(f"${{{name}}}" for name in variables)],
        "url": "http://${BOX}/say?weights_path=mei_e10.pth&text={text}&rate=24000",
        "headers": {"Content-Type": "application/json", "X-Api-Version": "2024-06-01"},
        "body": {"max_tokens": 2048, "key": "C", "use_auth": "always", "speaker": "mei-2024a"},
        "dictionary": {"token": "トークン"},
    }
    register_secrets({"voices": {"secret": voice}})
    text = json.dumps([voice, variables], ensure_ascii=False)
    assert redact(text) == text


def test_a_short_secret_is_hidden_only_as_a_word():
    register_secrets({"params": {"password": "test"}})
    assert redact("'test' is not the latest") == "'***' is not the latest"


@pytest.mark.parametrize("data", [None, "text", [1.5, {2: None}], {"command": 3, "url": "://["}])
def test_an_invalid_config_has_no_secrets(data):
    register_secrets(data)
    assert redact("text 1.5") == "text 1.5"


def test_a_secret_that_pytest_has_cut_is_hidden():
    for size in range(13, 34):
        assert masked(saferepr(KEY, size), [KEY]) in ("'***...***'", "'***'")


@given(st.integers(0, len(KEY) - 12), st.integers(12, len(KEY)))
def test_any_long_part_of_a_secret_is_hidden(start, length):
    assert masked(f"<{KEY[start : start + length]}>", [KEY]) == "<***>"


@given(st.text(min_size=8).map("k{}k".format))
def test_a_secret_is_hidden_however_it_is_escaped(secret):
    for form in (secret, quote(secret, safe=""), repr(secret)[1:-1], json.dumps(secret)[1:-1]):
        assert masked(form, [secret]) == "***"


@pytest.mark.parametrize("padding", [*range(36, 60, 4), 1968])
@pytest.mark.parametrize("statement", ["return text + key", "raise ValueError(text + key)"])
def test_a_secret_is_hidden_before_a_message_is_cut(tmp_path, statement, padding):
    (tmp_path / "say.py").write_text(f"def say(text, key):\n    {statement}\n")
    voice = {"engine": "python", "target": "say.py:say", "params": {"key": KEY}}
    assert "sk-" not in speak(tmp_path, text="x" * padding, **voice)[0]


def test_a_key_that_a_server_echoes_is_hidden(tmp_path, serve):
    server = serve(lambda call: (400, [call.query["key"], call.headers["X-Api-Key"]]))
    voice = {"url": f"{server.url}?key=first-word", "headers": {"X-Api-Key": "second-word"}}
    assert speak(tmp_path, engine="http", **voice)[0].endswith('400: ["***", "***"]')
