"""Transcribes a manifest with faster-whisper, as the process that `benchmarks.speed` races.

    python benchmarks/rival.py MODEL_FOLDER MANIFEST WORKERS

It is int8, greedy and without timestamps, and the cores are divided among WORKERS clips at a time.
"""

import csv
import os
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import soundfile
import soxr

# CTranslate2 imports these for its converters, which would be charged to it only because we
# installed them.
sys.modules.update(torch=None, transformers=None)


def main(folder, manifest, workers):
    from faster_whisper import WhisperModel

    threads = max(1, len(os.sched_getaffinity(0)) // workers)
    model = WhisperModel(folder, compute_type="int8", cpu_threads=threads, num_workers=workers)

    def transcribe(row):
        samples, rate = soundfile.read(manifest.parent / row["file"], dtype="float32")
        segments, _ = model.transcribe(
            soxr.resample(samples, rate, 16_000),
            row["language"],
            beam_size=1,
            temperature=0,
            without_timestamps=True,
            condition_on_previous_text=False,
        )
        return "".join(segment.text for segment in segments)

    with manifest.open(encoding="utf-8") as file, ThreadPoolExecutor(workers) as pool:
        print(*pool.map(transcribe, csv.DictReader(file, delimiter="\t")), sep="\n")


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]), int(sys.argv[3]))
