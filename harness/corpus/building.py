"""Makes a training corpus: anchors, then each line's takes, filtered first and ranked after."""

import os
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from harness.audio import read_audio
from harness.config.probes import Probe
from harness.config.voices import Config, Voice, load_config
from harness.corpus.candidates import Pool, TakeSupplier, resumable_error
from harness.corpus.lines import Line, fault_in, read_lines, shares_a_sentence
from harness.corpus.outliers import reject_among_anchors, reject_among_lines
from harness.corpus.output import Build, BuildFolder
from harness.corpus.selection import Centroid
from harness.measure.measurer import Measurer
from harness.support.errors import VoicesError
from harness.support.files import resolve, shown
from harness.support.locks import locked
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
# In these engines reference audio replaces the trained style, which is what the corpus is to hold.
_ENGINES_WITHOUT_ANCHORS = {"style-bert-vits2"}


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
    speaker = Speaker(loaded.one_voice(voice))
    with locked(Path(out)):
        try:
            with closing(speaker):
                builder = _draw(loaded, speaker, Path(script), Path(out), progress)
        except VoicesError as error:
            if speaker.close_error:
                raise VoicesError(f"{error}\n{speaker.close_error}") from error
            raise
        return replace(builder.finish(), close_error=speaker.close_error)


def _draw(
    config: Config, speaker: Speaker, script: Path, out: Path, progress: Callable[[str], None]
) -> "_Builder":
    """Does all the work that needs the engine."""
    voice, styles = speaker.voice, speaker.styles()
    lines = read_lines(script, voice, styles)
    used = [s for s in styles if s == styles[0] or any(line.style == s for line in lines)]
    anchor = _anchor(config, voice, lines)
    _check_references(voice, used)
    folder = BuildFolder(out, voice)
    store = folder.open_takes(speaker.weights_identity())
    measurer = Measurer(config.model, config.device, precision=config.precision)
    supplier = TakeSupplier(speaker, measurer, store, progress)
    builder = _Builder(voice, supplier, folder, [Line(style, anchor) for style in used], lines)
    builder.draw_anchors()  # all of them first, since a style without one stops the build
    for style in used:
        builder.draw_lines(style)
    return builder


class _Builder:
    def __init__(
        self,
        voice: Voice,
        supplier: TakeSupplier,
        folder: BuildFolder,
        anchors: Sequence[Line],
        lines: Sequence[Line],
    ) -> None:
        """`anchors` holds one line for each style, with the neutral style's first."""
        self._supplier, self._folder, self._neutral = supplier, folder, anchors[0].style
        self._settings = voice.settings.build
        self._use_anchors = (
            self._settings.use_anchors and voice.settings.engine not in _ENGINES_WITHOUT_ANCHORS
        )
        self._anchors = {line.style: Pool(line) for line in anchors}
        self._pools = [Pool(line) for line in lines]

    def draw_anchors(self) -> None:
        anchors, longest = list(self._anchors.values()), self._settings.max_reference_seconds

        def reject(pools: Sequence[Pool]) -> None:
            reject_among_anchors(pools, anchors)
            for take in (take for pool in pools for take in pool.passing):
                if take.judged and take.judged.seconds > longest:
                    take.reason = _too_long(take.judged.seconds, longest)

        self._fill(anchors, reject)
        for pool in anchors:
            _require_anchor(pool)
        neutral = Centroid.of(self._anchors[self._neutral].passing)
        for style, anchor in self._anchors.items():
            path = self._folder.add_anchor(anchor, neutral, typical=style == self._neutral)
            for pool in self._pools_of(style):
                pool.repeats = anchor.repeats
                pool.reference = path if self._use_anchors and style != self._neutral else None

    def draw_lines(self, style: str) -> None:
        own = self._pools_of(style)
        in_style, in_voice = [self._anchors[style], *own], [*self._anchors.values(), *self._pools]
        self._fill(own, lambda pools: reject_among_lines(pools, in_style, in_voice))

    def _pools_of(self, style: str) -> list[Pool]:
        return [pool for pool in self._pools if pool.line.style == style]

    def _fill(self, pools: Sequence[Pool], reject: Callable[[Sequence[Pool]], None]) -> None:
        """Draws until each pool has a take that passes, and at the limit tries trimming.

        After each round, `reject` gets the pools that have new takes.
        """
        takes, most = self._settings.takes, max(self._settings.takes, self._settings.max_takes)
        for total in [*range(takes, most, takes), most, None]:
            if total:
                self._supplier.draw(pools, total)
            else:
                self._supplier.trim(pools)
            reject(pools)
            if not (pools := [pool for pool in pools if not pool.passing]):
                return

    def finish(self) -> Build:
        """Chooses each line's take, and writes the corpus."""
        pools = self._pools
        passing = {style: anchor.passing for style, anchor in self._anchors.items()}
        for pool in pools:
            passing[pool.line.style] += pool.passing
        centroids = {style: Centroid.of(takes) for style, takes in passing.items()}

        def neutral_for(pool: Pool) -> Centroid:
            neutral, style = centroids[self._neutral], pool.line.style
            if style == self._neutral or not pool.passing:
                return neutral
            return neutral.for_line(Centroid.of(pool.passing), centroids[style])

        counts = self._supplier.drawn, self._supplier.reused
        return self._folder.write({p: neutral_for(p) for p in pools}, self._neutral, *counts)


def _require_anchor(pool: Pool) -> None:
    style, first = pool.line.style, pool.candidates[0]
    # Another anchor would mean other takes of every line, so it is never chosen from a part.
    if failed := next((take for take in pool.candidates if take.path is None), None):
        raise resumable_error(f"the anchor of {style}: {failed.reason}")
    if not pool.passing:
        raise VoicesError(
            f"no take of the anchor passes in the style {style}. "
            f"{shown(first.path or Path())} fails for {first.reason}\n"
            "Mend the style, widen its `limits`, or give another `build: {anchor: ...}`."
        )


def _anchor(config: Config, voice: Voice, lines: Sequence[Line]) -> Probe:
    own = voice.settings.build.anchor
    place = f"{shown(config.path)}: voices.{voice.name}.build.anchor"
    for text in [own] if own else _ANCHORS.get(voice.language, []):
        if cause := fault_in(probe := Probe(text=text, id="anchor"), voice):
            raise VoicesError(f"{place}: {cause}")
        if not shares_a_sentence(lines, text):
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
