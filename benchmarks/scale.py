"""The whole gate through pytest: 12 voices x 12 styles x 6 probes, again, and ten times that.

    python -m benchmarks.scale FOLDER

The takes are rendered into FOLDER once, and the `files` engine serves them, so the times are the
gate's own. Nothing was tuned on these sentences, so each failure is counted as a false alarm.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import time
from itertools import cycle
from pathlib import Path

import numpy as np
import yaml

from benchmarks.common import peak_gigabytes, print_table
from benchmarks.synthesize import language_of, say

PROBES = {
    "ja": [
        "お荷物をお預かりします。",
        "夕方には雨が上がるそうです。",
        "ちょっと待ってね。",
        "この席は空いていますか。",
        "また来週お会いしましょう。",
        "番号をもう一度どうぞ。",
    ],
    "en": [
        "Your parcel is on its way.",
        "Is this seat free?",
        "We close early on Sundays.",
        "Mind the last step.",
        "I will call you back soon.",
        "That sounds like a plan.",
    ],
}
ENGINES = [
    "openjtalk",
    "en_GB-cori-high",
    "openjtalk",
    "en_US-john-medium",
    "openjtalk",
    "en_US-ljspeech-medium",
]
STYLES = dict(
    zip(["neutral", *(f"s{n}" for n in range(11))], [1, *np.linspace(0.85, 1.17, 11)], strict=True)
)
RUN = "import sys, pytest; pytest.main(sys.argv[1:]); print('torch' in sys.modules)"


def render(folder):
    """The config of each voice."""
    voices, seed = {}, 0
    for number, engine in zip(range(12), cycle(ENGINES)):
        language = language_of(engine)
        for style, speed in STYLES.items():
            for probe, text in enumerate(PROBES[language]):
                seed += 1
                if not (path := folder / f"takes/{number}/{style}/p{probe}.wav").exists():
                    say(engine, text, seed, speed).write(path)
        voices[f"v{number}"] = {
            "engine": "files",
            "path": f"takes/{number}/{{style}}/{{probe}}.wav",
            "language": language,
            "probes": f"{language}.yaml",
            "styles": list(STYLES),
            "limits": {"style": {"min_distance": 0}},  # these styles differ in little but pace
        }
    for language, texts in PROBES.items():
        probes = [{"id": f"p{n}", "text": text} for n, text in enumerate(texts)]
        (folder / f"{language}.yaml").write_text(yaml.safe_dump(probes))
    return voices


def gate(folder, name, voices, *options):
    (folder / "voices.yaml").write_text(yaml.safe_dump({"voices": voices}))
    command = [sys.executable, "-c", RUN, "--voices=all", "-q", *options]
    environment = os.environ | {"VOICES_CACHE": str(folder / "cache")}
    start = time.perf_counter()
    with (folder / "log.txt").open("w") as log:
        memory = peak_gigabytes(subprocess.Popen(command, cwd=folder, env=environment, stdout=log))
    seconds, clips = time.perf_counter() - start, len(voices) * len(STYLES) * 6
    run = json.loads((folder / "reports/results.json").read_bytes())
    results = [result for voice in run["voices"].values() for result in voice["results"].values()]
    red = [
        r for r in results if r["finding"]["status"] != "pass" and not r["finding"]["unrecorded"]
    ]
    for result in red if name == "rerun" else ():
        print(*result["case"].values(), result["finding"]["message"])
    torch = (folder / "log.txt").read_text("utf-8").split()[-1]
    return [
        name,
        clips,
        len(results),
        f"{seconds:.0f}",
        f"{1000 * seconds / clips:.0f}",
        f"{memory:.2f}",
        torch,
        len(red),
    ]


def start_up(folder):
    """Medians of 15 alternating runs."""
    (folder / "empty").mkdir(exist_ok=True)
    pytest = [sys.executable, "-m", "pytest", "-q"]
    commands = {
        "pytest without the plugin": [*pytest, "-p", "no:voices"],
        "pytest without --voices": pytest,
        "voices --help": [Path(sys.executable).with_name("voices"), "--help"],
    }
    times = {name: [] for name in commands}
    for name, command in [*commands.items()] * 15:
        start = time.perf_counter()
        subprocess.run(command, cwd=folder / "empty", stdout=subprocess.DEVNULL)
        times[name].append(1000 * (time.perf_counter() - start))
    print_table(["Command", "ms"], [[name, f"{np.median(t):.0f}"] for name, t in times.items()])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--warm", action="store_true", help="keep the last run's cache")
    arguments = parser.parse_args()
    folder = arguments.folder.absolute()
    voices = render(folder)
    for name in ("baselines",) if arguments.warm else ("baselines", "cache"):
        shutil.rmtree(folder / name, ignore_errors=True)
    rows = [gate(folder, "recording", voices, "--voices-update"), gate(folder, "rerun", voices)]
    for baseline in list(folder.glob("baselines/*.yaml")):
        for copy in range(10):
            shutil.copy(baseline, baseline.with_stem(f"{baseline.stem}_{copy}"))
    many = {f"{name}_{copy}": voice for copy in range(10) for name, voice in voices.items()}
    rows.append(gate(folder, "ten times, cached", many))
    header = ["Run", "Clips", "Tests", "Seconds", "ms a clip", "Peak GB", "torch", "False alarms"]
    print_table(header, rows)
    start_up(folder)


if __name__ == "__main__":
    main()
