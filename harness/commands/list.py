"""`voices list`"""

from argparse import Namespace
from contextlib import closing

from harness.config.voices import load_config
from harness.reports.terminal import columns
from harness.support.errors import EngineError
from harness.takes.synthesis import Speaker


def run(arguments: Namespace) -> int:
    rows, status = [["voice", "engine", "language", "probes", "clips", "styles"]], 0
    for voice in load_config(arguments.config).voices.values():
        try:
            with closing(Speaker(voice)) as speaker:
                styles = speaker.styles()
            listed = [
                str(len(styles) * len(voice.probes) * voice.settings.takes),
                ", ".join(styles),
            ]
        except EngineError as error:
            listed, status = ["?", str(error)], 1
        rows.append(
            [voice.name, voice.settings.engine, voice.language, str(len(voice.probes)), *listed]
        )
    print("\n".join(columns(rows)))
    return status
