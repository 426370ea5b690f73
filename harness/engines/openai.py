"""Any server with OpenAI's `POST /v1/audio/speech`."""

from typing import Any

from harness.audio import Audio
from harness.engines.base import Context, Request
from harness.engines.server import Server, ServerOptions
from harness.engines.template import fill, values_of
from harness.support.credentials import environment_value


class OpenAIOptions(ServerOptions):
    model: str = "tts-1"
    voice: str | None = None  # the voice's name in the config, unless given
    api_key_env: str | None = None
    instructions: str | None = None
    speed: float | None = None
    body: dict[str, Any] = {}  # further fields, which may hold placeholders


class OpenAI(Server[OpenAIOptions]):
    options_class = OpenAIOptions
    fixed_options = Server.fixed_options | {"api_key_env"}

    def __init__(self, options: OpenAIOptions, context: Context) -> None:
        key = options.api_key_env and environment_value(options.api_key_env)
        super().__init__(options, context)
        if key:
            self.client.headers["Authorization"] = f"Bearer {key}"
        self._base = self.endpoint("").removesuffix("/audio/speech").removesuffix("/v1") + "/v1"

    def synthesize(self, request: Request, options: OpenAIOptions) -> Audio:
        body = {
            "input": request.text,
            "voice": options.voice or request.voice,
            "response_format": "wav",
            **({"instructions": request.caption} if request.caption else {}),
            **options.model_dump(include={"model", "instructions", "speed"}, exclude_none=True),
            **fill(options.body, values_of(request, options.params)),
        }
        return self.audio("POST", f"{self._base}/audio/speech", json=body)

    def weights_identity(self) -> str:
        """Only the model's name, since this interface tells nothing more."""
        return self.options.model

    def discover(self) -> dict[str, dict[str, Any]]:
        listing = self.json("GET", f"{self._base}/audio/voices")
        voices = listing.get("voices") or listing["data"]
        names = [v if isinstance(v, str) else v.get("id") or v["name"] for v in voices]
        return {name: {"model": self.options.model, "voice": name} for name in names}
