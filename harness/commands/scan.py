"""`voices scan`"""

import shlex
from argparse import Namespace
from pathlib import Path

from harness.commands.common import parse_limits, print_some, scan_options
from harness.config.probes import Probe, load_probes
from harness.config.voices import load_config
from harness.corpus.overlap import not_compared, overlap_note, probes_among
from harness.corpus.scan_files import LIST_STEMS, clear_json, clear_lists, write_json, write_lists
from harness.corpus.scanning import Scan, ScannedClip, scan
from harness.corpus.survey import StyleSurvey, survey
from harness.reports import html
from harness.reports.html.scan import scan_page
from harness.reports.overview import counted
from harness.reports.terminal import columns
from harness.support.errors import VoicesError
from harness.support.files import shown
from harness.support.locks import locked


def run(arguments: Namespace) -> int:
    """A scan of only some clips writes no lists, and by default has a page of its own."""
    whole = not arguments.only
    folder = arguments.report or Path("reports/scan" if whole else "reports/rerun")
    for path in filter(None, [arguments.manifest if whole else None, arguments.json]):
        if _is_report_file(path, folder):
            raise VoicesError(f"the report would replace {shown(path)}; give another --report")
    with locked(folder):
        if arguments.json:
            clear_json(arguments.json)
        if whole:
            clear_lists(folder)
        html.clear(folder, "scan")
        result, notes = _scan(arguments)
        styles = survey(result)
        if arguments.json:
            write_json(result, arguments.json)
        _print(result, styles, notes)
        page = html.write(scan_page(result, styles, notes, _command(arguments)), folder)
        if whole:
            write_lists(result, folder)
    print(f"report: {shown(page)}{', with the kept and rejected lists beside it' * whole}")
    return 0 if result.passed else 1


def _is_report_file(path: Path, folder: Path) -> bool:
    real = path.resolve()
    return real.parent == folder.resolve() and (real.stem in LIST_STEMS or real.name == html.NAME)


def _scan(arguments: Namespace) -> tuple[Scan, list[str]]:
    """Returns the scan with the notes that are printed under its table."""
    probes, notes = _probes(arguments)
    what_if = [parse_limits([setting]) for setting in arguments.what_if]
    options = scan_options(arguments)
    result = scan(arguments.manifest, what_if=what_if, only=arguments.only, **options)
    notes += result.manifest.notes
    if seen := probes_among(probes, result.manifest.rows):
        notes.append(overlap_note(seen, arguments.manifest))
    for setting, change in zip(arguments.what_if, result.what_if, strict=True):
        gained = counted(len(change.gained), "clip")
        notes.append(f"with {setting}: {gained} gained, {len(change.lost)} lost")
    return result, notes


def _probes(arguments: Namespace) -> tuple[list[Probe], list[str]]:
    """A scan needs no config, so a fault in one is only a note."""
    config = arguments.config or Path("voices.yaml")
    if arguments.probes or not config.exists():
        return [probe for file in arguments.probes or () for probe in load_probes(file)], []
    try:
        voices = load_config(config).select(arguments.voice or "all")
    except VoicesError as error:
        return [], [not_compared(error)]
    return [probe for voice in voices for probe in voice.probes], []


def _command(arguments: Namespace) -> str:
    """Returns a command for the same scan, without the options that say what it writes."""
    words = ["voices", "scan", shown(arguments.manifest)]
    options = ("voice", "config", "model", "language", "profile", "dictionary")
    words += [f"--{name}={value}" for name in options if (value := getattr(arguments, name))]
    return shlex.join([*words, *(f"--limit={setting}" for setting in arguments.limit)])


def _print(result: Scan, styles: list[StyleSurvey], notes: list[str]) -> None:
    red = [clip for clip in result.clips if clip.status != "pass"]
    print_some(list(map(_described, red)), "; --json lists them all")
    passing = (clip for clip in result.clips if clip.status == "pass")
    remarks = [
        f"NOTE {c.file}: {r.message}" for c in passing for f in c.checks.values() for r in f.remarks
    ]
    print_some(remarks, "; --json lists them all")
    outliers = [outlier for style in styles for outlier in style.outliers]
    print_some([f"OUTLIER {o.clip.file}\n  {o.check}: {o.finding}" for o in outliers])
    checks = list(dict.fromkeys(name for clip in result.clips for name in clip.checks))
    rows = [["voice", "style", "clips", "kept", "minutes", *checks, "unread", "distance"]]
    for style in styles:
        failed, kept, away = style.failed, style.kept, style.distance
        rows.append(
            [
                style.voice or "-",
                style.style or "-",
                str(len(style.clips)),
                f"{len(kept)} ({len(kept) / len(style.clips):.0%})",
                f"{sum(clip.judged.seconds for clip in kept) / 60:.1f}",
                *(str(failed[check]) for check in checks),
                str(sum(clip.status == "error" for clip in style.clips)),
                f"{away.value:.1f}{', too near neutral' * style.flat}" if away else "-",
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
