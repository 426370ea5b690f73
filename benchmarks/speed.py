"""Times whole processes side by side: `voices scan`, the gate, and faster-whisper int8.

    python -m benchmarks.speed FOLDER [--cases CASE ...] [--fronts scan pytest] [--clips N]

FOLDER keeps the clips, the baselines and the converted model for the next run. Each process is
timed from start to exit, with no measurements cached. The encoded padding is there, as it is after
any first run; the case `one` also times that first run.
"""

import argparse
import csv
import json
import os
import random
import shutil
import subprocess
import sys
import time
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import soundfile
import yaml

from benchmarks.common import peak_gigabytes, print_table
from benchmarks.synthesize import language_of, probes, say, sentences
from harness.measure.text import language_rules

CASES = ("probes", "no-vnni", "long", "misread", "one", "bound")
FRONTS = ("scan", "pytest")
VOICES = ("openjtalk", "en_GB-cori-high", "openjtalk", "en_US-john-medium")
WRONG_WORDS = {"ja": "たまねぎ", "en": " banana"}
# Each library's own switch for using nothing newer than AVX2
AVX2_ONLY = {
    "ONEDNN_MAX_CPU_ISA": "AVX2",
    "ATEN_CPU_CAPABILITY": "avx2",
    "MKL_ENABLE_INSTRUCTIONS": "AVX2",
    "CT2_FORCE_CPU_ISA": "AVX2",
}
SHORT_RUNS = 5  # of a process that takes seconds; the median counts


@dataclass(frozen=True)
class Run:
    seconds: float
    gigabytes: float
    failed: int | None = None  # clips


