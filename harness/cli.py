"""The `voices` command: argument parsing only. Each subcommand loads when it is called."""

import argparse
import importlib
import io
import re
import sys
from collections.abc import Sequence
from pathlib import Path

from harness.devices import PATTERN
from harness.errors import VoicesError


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

    def command(name: str, text: str) -> argparse.ArgumentParser:
        return commands.add_parser(name, help=text, description=text)

    add = command("init", "write a config and probes").add_argument
    add("folder", nargs="?", type=Path, default=Path(), help="where (default: here)")
    add("--url", help="a running speech server, whose voices and styles are listed")
    add("--language", choices=["ja", "en"], default="ja", help="of the server's voices")
    add("--api-key-env", metavar="NAME", help="the variable that holds the server's key")

    for name, text in {
        "list": "show the voices, styles and clips that would run",
        "doctor": "check the config, engines, weights and device",
    }.items():
        add = command(name, text).add_argument
        add("--config", type=Path, default=Path("voices.yaml"), metavar="FILE")

    add = command("scan", "run the per-clip checks on existing audio").add_argument
    add("manifest", type=Path, help="a list of files and texts, or a folder")
    add("--json", type=Path, metavar="OUT", help="write every finding here")
    add("--model", default="small", help="Whisper name, folder or .pt file (default: small)")
    add("--device", type=_device, default="auto", help="auto, cpu, cuda or cuda:N")
    add("--language", metavar="CODE", help="for the rows that name none")
    add("--profile", choices=["business", "casual"], default="business")
    add("--limit", action="append", default=[], metavar="CHECK.NAME=VALUE", help="override a limit")
    add("--dictionary", type=Path, metavar="FILE", help="YAML of words and their readings")

    add = command("compare", "set a candidate's run beside the deployed release's").add_argument
    add("a", type=Path, metavar="A", help="the deployed release's report folder")
    add("b", type=Path, metavar="B", help="the candidate's")
    add("--all", action="store_true", help="also list what is within noise")

    add = command("merge", "join the reports of all shards of a run").add_argument
    add("shards", type=Path, nargs="+", metavar="SHARD", help="each shard's report folder")
    add("--out", type=Path, default=Path("reports"), metavar="DIR")
    return root


def main(argv: Sequence[str] | None = None) -> int:
    arguments = parser().parse_args(argv)
    # A terminal that lacks Japanese must not stop a scan.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        status: int = importlib.import_module(f"harness.commands.{arguments.command}").run(
            arguments
        )
    except (VoicesError, OSError) as error:
        print(f"voices: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    except Exception:  # Python's own status for a crash is 1, which here means "findings"
        sys.excepthook(*sys.exc_info())
        return 2
    return status
