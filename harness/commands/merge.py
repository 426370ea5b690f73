"""`voices merge`"""

from argparse import Namespace

from harness.gate.shards import merge
from harness.reports import run_files
from harness.reports.claiming import claimed
from harness.reports.terminal import voice_table
from harness.support.errors import VoicesError
from harness.support.files import shown, write_atomically


def run(arguments: Namespace) -> int:
    folders, out = arguments.shards, arguments.out
    if out.resolve() in (folder.resolve() for folder in folders):
        raise VoicesError(f"{shown(out)} is one of the shards; choose another folder with --out")
    with claimed(out):
        shards = [(folder, run_files.read(folder)) for folder in folders]
        merged = merge([(shown(folder), shard) for folder, shard in shards])
        for folder, shard in shards:
            for audio in run_files.audio_files(shard, folder):
                if audio.is_file():  # a CI job may keep only the audio of failures
                    write_atomically(out / audio.relative_to(folder), audio.read_bytes())
        run_files.write(merged, out)
    print("\n".join(voice_table(merged)))
    return int(any(voice.verdict not in ("pass", "recorded") for voice in merged.voices.values()))
