"""Where each trainer wants a corpus's clips, and how it lists them."""

from collections.abc import Collection

from harness.corpus.cells import formula_starts
from harness.corpus.names import name_key
from harness.support.files import file_name

# Style-Bert-VITS2's batch sampler ends at 1,000 frames of 512 samples at 44.1 kHz.
ESD_LONGEST_SECONDS = 1000 * 512 / 44_100
MANIFEST_NAMES = {"esd": "esd.list", "ljspeech": "metadata.csv"}
AUDIO_FOLDER_NAMES = {"esd": "raw", "ljspeech": "wavs"}
_IN_PLACE_OF_NEUTRAL = ("normal", "default", "plain")


def esd_folders(styles: Collection[str], neutral: str) -> dict[str, str]:
    """Returns the folder of each style that has clips.

    Style-Bert-VITS2 makes a style `Neutral` from all the clips, and then one from each subfolder
    if there are two or more. A subfolder of that name would make the model impossible to load.
    Neutral clips therefore get no subfolder, except where the one other style needs a second.
    """
    taken = set(map(name_key, styles))
    spare = next((name for name in _IN_PLACE_OF_NEUTRAL if name not in taken), "neutral_clips")
    folders = {s: f"raw/{spare if name_key(s) == 'neutral' else file_name(s)}" for s in styles}
    if sum(style != neutral for style in styles) != 1:
        folders[neutral] = "raw"
    return folders


def esd_row(file: str, voice: str, language: str, text: str) -> str:
    code = "JP" if language == "ja" else language.upper()
    return _row(file.removeprefix("raw/"), file_name(voice), code, text)


def ljspeech_row(name: str, text: str) -> str:
    return _row(name, text, text)


def _row(*cells: str) -> str:
    """A space keeps a spreadsheet from taking a cell for a formula, as in a scan's lists."""
    row = "|".join(cells)
    for start in reversed(list(formula_starts(row, "|"))):
        row = f"{row[:start]} {row[start:]}"
    return row + "\n"
