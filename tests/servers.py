"""Loopback servers that keep to each real server's interface and speak real audio."""

import io
import json
import threading
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

import soundfile
from speaker import say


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


def style_bert_vits2(call):
    """A server up to 2.6.0, which ignores `model_name`."""
    styles = {"Neutral": 0, "joy": 1}
    if call.path == "/models/info":
        folders = {"0": "model_assets/other/config.json", "1": "model_assets\\mei\\config.json"}
        return 200, {
            i: {
                "config_path": f,
                "model_path": f.replace("config.json", "e1.safetensors"),
                "style2id": styles,
                "spk2id": {"mei": 0},
            }
            for i, f in folders.items()
        }
    if call.path != "/voice":
        return 404, {"detail": "Not Found"}
    if len(call.query["text"]) > 100:
        return 422, {"detail": [{"type": "string_too_long", "loc": ["query", "text"]}]}
    if (style := call.query["style"]) not in styles:
        return 422, {"detail": [{"type": "invalid_params", "msg": f"style={style} not found"}]}
    if call.query["language"] != "JP":
        return 500, b"Internal Server Error"
    return 200, wav(
        call.query["text"] if call.query["model_id"] == "1" else "違います。", style.lower()
    )


def voicevox(call):
    """AivisSpeech's dialect: signed ids, and `kana` drives the synthesis."""
    styles = {-7: "neutral", 888753761: "joy"}
    if call.path == "/version":
        return 200, "1.1.0"
    if call.path == "/speakers":
        listed = [{"name": "ノーマル", "id": -7}, {"name": "joy", "id": 888753761, "type": "talk"}]
        listed.append({"name": "ハミング", "id": 3, "type": "frame_decode"})
        return 200, [{"name": "めい", "speaker_uuid": "u-1", "version": "1.0.0", "styles": listed}]
    if call.method != "POST" or int(call.query["speaker"]) not in styles:
        return 404, {"detail": "Not Found"}
    if call.path == "/audio_query":
        return 200, {"accent_phrases": [], "speedScale": 1, "kana": call.query["text"]}
    return 200, wav(call.body["kana"], styles[int(call.query["speaker"])])


def openai(call):
    """Irodori's dialect, streaming its WAV."""
    if call.headers["Authorization"] != "Bearer sk-right":
        return 401, {"error": {"message": f"Incorrect key: {call.headers['Authorization']}"}}
    if call.path == "/v1/audio/voices":
        return 200, {"data": [{"id": "mei"}]}
    if call.path != "/v1/audio/speech" or call.body["response_format"] != "wav":
        return 400, {"error": {"message": "bad request"}}
    style = call.body.get("irodori", {}).get("caption", "neutral")
    return 200, streamed(wav(call.body["input"], style), 0xFFFFFFFF)


def gpt_sovits(call):
    if call.path == "/set_gpt_weights":
        return 200, {"message": "success"}
    if not {"text", "text_lang", "ref_audio_path"} <= call.body.keys():
        return 400, {"message": "ref_audio_path is required"}
    return 200, streamed(
        wav(call.body["text"], call.body["ref_audio_path"].removesuffix(".wav")), 0
    )
