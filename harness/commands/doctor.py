"""`voices doctor`"""

from argparse import Namespace
from collections.abc import Callable
from contextlib import closing
from functools import partial

from harness.config.voices import Config, Voice, load_config
from harness.corpus.overlap import corpus_overlap
from harness.gate.baselines import baseline_path, load_baseline
from harness.support.devices import resolve_device
from harness.support.errors import VoicesError
from harness.support.files import shown
from harness.takes.synthesis import Speaker, request_for


def run(arguments: Namespace) -> int:
    config = load_config(arguments.config)
    print(f"ok     config: {shown(config.path)}")
    steps: dict[str, Callable[[], str]] = {"recognizer": partial(_recognizer, config)}
    for name, voice in config.voices.items():
        steps[f"{name} engine"] = partial(_engine, voice)
        steps[f"{name} baseline"] = partial(_baseline, config, voice)
        if voice.settings.corpus:
            steps[f"{name} corpus"] = partial(_corpus, voice)
    status = 0
    for name, step in steps.items():
        try:
            print(f"ok     {name}: {step()}", flush=True)
        except VoicesError as error:
            print(f"ERROR  {name}: {error}", flush=True)
            status = 1
    return status


def _recognizer(config: Config) -> str:
    from harness.measure.whisper.weights import load_whisper

    device = resolve_device(config.device)
    load_whisper(config.model, device)
    return f"Whisper {config.model} loads on {device}"


def _engine(voice: Voice) -> str:
    resolve_device(voice.settings.device)
    probe = voice.probes[0]
    with closing(Speaker(voice)) as speaker:
        requests = [request_for(voice, style, probe, 1) for style in speaker.styles()]
        for request, answer in zip(requests, speaker.speak(requests), strict=True):
            if isinstance(answer, str):
                raise VoicesError(f"style {request.style}: {answer}")
    return f"speaks {', '.join(request.style for request in requests)}"


def _corpus(voice: Voice) -> str:
    return corpus_overlap(voice) or "holds none of the probes"


def _baseline(config: Config, voice: Voice) -> str:
    path = baseline_path(config.baselines, voice.name)
    record = "none yet; `pytest --voices all --voices-update` records it"
    return shown(path) if load_baseline(path) else record
