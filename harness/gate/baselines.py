"""Reads and writes `baselines/<voice>.yaml`."""

import re
from pathlib import Path

import yaml

from harness.model.baseline import FORMAT, Baseline
from harness.support.documents import Document
from harness.support.errors import VoicesError
from harness.support.files import file_name, read_text, shown, write_atomically

MAX_BYTES = 64 * 2**20  # about 150,000 probes over all of a voice's styles
_LEFT_BY_GIT = {
    r"(?m)^<{7} ": "has git conflict markers",
    r"\Aversion https://git-lfs": "is a Git LFS pointer; run `git lfs pull`",
}


def baseline_path(folder: Path, voice: str) -> Path:
    return folder / f"{file_name(voice)}.yaml"


def load_baseline(path: Path) -> Baseline | None:
    if not path.exists():
        return None
    text = read_text(path, MAX_BYTES)
    for pattern, cause in _LEFT_BY_GIT.items():
        if found := re.search(pattern, text):
            line = text.count("\n", 0, found.start()) + 1
            raise VoicesError(f"{shown(path)}:{line}: the baseline {cause}")
    document = Document(path, MAX_BYTES)
    stored = document.data.get("format") if isinstance(document.data, dict) else None
    if isinstance(stored, int) and stored > FORMAT:
        raise document.error(["format"], f"format {stored} needs a newer pytest-voices")
    return document.parse(Baseline, document.data)


def save_baseline(path: Path, baseline: Baseline) -> None:
    """Refuses a baseline that could not be opened again."""
    data = baseline.model_dump(mode="json", exclude_none=True)
    text = yaml.dump(
        data, Dumper=yaml.CSafeDumper, allow_unicode=True, default_flow_style=None, width=300
    )
    content = f"# Written by `pytest --voices-update`.\n{text}".encode()
    if len(content) > MAX_BYTES:
        limit = f"the limit of {MAX_BYTES // 2**20} MB"
        raise VoicesError(f"{shown(path)}: would be larger than {limit}; use fewer probes")
    write_atomically(path, content)