class Bench:
    def __init__(self, folder, model):
        self.folder, self.model = folder.resolve(), model
        self.cache = self.folder / "cache"

    def clips(self, kind, count):
        """A folder with the clips, their manifest, and a config that plays each voice's."""
        folder, rng = self.folder / f"{kind}-{count}", random.Random(0)
        rows, by_voice = [["file", "text", "language"]], {}
        for index in range(count):
            language = language_of(voice := VOICES[index % len(VOICES)])
            text = probes(language)[index // len(VOICES) % len(probes(language))]
            if kind == "long":
                chosen = rng.sample(sentences(language, "report"), 4)
                text = language_rules(language).space.join(chosen)
            if not (path := self.folder / kind / f"c{index}.wav").exists():
                spoken = misread(text, language) if kind == "misread" else text
                say(voice, spoken, seed=index).write(path)
            rows.append([f"../{kind}/{path.name}", text, language])
            by_voice.setdefault(voice, []).append({"id": path.stem, "text": text})
        folder.mkdir(exist_ok=True)
        with (folder / "manifest.tsv").open("w", encoding="utf-8", newline="") as file:
            csv.writer(file, delimiter="\t").writerows(rows)
        voices = {}
        for voice, listed in by_voice.items():
            (folder / f"{voice}.yaml").write_text(yaml.safe_dump(listed))
            voices[voice] = {"engine": "files", "path": f"../{kind}/{{probe}}.wav"}
            voices[voice] |= {"language": language_of(voice), "probes": f"{voice}.yaml"}
        config = {"recognizer": {"model": self.model}, "voices": voices}
        (folder / "gate.yaml").write_text(yaml.safe_dump(config))
        (folder / "pytest.ini").write_text("[pytest]\n")  # keeps any outer project's settings out
        return folder

    def timed(self, command, folder, environment=None, statuses=(0,)):
        (self.cache / "measurements.sqlite").unlink(missing_ok=True)
        variables = os.environ | {"VOICES_CACHE": str(self.cache)} | (environment or {})
        variables.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed package is compiled
        with (log := folder / "last.log").open("w") as output:
            start = time.perf_counter()
            process = subprocess.Popen(
                command, cwd=folder, env=variables, stdout=output, stderr=output
            )
            gigabytes = peak_gigabytes(process)
            seconds = time.perf_counter() - start
        if process.returncode not in statuses:
            sys.exit(f"{command} ended with status {process.returncode}; see {log}")
        return Run(seconds, gigabytes)

    def scan(self, folder, environment=None):
        command = [Path(sys.executable).with_name("voices"), "scan", "manifest.tsv"]
        command += ["--model", self.model, "--json", "scan.json"]
        run = self.timed(command, folder, environment, (0, 1))
        clips = json.loads((folder / "scan.json").read_bytes())["clips"]
        return Run(run.seconds, run.gigabytes, sum(clip["status"] != "pass" for clip in clips))

    def pytest(self, folder, environment=None):
        """The baselines are those of the healthy clips."""
        command = [sys.executable, "-m", "pytest", "--voices=all", "--voices-config=gate.yaml"]
        healthy = folder.with_name(folder.name.replace("misread", "probes"))
        if not (recorded := healthy / f"recorded-{self.model}").exists():
            self.timed([*command, "--voices-update"], healthy, statuses=(0, 1))
            recorded.touch()
        voices = yaml.safe_load((healthy / "gate.yaml").read_text())["voices"]
        if missing := [v for v in voices if not (healthy / "baselines" / f"{v}.yaml").exists()]:
            print(f"{healthy.name}: a clip fails, so no baseline for {missing}", file=sys.stderr)
        if healthy != folder and (healthy / "baselines").exists():
            shutil.copytree(healthy / "baselines", folder / "baselines", dirs_exist_ok=True)
        return self.timed(command, folder, environment, (0, 1))

    def rival(self, folder, environment=None):
        """faster-whisper, at whichever number of clips at a time is faster on a few of them."""
        converted = self.folder / f"faster-whisper-{self.model}"
        if not (converted / "model.bin").exists():
            from ctranslate2.converters import TransformersConverter

            files = ["tokenizer.json", "preprocessor_config.json"]
            converter = TransformersConverter(f"openai/whisper-{self.model}", copy_files=files)
            converter.convert(str(converted), quantization="int8", force=True)

        def run(manifest, workers):
            script = Path(__file__).with_name("rival.py")
            command = [sys.executable, script, converted, manifest, str(workers)]
            return self.timed(command, folder, environment)

        cores = len(os.sched_getaffinity(0))
        lines = (folder / "manifest.tsv").read_text("utf-8").splitlines(keepends=True)
        (folder / "few.tsv").write_text("".join(lines[: 1 + 2 * cores]), "utf-8")
        settings = sorted({1, max(1, cores // 4), max(1, cores // 2), cores})
        best = min(settings, key=lambda workers: run("few.tsv", workers).seconds)
        return f"faster-whisper int8, {best} at a time", run("manifest.tsv", best)


def misread(text, language):
    """The text with its longest word replaced."""
    words = language_rules(language).words(text)
    longest = max(words, key=lambda word: len(word.sounds))
    return "".join(WRONG_WORDS[language] if word is longest else word.text for word in words)


def durations(folder):
    with (folder / "manifest.tsv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    return [soundfile.info(folder / row["file"]).duration for row in rows]


def described(folder):
    seconds = durations(folder)
    return f"{len(seconds)} clips of {sum(seconds) / len(seconds):.1f} s"


def row(work, name, run, comparison=""):
    memory = f"{run.gigabytes:.2f}" if run.gigabytes else ""
    failed = "" if run.failed is None else run.failed
    cells = [work, name, f"{run.seconds:.1f}", memory, failed, comparison]
    print(*cells, sep="  ", file=sys.stderr, flush=True)
    return cells


def median(run):
    return sorted((run() for _ in range(SHORT_RUNS)), key=lambda r: r.seconds)[SHORT_RUNS // 2]


def arithmetic_bound(model, folder):
    """Seconds if the encoder's linear layers, and nothing else, ran at the device's best rate."""
    import torch

    from harness.measure.whisper.checkpoint import Checkpoint
    from harness.measure.whisper.encoder import MARGIN_FRAMES
    from harness.measure.whisper.source import weight_files

    dims = Checkpoint(weight_files(model)).dims
    width, rows = dims.n_audio_state, 256
    products = {
        torch.int8: torch._int_mm,
        torch.bfloat16: torch.mm,
        torch.float32: torch.mm,
    }
    rates = {}
    for dtype, multiply in products.items():
        x, weight = torch.ones(rows, width, dtype=dtype), torch.ones(width, 4 * width, dtype=dtype)
        times = []
        for _ in range(20):
            start = time.perf_counter()
            multiply(x, weight)
            times.append(time.perf_counter() - start)
        rates[dtype] = 2 * rows * weight.numel() / min(times)
    fastest = max(rates, key=rates.get)
    frames = sum(50 * seconds + MARGIN_FRAMES for seconds in durations(folder))
    operations = frames * width**2 * (24 * dims.n_audio_layer + 4 * dims.n_text_layer)
    name = f"the encoder's products alone, in {fastest} at {rates[fastest] / 1e9:.0f} GOP/s"
    return name, Run(operations / rates[fastest], 0)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--cases", nargs="+", choices=CASES, default=CASES)
    parser.add_argument("--fronts", nargs="+", choices=FRONTS, default=FRONTS)
    parser.add_argument("--clips", type=int, default=240, help="probes, healthy or misread")
    parser.add_argument("--long-clips", type=int, default=40, help="of about 10 s")
    parser.add_argument("--model", default="small")
    parser.add_argument("--prepare", action="store_true", help="only make the clips")
    arguments = parser.parse_args()
    bench, cases, rows = Bench(arguments.folder, arguments.model), arguments.cases, []
    fronts = {name: cache(getattr(bench, name)) for name in arguments.fronts}
    one, healthy = bench.clips("probes", 1), bench.clips("probes", arguments.clips)
    long = bench.clips("long", arguments.long_clips) if "long" in cases else None
    wrong = bench.clips("misread", arguments.clips) if "misread" in cases else None
    if arguments.prepare:
        return

    def race(work, folder, environment=None):
        bench.scan(one, environment)  # reads the files, and leaves the padding
        name, theirs = bench.rival(folder, environment)
        rows.append(row(work, name, theirs))
        for name, front in fronts.items():
            ours = getattr(bench, name)(folder, environment) if environment else front(folder)
            rows.append(row(work, name, ours, f"{theirs.seconds / ours.seconds:.1f}x as fast"))

    if "probes" in cases:
        race(described(healthy), healthy)
    if "no-vnni" in cases:
        race(f"{described(healthy)}, AVX2 only", healthy, AVX2_ONLY)
    if long:
        race(described(long), long)
    if wrong:
        bench.scan(one)
        for name, front in fronts.items():
            run = front(wrong)
            ratio = f"{run.seconds / front(healthy).seconds:.1f}x the time of healthy clips"
            rows.append(row(f"{described(wrong)}, all misread", name, run, ratio))
    if "one" in cases:
        floor = median(lambda: bench.timed([sys.executable, "-c", "import torch"], one))
        rows.append(row("1 clip", "import torch", floor))
        shutil.rmtree(bench.cache, ignore_errors=True)
        runs = {"scan, the first ever": bench.scan(one)}
        runs |= {name: median(lambda name=name: getattr(bench, name)(one)) for name in fronts}
        for name, run in runs.items():
            rows.append(row("1 clip", name, run, f"{run.seconds / floor.seconds:.1f}x the time"))
    if "bound" in cases:
        rows.append(row(described(healthy), *arithmetic_bound(arguments.model, healthy)))
    print_table(["Work", "Process", "Seconds", "Peak GB", "Clips failed", "Comparison"], rows)


if __name__ == "__main__":
    main()
