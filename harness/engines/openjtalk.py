"""Open JTalk with its bundled Japanese voice."""

from pydantic import Field

from harness.audio import Audio
from harness.engines.base import Engine, Options, Request
from harness.measure.text.japanese import pyopenjtalk


class OpenJTalkOptions(Options):
    speed: float = Field(1.0, ge=0.2, le=5)
    half_tone: float = Field(0.0, ge=-24, le=24)
    volume: float = Field(0.5, gt=0)  # at 1 its loudest syllables pass full scale


class OpenJTalk(Engine[OpenJTalkOptions]):
    options_class = OpenJTalkOptions
    fixed_takes = True
    holds_model = False

    def synthesize(self, request: Request, options: OpenJTalkOptions) -> Audio:
        samples, rate = pyopenjtalk.tts(request.text, options.speed, options.half_tone)
        return Audio.from_array(samples * options.volume / 32768, rate)
