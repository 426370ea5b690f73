"""Loopback servers that keep to each real server's interface and speak real audio."""

import io
import json
import threading
import time
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import soundfile
from speaker import say

NOT_FOUND = 404, {"detail": "Not Found"}
SERVER_ERROR = 500, b"Internal Server Error"


@dataclass
class Call:
    method: str
    path: str
    query: dict
    body: object
    headers: object


def wav(text="こんにちは。", style="neutral"):
    buffer = io.BytesIO()
    soundfile.write(buffer, *say(text, style), "PCM_16", format="WAV")
    return buffer.getvalue()


def streamed(data, size):
    """With the sizes that a streaming server writes, and a chunk before the audio."""
    size = size.to_bytes(4, "little")
    return b"RIFF" + size + data[8:36] + b"LIST\x04\0\0\0INFO" + b"data" + size + data[44:]


class Loopback(ThreadingHTTPServer):
    """`answer` takes a Call and returns a status, a body and optionally headers."""

    def __init__(self, answer):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.answer, self.calls = answer, []
        self.url = f"http://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def handle_error(self, request, client_address):
        """Clients hang up on purpose in these tests."""


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        url, sent = urlsplit(self.path), self.rfile.read(int(self.headers["Content-Length"] or 0))
        call = Call(
            self.command,
            url.path,
            dict(parse_qsl(url.query)),
            json.loads(sent or "null"),
            self.headers,
        )
        self.server.calls.append(call)
        status, body, *extra = self.server.answer(call)
        body = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        for name, value in ({"Content-Length": len(body)} | dict(*extra)).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    do_POST = do_GET

    def log_message(self, *arguments):
        pass


class StyleBertVits2:
    """Version 2.7.0 with JP-Extra models and no pyannote. Like 2.6.0, it ignores `model_name`.

    `folders` is what is on disk: each model's checkpoints, newest last, and its styles. The server
    sees a change only when it is refreshed. A checkpoint named "broken" says the wrong words.
    """

    def __init__(self):
        self.folders = {
            "mei": {"checkpoints": ["e1.safetensors"], "styles": ["Neutral", "joy"]},
            "aoi": {"checkpoints": ["broken.safetensors"], "styles": ["Neutral", "joy"]},
        }
        self.refresh()

    def refresh(self):
        self.models = []  # a request that arrives meanwhile finds no model
        for name, folder in sorted(self.folders.items()):
            if len(set(folder["styles"])) != len(folder["styles"]):
                return SERVER_ERROR
            time.sleep(0.005)
            speakers = folder.get("speakers", [name])
            self.models.append(
                {
                    "config_path": f"model_assets\\{name}\\config.json",
                    "model_path": f"model_assets\\{name}\\{folder['checkpoints'][-1]}",
                    "spk2id": {speaker: index for index, speaker in enumerate(speakers)},
                    "style2id": {style: index for index, style in enumerate(folder["styles"])},
                }
            )
        return 200, dict(enumerate(self.models))

    def __call__(self, call):
        if (call.method, call.path) == ("GET", "/models/info"):
            return 200, dict(enumerate(self.models))
        if (call.method, call.path) == ("POST", "/models/refresh"):
            return self.refresh()
        return self.voice(call.query) if call.path == "/voice" else NOT_FOUND

    def voice(self, query):
        def refused(name):
            message = f"{name}={query[name]} not found"
            return 422, {"detail": [{"type": "invalid_params", "msg": message}]}

        if len(query["text"]) > 100:
            detail = {"type": "string_too_long", "msg": "String should have at most 100 characters"}
            return 422, {"detail": [detail | {"input": query["text"]}]}
        if int(query["model_id"]) >= len(self.models):
            return refused("model_id")
        model = self.models[int(query["model_id"])]
        if "speaker_name" in query and query["speaker_name"] not in model["spk2id"]:
            return refused("speaker_name")
        if query["style"] not in model["style2id"]:
            return refused("style")
        if query["language"] != "JP" or "reference_audio_path" in query:
            return SERVER_ERROR
        text = "違います。" if "broken" in model["model_path"] else query["text"]
        return 200, wav(text, query["style"].lower())


