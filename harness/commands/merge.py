"""`voices merge`"""

from argparse import Namespace

from harness.gate.shards import merge
from harness.reports.terminal import voice_table


def run(arguments: Namespace) -> int:
    merged = merge(arguments.shards, arguments.out)
    print("\n".join(voice_table(merged)))
    return int(any(voice.verdict != "pass" for voice in merged.voices.values()))
