"""`voices scan`"""

import json
import shlex
from argparse import Namespace
from pathlib import Path

from harness.commands.common import limits, print_some, scanner_options
from harness.config.probes import Probe, load_probes
from harness.config.voices import load_config
from harness.corpus.overlap import not_compared, overlap_note, probes_among
from harness.corpus.scanning import Scan, ScannedClip, scan
from harness.corpus.survey import StyleSurvey, survey
from harness.reports import html
from harness.reports.html.scan import scan_page
from harness.reports.overview import counted
from harness.reports.terminal import columns
from harness.support.errors import VoicesError
from harness.support.files import shown, write_atomically


def run(arguments: Namespace) -> int:
    manifest, folder = arguments.manifest, arguments.report
    lists = [path for name in ("kept", "rejected") for path in folder.glob(f"{name}*")]
    lists = [path for path in lists if path.stem in ("kept", "rejected")]
    if manifest.resolve() in (path.resolve() for path in lists):
        raise VoicesError(f"the report would replace {shown(manifest)}; give another --report")
    if out := arguments.json:
        if out.resolve() == manifest.resolve() or out.is_dir():
            raise VoicesError(f"--json {shown(out)}: that is the manifest or a folder")
        out.unlink(missing_ok=True)  # or a scan that stops would leave the last one's results
    html.clear(folder, "scan", lists)
    probes, notes = _probes(arguments.probes, arguments.config or Path("voices.yaml"))
    what_if = [limits([setting]) for setting in arguments.what_if]
    result = scan(manifest, what_if=what_if, only=arguments.only, **scanner_options(arguments))

    groups = survey(result)
    if seen := probes_among(probes, result.manifest.rows):
        notes.append(overlap_note(seen, manifest))
    for setting, other in zip(arguments.what_if, result.what_if, strict=True):
        gained = counted(len(other.gained), "clip")
        notes.append(f"with {setting}: {gained} gained, {len(other.lost)} lost")
    if out:
        clips = ",\n".join(json.dumps(clip.as_json(), ensure_ascii=False) for clip in result.clips)
        write_atomically(out, f'{{"clips": [\n{clips}\n]}}\n')
    _print(result, groups, notes)
    page = html.write(scan_page(result, groups, notes, _command(arguments)), folder)
    for name, passing in {"kept": True, "rejected": False}.items():
        rows = (clip.row for clip in result.clips if (clip.status == "pass") == passing)
        write_atomically(folder / f"{name}{result.manifest.suffix}", result.manifest.listing(rows))
    print(f"report: {shown(page)}, with the kept and rejected lists beside it")
    return 0 if result.passed else 1


def _probes(files: list[Path] | None, config: Path) -> tuple[list[Probe], list[str]]:
    """A scan needs no config, so a fault in one is only a note."""
    if files or not config.exists():
        return [probe for file in files or () for probe in load_probes(file)], []
    try:
        voices = load_config(config).voices.values()
    except VoicesError as error:
        return [], [not_compared(error)]
    return [probe for voice in voices for probe in voice.probes], []


def _command(arguments: Namespace) -> str:
    """The same scan, without what it writes."""
    words = ["voices", "scan", shown(arguments.manifest)]
    options = ("voice", "config", "model", "language", "profile", "dictionary")
    words += [f"--{name}={value}" for name in options if (value := getattr(arguments, name))]
    return shlex.join([*words, *(f"--limit={setting}" for setting in arguments.limit)])


def _print(result: Scan, groups: list[StyleSurvey], notes: list[str]) -> None:
    red = [clip for clip in result.clips if clip.status != "pass"]
    print_some(list(map(_described, red)), "; --json lists them all")
    passing = (clip for clip in result.clips if clip.status == "pass")
    remarks = [
        f"NOTE {c.file}: {r.message}" for c in passing for f in c.checks.values() for r in f.remarks
    ]
    print_some(remarks, "; --json lists them all")
    outliers = [outlier for group in groups for outlier in group.outliers]
    print_some([f"OUTLIER {o.clip.file}\n  {o.check}: {o.finding}" for o in outliers])
    checks = list(dict.fromkeys(name for clip in result.clips for name in clip.checks))
    rows = [["voice", "style", "clips", "kept", "minutes", *checks, "unread", "distance"]]
    for group in groups:
        failed, kept, away = group.failed, group.kept, group.distance
        rows.append(
            [
                group.voice or "-",
                group.style or "-",
                str(len(group.clips)),
                f"{len(kept)} ({len(kept) / len(group.clips):.0%})",
                f"{sum(clip.judged.seconds for clip in kept) / 60:.1f}",
                *(str(failed[check]) for check in checks),
                str(sum(clip.status == "error" for clip in group.clips)),
                f"{away.value:.1f}{', too near neutral' * group.flat}" if away else "-",
            ]
        )
    total = len(result.clips)
    print("\n".join([*columns(rows), *notes]))
    print(f"{total - len(red)} of {total} clips pass every check")


def _described(clip: ScannedClip) -> str:
    if clip.judged.error:
        return f"ERROR {clip.judged.error}"
    found = [f"  {name}: {f}" for name, f in clip.checks.items() if f.status != "pass"]
    facts = [f"  script  {clip.text}", f"  heard   {clip.judged.heard or ''}"]
    return "\n".join([f"FAILED {clip.file}", *found, *facts])