def voicevox(call):
    """VOICEVOX's types of style, with AivisSpeech's signed ids and `kana` that drives synthesis."""
    styles = {-7: "neutral", 888753761: "joy"}
    if call.path == "/version":
        return 200, "1.1.0"
    if call.path == "/speakers":
        talking = [
            {"name": "ノーマル", "id": -7, "type": "streaming_talk"},
            {"name": "joy", "id": 888753761, "type": "talk"},
            {"name": "ハミング", "id": 3, "type": "frame_decode"},
        ]
        singing = [{"name": "ノーマル", "id": 6000, "type": "sing"}]
        return 200, [
            {"name": "うた", "speaker_uuid": "u-2", "version": "1.0.0", "styles": singing},
            {"name": "めい", "speaker_uuid": "u-1", "version": "1.0.0", "styles": talking},
        ]
    if call.method != "POST" or int(call.query["speaker"]) not in styles:
        return NOT_FOUND
    if call.path == "/audio_query":
        return 200, {"accent_phrases": [], "speedScale": 1, "kana": call.query["text"]}
    return 200, wav(call.body["kana"], styles[int(call.query["speaker"])])


class Irodori:
    """It loads its one model on first use. The WAV is streamed and the key echoed, as by OpenAI."""

    checkpoint = None

    def __call__(self, call):
        if call.path == "/health":
            return 200, {
                "runtime": {"loaded": bool(self.checkpoint), "checkpoint": self.checkpoint}
            }
        if call.headers["Authorization"] != "Bearer sk-right":
            return 401, {"error": {"message": f"Incorrect key: {call.headers['Authorization']}"}}
        if call.path == "/v1/models":
            return 200, {"data": [{"id": "irodori-tts", "owned_by": "irodori-tts"}]}
        if call.path == "/v1/audio/voices":
            return 200, {"data": [{"id": "mei", "no_ref": False}, {"id": "none", "no_ref": True}]}
        if call.path != "/v1/audio/speech":
            return NOT_FOUND
        own = call.body.get("irodori", {})
        if call.body["model"] != "irodori-tts":
            return 400, {"error": {"message": f"Unsupported model {call.body['model']!r}."}}
        if call.body.get("voice") not in ("mei", "none") and not own.keys() & {"ref_wav", "no_ref"}:
            return 400, {"error": {"message": "Unknown voice"}}
        self.checkpoint = "/models/v2.safetensors"
        return 200, streamed(wav(call.body["input"], own.get("caption", "neutral")), 0xFFFFFFFF)


def kokoro(call):
    """Kokoro-FastAPI, whose voices' names begin with their language."""
    models, voices = ["tts-1", "tts-1-hd", "kokoro"], ["af_heart", "ff_siwis", "jf_alpha"]
    if call.path == "/v1/models":
        return 200, {"data": [{"id": model, "owned_by": "kokoro"} for model in models]}
    if call.path == "/v1/audio/voices":
        return 200, {"voices": [{"id": voice, "name": voice} for voice in voices]}
    if call.path != "/v1/audio/speech":
        return NOT_FOUND
    if call.body["model"] not in models or call.body["voice"] not in voices:
        return 400, {"detail": {"error": "validation_error"}}
    return 200, streamed(wav(call.body["input"]), 0xFFFFFFFF)


def gpt_sovits(call):
    """With a model of version 3 or 4, which needs the reference audio's transcript."""
    if call.path in ("/set_gpt_weights", "/set_sovits_weights"):
        return 200, {"message": "success"}
    for name in ("ref_audio_path", "text", "text_lang", "prompt_lang"):
        if not call.body.get(name):
            return 400, {"message": f"{name} is required"}
    if not call.body.get("prompt_text"):
        return 400, {"message": "tts failed", "Exception": "prompt_text cannot be empty"}
    return 200, streamed(wav(call.body["text"], Path(call.body["ref_audio_path"]).stem), 0)
