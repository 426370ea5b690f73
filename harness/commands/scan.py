"""`voices scan`"""

import json
import sys
from argparse import Namespace
from pathlib import Path
from typing import Any

from pydantic import RootModel

from harness.checks import CLIP_CHECKS
from harness.corpus.scanning import Scan, scan
from harness.documents import Document
from harness.errors import VoicesError
from harness.files import shown, write_atomically
from harness.reports.terminal import columns

_CLIPS_SHOWN = 50


def run(arguments: Namespace) -> int:
    if out := arguments.json:
        if out.resolve() == arguments.manifest.resolve() or out.is_dir():
            raise VoicesError(f"--json {shown(out)}: that is the manifest or a folder")
        out.unlink(missing_ok=True)  # or a scan that stops would leave the last one's results
    result = scan(
        arguments.manifest,
        model=arguments.model,
        device=arguments.device,
        language=arguments.language,
        profile=arguments.profile,
        limits=_limits(arguments.limit),
        dictionary=arguments.dictionary and _dictionary(arguments.dictionary),
        progress=lambda done, total: print(f"{done} of {total} clips", file=sys.stderr),
    )
    if out:
        clips = [clip.as_json() for clip in result.clips]
        write_atomically(out, json.dumps({"clips": clips}, ensure_ascii=False) + "\n")
    print("\n".join(_summary(result)))
    return 0 if result.passed else 1


def _limits(settings: list[str]) -> dict[str, dict[str, Any]]:
    limits: dict[str, dict[str, Any]] = {}
    for setting in settings:
        key, _, value = setting.partition("=")
        check, _, name = key.partition(".")
        if not (name and value):
            raise VoicesError(f"--limit {setting}: expected the form trailing.min_level=-30")
        limits.setdefault(check, {})[name] = None if value == "null" else value
    return limits


def _dictionary(path: Path) -> dict[str, str]:
    document = Document(path)
    return document.parse(RootModel[dict[str, str]], document.data).root


def _summary(result: Scan) -> list[str]:
    lines, red = [], [clip for clip in result.clips if clip.status != "pass"]
    for clip in red[:_CLIPS_SHOWN]:
        if clip.measurements is None:
            lines.append(f"ERROR {next(iter(clip.checks.values()))}")
            continue
        lines.append(f"FAILED {clip.file}")
        lines += [f"  {name}: {f}" for name, f in clip.checks.items() if f.status != "pass"]
        lines += [f"  script  {clip.text}", f"  heard   {clip.heard or ''}"]
    if len(red) > _CLIPS_SHOWN:
        lines.append(f"and {len(red) - _CLIPS_SHOWN} more; --json lists them all")
    rows = [["check", "pass", "fail", "error"]]
    for check in CLIP_CHECKS:
        statuses = [clip.checks[check].status for clip in result.clips]
        rows.append([check, *(str(statuses.count(status)) for status in ("pass", "fail", "error"))])
    total = len(result.clips)
    return [*lines, *columns(rows), f"{total - len(red)} of {total} clips pass every check"]
