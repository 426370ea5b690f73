"""Makes a training corpus: anchors, then each line's takes, filtered first and ranked after."""

import os
from collections.abc import Callable, Sequence
from contextlib import closing
from pathlib import Path

from harness.audio import read_audio
from harness.checks.norms import FEWEST_PEERS, PeerNorm
from harness.checks.running import outlying
from harness.config.probes import Probe
from harness.config.voices import Config, Voice, load_config
from harness.corpus.candidates import Drawer, Pool, stopped
from harness.corpus.lines import Line, fault_in, holds, read_lines
from harness.corpus.output import Build, Output
from harness.corpus.selection import Centroid
from harness.measure.measurer import Measurer
from harness.model.findings import failures
from harness.support.errors import VoicesError
from harness.support.files import resolve, shown
from harness.takes.synthesis import Speaker

# Plain in content, so that any emotion suits them. The second is for a script that has the first.
_ANCHORS = {
    "ja": [
        "さっきの話の続きを今からもう一度聞かせてもらいます。",
        "この道をまっすぐ進むと小さな駅が見えてきます。",
    ],
    "en": [
        "I am going to tell you what happened at the station this morning.",
        "They left the keys on the table beside the window.",
    ],
}


def build(
    script: str | os.PathLike[str],
    out: str | os.PathLike[str],
    *,
    voice: str | None = None,
    config: str | os.PathLike[str] = "voices.yaml",
    progress: Callable[[str], None] = lambda text: None,
) -> Build:
    """Builds in `out`, or goes on with the build that is there."""
    loaded = load_config(Path(config))
    speaking = loaded.one_voice(voice)
    with closing(Speaker(speaking)) as speaker:
        styles = speaker.styles()
        lines = read_lines(Path(script), speaking, styles)
        used = [s for s in styles if s == styles[0] or any(line.style == s for line in lines)]
        anchor = _anchor(loaded, speaking, lines)
        _check_references(speaking, used)
        output = Output(Path(out), speaking)
        drawer = Drawer(speaker, Measurer(loaded.model, loaded.device), output.takes, progress)
        builder = _Builder(speaking, drawer, output, styles[0])
        for style in used:  # all anchors first, since a style without one stops the build
            builder.draw_anchor(Line(style, anchor))
        for style in used:
            builder.draw_lines(style, [line for line in lines if line.style == style])
    return builder.finish(lines)


class _Builder:
    def __init__(self, voice: Voice, drawer: Drawer, output: Output, neutral: str) -> None:
        self._voice, self._drawer, self._output, self._neutral = voice, drawer, output, neutral
        self._settings = voice.settings.build
        self._anchors: dict[str, Pool] = {}
        self._references: dict[str, Path] = {}
        self._pools: dict[str, Pool] = {}  # by the line's id

    def draw_anchor(self, line: Line) -> None:
        pool = self._anchors[line.style] = Pool(line)
        self._fill([pool], self._settings.max_reference_seconds)
        # Another anchor would mean other takes of every line, so it is never chosen from a part.
        if failed := next((take for take in pool.candidates if take.path is None), None):
            raise stopped(f"the anchor of {line.style}: {failed.reason}")
        if not pool.passing:
            first = pool.candidates[0]
            raise VoicesError(
                f"no take of the anchor passes in the style {line.style}. "
                f"{shown(first.path or Path())} fails for {first.reason}\n"
                "Mend the style, widen its `limits`, or give another `build: {anchor: ...}`."
            )
        neutral = Centroid.of(self._anchors[self._neutral].passing)
        path = self._output.add_anchor(pool, neutral, typical=line.style == self._neutral)
        if self._settings.use_anchors and line.style != self._neutral:
            self._references[line.style] = path

    def draw_lines(self, style: str, lines: Sequence[Line]) -> None:
        reference = self._references.get(style)
        pools = [Pool(line, reference, repeats=self._anchors[style].repeats) for line in lines]
        self._fill(pools)
        self._pools |= {pool.line.probe.id: pool for pool in pools}

    def _fill(self, pools: Sequence[Pool], longest: float | None = None) -> None:
        """Draws until each pool has a take that passes, and at the limit tries trimming."""
        takes, most = self._settings.takes, max(self._settings.takes, self._settings.max_takes)
        peers: dict[Pool, PeerNorm | None] = {}
        wanting = pools
        for total in [*range(takes, most, takes), most, None]:
            if total:
                self._drawer.draw(wanting, total)
            else:
                self._drawer.trim(wanting)
            shared = _peers(pools) if len(pools) >= FEWEST_PEERS else None
            for pool in wanting:
                peers[pool] = peers.get(pool) or shared or _peers([pool])
                self._filter(pool, peers[pool], longest)
            if not (wanting := [pool for pool in wanting if not pool.passing]):
                return

    def _filter(self, pool: Pool, peers: PeerNorm | None, longest: float | None) -> None:
        for take in pool.passing:
            assert peers
            assert take.judged
            assert take.judged.measured
            take.reason = failures(outlying(take.judged.measured, peers, take.judged.limits))
            if not take.reason and longest and take.judged.seconds > longest:
                take.reason = _too_long(take.judged.seconds, longest)

    def finish(self, lines: Sequence[Line]) -> Build:
        pools = [self._pools[line.probe.id] for line in lines]
        passing = {style: anchor.passing for style, anchor in self._anchors.items()}
        for pool in pools:
            passing[pool.line.style] += pool.passing
        centroids = {style: Centroid.of(takes) for style, takes in passing.items()}

        def neutral_for(pool: Pool) -> Centroid:
            neutral, style = centroids[self._neutral], pool.line.style
            if style == self._neutral or not pool.passing:
                return neutral
            return neutral.for_line(Centroid.of(pool.passing), centroids[style])

        counts = self._drawer.drawn, self._drawer.reused
        return self._output.write({p: neutral_for(p) for p in pools}, self._neutral, *counts)


def _peers(pools: Sequence[Pool]) -> PeerNorm | None:
    passing = [summary for pool in pools for take in pool.passing if (summary := take.summary)]
    return PeerNorm(passing) if passing else None


def _anchor(config: Config, voice: Voice, lines: Sequence[Line]) -> Probe:
    own = voice.settings.build.anchor
    place = f"{shown(config.path)}: voices.{voice.name}.build.anchor"
    for text in [own] if own else _ANCHORS.get(voice.language, []):
        if cause := fault_in(probe := Probe(text=text, id="anchor"), voice):
            raise VoicesError(f"{place}: {cause}")
        if not holds(lines, text):
            return probe
    raise VoicesError(f"{place}: give a sentence that is not in the script")


def _check_references(voice: Voice, styles: Sequence[str]) -> None:
    longest = voice.settings.build.max_reference_seconds
    for written in {voice.style(style).options.reference for style in styles}:
        if written:
            path = resolve(voice.context.folder, written)
            if (seconds := read_audio(path).seconds) > longest:
                raise VoicesError(f"{shown(path)}: {_too_long(seconds, longest)}")


def _too_long(seconds: float, longest: float) -> str:
    return f"{seconds:.1f} s of reference audio is over build.max_reference_seconds, {longest:g}"
