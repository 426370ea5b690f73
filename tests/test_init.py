"""What `voices init --url` writes must load and speak as it is."""

from contextlib import closing

import pytest
import servers

from harness.cli import main
from harness.config.voices import load_config
from harness.takes.synthesis import Speaker, request_for


@pytest.fixture
def initialised(tmp_path, serve, monkeypatch):
    def initialised(answer):
        monkeypatch.setenv("SPEECH_KEY", "sk-right")
        url = serve(answer).url
        assert main(["init", str(tmp_path), "--url", url, "--api-key-env=SPEECH_KEY"]) == 0
        voices = load_config(tmp_path / "voices.yaml").voices
        for voice in voices.values():
            with closing(Speaker(voice)) as speaker:
                requests = [request_for(voice, s, voice.probes[0], 1) for s in speaker.styles()]
                assert [a for a in speaker.speak(requests) if isinstance(a, str)] == []
        return voices

    return initialised


def test_irodori_gets_its_own_model_and_seeds(initialised):
    ((name, voice),) = initialised(servers.Irodori()).items()
    options = voice.other_style.options
    assert (name, options.model, options.body["irodori"]["seed"]) == (
        "mei",
        "irodori-tts",
        "{seed}",
    )


def test_kokoros_voices_keep_their_languages(initialised, capsys):
    voices = initialised(servers.kokoro)
    assert {name: v.language for name, v in voices.items()} == {"af_heart": "en", "jf_alpha": "ja"}
    assert voices["af_heart"].probes[0].text.isascii()
    assert "ff_siwis" in capsys.readouterr().out


def test_each_speaker_is_a_voice_and_styles_may_differ_only_in_case(initialised):
    server = servers.StyleBertVits2()
    server.folders["mei"]["speakers"] = ["a", "b"]
    server.folders["aoi"]["styles"] = ["Neutral", "joy", "neutral"]
    server.refresh()
    voices = initialised(server)
    assert list(voices) == ["aoi", "mei-a", "mei-b"]
    assert voices["aoi"].styles["neutral-2"].options.style == "neutral"


def test_two_speakers_of_one_name_are_told_apart(initialised):
    def answer(call):
        status, body = servers.voicevox(call)
        if call.path == "/speakers":
            body.append(body[-1] | {"speaker_uuid": "u-3"})
        return status, body

    assert list(initialised(answer)) == ["めい-u-1", "めい-u-3"]


def test_init_changes_neither_a_server_nor_a_config(tmp_path, serve):
    server = serve(servers.StyleBertVits2())
    assert main(["init", str(tmp_path), "--url", server.url]) == 0
    assert {call.method for call in server.calls} == {"GET"}
    assert main(["init", str(tmp_path)]) == 2


@pytest.mark.parametrize("url", ["localhost:5000", "http://127.0.0.1:port", "http://[::1"])
def test_a_bad_url_is_named(tmp_path, capsys, url):
    assert main(["init", str(tmp_path), "--url", url]) == 2
    assert "--url: give http://HOST:PORT" in capsys.readouterr().err
