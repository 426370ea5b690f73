"""`voices doctor`: tries each part of a run once, so that trouble shows before a long one."""

import shutil
import subprocess
from argparse import Namespace
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from functools import partial
from typing import Literal

import numpy as np

from harness.audio import Audio
from harness.config.voices import Config, Voice, load_config
from harness.corpus.overlap import corpus_overlap
from harness.engines import Request
from harness.gate.baselines import baseline_path, load_baseline
from harness.measure.measurer import Measurer
from harness.support.devices import resolve_device
from harness.support.errors import VoicesError
from harness.support.files import shown
from harness.takes.judging import Job, judge_clips
from harness.takes.synthesis import Speaker, request_for

Diagnosis = tuple[Literal["ok", "WARN", "ERROR"], str]

_ROUNDING = 0.01  # of full scale, by which a GPU may vary two takes that have one seed
_DRIVER_SECONDS = 20


def run(arguments: Namespace) -> int:
    doctor = _Doctor(load_config(arguments.config))
    doctor.examine()
    return int(doctor.found_error)


class _Doctor:
    def __init__(self, config: Config) -> None:
        self.found_error = False
        self._config = config
        self._clip: Job | None = None  # the first that a voice spoke, for the recognizer to hear

    def examine(self) -> None:
        self._step("config", lambda: ("ok", shown(self._config.path)))
        self._step("device", partial(_device, self._config))
        for name, voice in self._config.voices.items():
            with closing(Speaker(voice)) as speaker:
                if self._step(f"{name} engine", partial(self._speaks, speaker)):
                    self._step(f"{name} weights", partial(_weights, self._config, speaker))
                    self._step(f"{name} seeds", partial(_seeds, speaker))
            if speaker.close_error:
                self._show(f"{name} engine", ("ERROR", speaker.close_error))
            self._step(f"{name} baseline", partial(_baseline, self._config, voice))
            if voice.settings.corpus:
                self._step(f"{name} corpus", partial(_corpus, voice))
        self._step("recognizer", self._hears)

    def _step(self, name: str, diagnose: Callable[[], Diagnosis]) -> bool:
        """Returns whether the steps that depend on this one are worth trying."""
        try:
            diagnosis = diagnose()
        except (VoicesError, RuntimeError) as error:  # CUDA's failures are RuntimeErrors
            diagnosis = "ERROR", str(error)
        self._show(name, diagnosis)
        return diagnosis[0] != "ERROR"

    def _show(self, name: str, diagnosis: Diagnosis) -> None:
        status, text = diagnosis
        self.found_error |= status == "ERROR"
        print(f"{status:6} {name}: {text}", flush=True)

    def _speaks(self, speaker: Speaker) -> Diagnosis:
        voice, probe = speaker.voice, speaker.voice.probes[0]
        for style in (styles := speaker.styles()):
            audio = _take(speaker, request_for(voice, style, probe, 1))
            if not np.nan_to_num(audio.samples).any():
                return "ERROR", f"style {style}: the audio is empty or silent"
            self._clip = self._clip or Job(audio, voice.script(probe), voice.limits(style, probe))
        return "ok", f"speaks {', '.join(styles)}"

    def _hears(self) -> Diagnosis:
        if self._clip is None:
            return "WARN", "not tried, since no voice spoke"
        config = self._config
        measurer = Measurer(config.model, config.device, cache=False, precision=config.precision)
        (clip,) = judge_clips(measurer, [self._clip])
        if clip.heard is None:
            return "ERROR", f"the first clip could not be heard: {clip.checks['transcript']}"
        heard = f"Whisper {self._config.model} on {measurer.device_used} heard {clip.heard!r}"
        if clip.checks["transcript"].status == "pass":
            return "ok", heard
        return "WARN", f"{heard} for {clip.script.text!r}"


def _take(speaker: Speaker, request: Request) -> Audio:
    (answer,) = speaker.speak([request])
    if isinstance(answer, str):
        raise VoicesError(f"style {request.style}: {answer}")
    return answer.audio


def _device(config: Config) -> Diagnosis:
    import torch

    gpus = _gpus()
    if gpus and config.device != "cpu" and not torch.cuda.is_available():
        cause = (
            f"needs a driver for CUDA {torch.version.cuda}, and a GPU in CUDA_VISIBLE_DEVICES"
            if torch.version.cuda
            else "was built without CUDA; install a CUDA build, as on pytorch.org/get-started"
        )
        unusable = f"{gpus[0]} is present, but PyTorch {torch.__version__} {cause}"
        return "WARN" if config.device == "auto" else "ERROR", unusable
    if (device := resolve_device(config.device)) == "cpu":
        return "ok", "cpu, as the config says" if gpus else "cpu"
    torch.ones(1, device=device).sum().item()  # fails where this build has no code for the GPU
    return "ok", f"{device} ({torch.cuda.get_device_name(device)})"


def _gpus() -> list[str]:
    """The names of the NVIDIA GPUs that the driver sees, whatever PyTorch can use."""
    if not (program := shutil.which("nvidia-smi")):
        return []
    command = [program, "--query-gpu=name", "--format=csv,noheader"]
    try:
        return subprocess.check_output(command, text=True, timeout=_DRIVER_SECONDS).splitlines()
    except subprocess.SubprocessError:
        return []


def _weights(config: Config, speaker: Speaker) -> Diagnosis:
    kind, options = speaker.voice.engine_class, speaker.voice.other_style.options
    if (shared := kind.shared_resource(options)) and not kind.exclusive_resource(options):
        for other in config.voices.values():
            if other.engine_class.exclusive_resource(other.other_style.options) == shared:
                return (
                    "WARN",
                    f"whichever {other.name} leaves on {shared}; give this voice a `setup`",
                )
    return "ok", speaker.weights_identity() or "the engine does not name them"


def _seeds(speaker: Speaker) -> Diagnosis:
    voice = speaker.voice
    if voice.engine_class.fixed_takes:
        return "ok", "the engine does not sample"
    if voice.settings.seed is None:
        return "ok", "none are sent, as the config says"
    request = request_for(voice, speaker.styles()[0], voice.probes[0], 1)
    first, other, again = (_take(speaker, replace(request, seed=seed)) for seed in (1, 2, 1))
    if not _alike(first, again):
        return "WARN", "one seed gave two different takes, so a failure may not repeat"
    if _alike(first, other):
        return "ok", "every seed gives the same take"
    return "ok", "a take follows its seed"


def _alike(a: Audio, b: Audio) -> bool:
    return len(a.samples) == len(b.samples) and np.allclose(a.samples, b.samples, atol=_ROUNDING)


def _corpus(voice: Voice) -> Diagnosis:
    overlap = corpus_overlap(voice)
    return ("WARN", overlap) if overlap else ("ok", "holds none of the probes")


def _baseline(config: Config, voice: Voice) -> Diagnosis:
    path = baseline_path(config.baselines, voice.name)
    record = "none yet; `pytest --voices all --voices-update` records it"
    return "ok", shown(path) if load_baseline(path) else record
