"""The `voices` command: argument parsing only. Each subcommand loads when it is called."""

import argparse
import importlib
import io
import re
import sys
import traceback
from collections.abc import Callable, Sequence
from pathlib import Path

from harness.support.devices import PATTERN
from harness.support.errors import VoicesError

_LIMIT = "CHECK.NAME=VALUE"
_Add = Callable[..., object]


def _device(text: str) -> str:
    if not re.fullmatch(PATTERN, text):
        raise argparse.ArgumentTypeError("expected auto, cpu, cuda or cuda:N")
    return text


def parser() -> argparse.ArgumentParser:
    root = argparse.ArgumentParser(
        prog="voices",
        description="Tools around the gate, which itself runs as `pytest --voices all`.",
        epilog="Exit status: 0 clean, 1 findings, 2 could not run.",
    )
    commands = root.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, text: str) -> _Add:
        return commands.add_parser(name, help=text, description=text).add_argument

    add = command("init", "write a config and probes")
    add("folder", nargs="?", type=Path, default=Path(), help="where (default: here)")
    add("--url", help="a running speech server, whose voices and styles are listed")
    add("--language", choices=["ja", "en"], default="ja", help="of the server's voices")
    add("--api-key-env", metavar="NAME", help="the variable that holds the server's key")

    for name, text in {
        "list": "show the voices, styles and clips that would run",
        "doctor": "check the config, engines, weights and device",
    }.items():
        add = command(name, text)
        add("--config", type=Path, default=Path("voices.yaml"), metavar="FILE")

    def on_manifest(name: str, text: str) -> _Add:
        add = command(name, text)
        add("manifest", type=Path, help="a list of files and texts, or a folder")
        add("--voice", metavar="NAME", help="use this voice's recognizer, dictionary and limits")
        add("--config", type=Path, metavar="FILE", help="where the voice is (default: voices.yaml)")
        add("--model", help="Whisper name, folder or .pt file (default: small)")
        add("--device", type=_device, help="auto, cpu, cuda or cuda:N")
        add("--language", metavar="CODE", help="for the rows that name none")
        add("--profile", choices=["business", "casual"], help="default: business")
        add("--limit", action="append", default=[], metavar=_LIMIT, help="override a limit")
        add("--dictionary", type=Path, metavar="FILE", help="YAML of words and their readings")
        return add

    def report(add: _Add, folder: str) -> None:
        add("--report", type=Path, default=Path(folder), metavar="DIR", help=f"default: {folder}")

    add = on_manifest("scan", "run the per-clip checks on existing audio")
    add(
        "--json", type=Path, metavar="OUT", help="a new file, or the last scan's, for every finding"
    )
    add("--what-if", action="append", default=[], metavar=_LIMIT, help="count what it would change")
    add(
        "--probes", action="append", type=Path, metavar="FILE", help="default: those of voices.yaml"
    )
    add("--only", action="append", default=[], metavar="FILE", help="scan just this listed clip")
    add(
        "--report",
        type=Path,
        metavar="DIR",
        help="default: reports/scan; with --only, reports/rerun",
    )

    add = on_manifest("trim", "copy a corpus, cutting off what sounds after each script")
    add("--out", type=Path, required=True, metavar="DIR", help="a new folder, or a killed trim")

    add = command("build", "make a training corpus from lines by style")
    add("script", type=Path, help="YAML of styles and their lines, or a table of text and style")
    add("--voice", metavar="NAME", help="needed if the config has several")
    add("--out", type=Path, required=True, metavar="DIR", help="a new folder, or a build to resume")
    add("--config", type=Path, default=Path("voices.yaml"), metavar="FILE")

    add = command("compare", "set a candidate's run beside the deployed release's")
    add("a", type=Path, metavar="A", help="the deployed release's report folder")
    add("b", type=Path, metavar="B", help="the candidate's")
    add("--all", action="store_true", help="also list what is within noise")
    report(add, "reports/compare")

    add = command("merge", "join the reports of all shards of a run")
    add("shards", type=Path, nargs="+", metavar="SHARD", help="each shard's report folder")
    add("--out", type=Path, default=Path("reports"), metavar="DIR")
    return root


def main(argv: Sequence[str] | None = None) -> int:
    arguments = parser().parse_args(argv)
    # A terminal that lacks Japanese must not stop a scan.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    from harness.support.outgoing import outgoing_streams
    from harness.support.signals import interrupts_on_termination

    with outgoing_streams(), interrupts_on_termination():
        try:
            command = importlib.import_module(f"harness.commands.{arguments.command}")
            status: int = command.run(arguments)
        except (VoicesError, OSError) as error:
            print(f"voices: {error}", file=sys.stderr)
            return 2
        except KeyboardInterrupt:
            return 130
        except Exception:  # Python's own status for a crash is 1, which here means "findings"
            print(traceback.format_exc(), file=sys.stderr)
            return 2
    return status
